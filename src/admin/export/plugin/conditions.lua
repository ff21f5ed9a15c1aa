-- Whether a rule fires for a job: no, perhaps or yes.
local names, amounts, options = ...

-- In this order, "and" is the least of two, and "or" the most.
local NO, PERHAPS, YES = 0, 1, 2
local conditions = { NO = NO, PERHAPS = PERHAPS, YES = YES }

local FIELD_OF_NAME = {
  partition = "partition",
  qos = "qos",
  account = "account",
  reservation = "reservation",
  job_name = "name",
}

local function truth(holds)
  if holds == nil then
    return PERHAPS
  end
  return holds and YES or NO
end

-- The ways to read a job that names several partitions or QOS, or a range of nodes.
function conditions.readings(job)
  local partitions = job:partitions()
  local all_qos = names.split(job.fields.qos or job:default_qos())
  local readings = {}
  for index = 1, math.max(#partitions, 1) do
    local partition = partitions[index]
    local ends = amounts.node_counts(job, partition)
    for place = 1, math.max(#all_qos, 1) do
      for _, nodes in ipairs(ends) do
        readings[#readings + 1] = { partition = partition, qos = all_qos[place], nodes = nodes, ends = ends }
      end
    end
  end
  return readings
end

local function is_named(key, patterns, job, reading)
  if key == "partition" and reading.partition then
    local described = names.partition(reading.partition)
    return names.fit(patterns, reading.partition) or (described ~= nil and names.fit(patterns, described.name))
  elseif key == "qos" and reading.qos then
    return names.fit(patterns, names.public_qos(reading.qos))
  elseif key == "account" and job:account() then
    return names.fit(patterns, job:account())
  elseif key == "job_name" then
    return job.fields.name ~= nil and names.fit(patterns, job.fields.name)
  elseif key == "reservation" then
    for _, name in ipairs(names.split(job.fields.reservation)) do
      if names.fit(patterns, name) then
        return true
      end
    end
    return false
  end
  return nil
end

local function has_any(wanted, job)
  local result = NO
  for _, option in ipairs(wanted) do
    result = math.max(result, truth(options.has(option, job)))
  end
  return result
end

local function has_facts(wanted, job, reading)
  local result = YES
  for fact, answer in pairs(wanted) do
    local holds = truth(names.has_fact(fact, job:account(), reading.partition))
    result = math.min(result, answer and holds or YES - holds)
  end
  return result
end

local function is_within(bounds, amount)
  if amount == nil then
    return false
  elseif amounts.is_unknown(amount) then
    return nil
  end
  return (not bounds.min or amount >= bounds.min)
    and (not bounds.max or amount <= bounds.max)
    and (not bounds.above or amount > bounds.above)
    and (not bounds.below or amount < bounds.below)
    and (not bounds.multiple_of or amount % bounds.multiple_of == 0)
end

local function passes(key, wanted, job, reading)
  if FIELD_OF_NAME[key] then
    return truth(is_named(key, wanted, job, reading))
  elseif key == "kind" then
    return truth(job.is_batch == (wanted == "batch"))
  elseif key == "given" then
    return has_any(wanted, job)
  elseif key == "absent" then
    return YES - has_any(wanted, job)
  elseif key == "facts" then
    return has_facts(wanted, job, reading)
  end
  return truth(is_within(wanted, amounts.of(key, job, reading)))
end

local function is_key_touched(key, wanted, job)
  if FIELD_OF_NAME[key] then
    return job:touches({ FIELD_OF_NAME[key] })
  elseif key == "facts" then
    return job:touches({ "account", "partition" })
  elseif key == "given" or key == "absent" then
    for _, option in ipairs(wanted) do
      if options.is_touched(option, job) then
        return true
      end
    end
    return false
  end
  return key ~= "kind" and amounts.is_touched(key, job)
end

-- `untouched` is what counts for a key that cannot be judged, and that the user's change has left alone.
local function meets(condition, job, reading, untouched)
  local result = YES
  for key, wanted in pairs(condition) do
    local holds = passes(key, wanted, job, reading)
    if holds == PERHAPS and job.record and not is_key_touched(key, wanted, job) then
      holds = untouched
    end
    result = math.min(result, holds)
  end
  return result
end

local function is_touched(condition, job)
  for key, wanted in pairs(condition) do
    if is_key_touched(key, wanted, job) then
      return true
    end
  end
  return false
end

local function fires_as_read(rule, job, reading)
  local result = meets(rule.when, job, reading, PERHAPS)
  for _, exception in ipairs(rule.unless or {}) do
    result = math.min(result, YES - meets(exception, job, reading, PERHAPS))
  end
  return result
end

-- Slurm may start a job at either end of its range of nodes, so a protected QOS must be earned at both.
function conditions.fires_in(rule, job, reading)
  local result = YES
  for _, nodes in ipairs(rule.gives_protected_qos and reading.ends or { reading.nodes }) do
    local at_this_end = { partition = reading.partition, qos = reading.qos, nodes = nodes }
    result = math.min(result, fires_as_read(rule, job, at_this_end))
  end
  return result
end

-- With the reading in which it comes closest.
function conditions.fires(rule, job)
  local best, closest = NO, nil
  for _, reading in ipairs(conditions.readings(job)) do
    local result = conditions.fires_in(rule, job, reading)
    if result > best then
      best, closest = result, reading
    end
  end
  return best, closest
end

-- For a rule that fired when the job was submitted: whether the user's change leaves it so.
function conditions.still_fires(rule, job)
  for _, reading in ipairs(conditions.readings(job)) do
    local result = meets(rule.when, job, reading, YES)
    for _, exception in ipairs(rule.unless or {}) do
      if is_touched(exception, job) then
        result = math.min(result, YES - meets(exception, job, reading, PERHAPS))
      end
    end
    if result == YES then
      return true
    end
  end
  return false
end

-- Whether the rule must be applied again after a user's change. For a new job, it must.
function conditions.is_touched(rule, job)
  local touched = not job.record or is_touched(rule.when, job)
  for _, exception in ipairs(rule.unless or {}) do
    touched = touched or is_touched(exception, job)
  end
  for _, change in ipairs(rule.changes or {}) do
    touched = touched or options.is_touched(change.option, job)
  end
  return touched
end

return conditions
