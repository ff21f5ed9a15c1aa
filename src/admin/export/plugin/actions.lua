-- What each kind of rule does.
local policy, private, names, options, conditions, access = ...
local NO, YES = conditions.NO, conditions.YES
local actions = {}

local CANNOT_CHECK = "Slurm cannot check this change against the site's rules. Cancel the job, and submit it anew."
local NOT_KNOWN = "It is not known whether a rule of the site is for your job. Please ask support."

local function message(rule, reading)
  local partition = reading.partition or "the partition"
  return ((rule.message or ""):gsub("{partition}", function()
    return partition
  end))
end

local function refuse(rule, job, answer)
  local fires, reading = conditions.fires(rule, job)
  if fires == conditions.PERHAPS then
    answer:refuse(job.record and CANNOT_CHECK or NOT_KNOWN)
  end
  if fires ~= NO then
    answer:refuse(message(rule, reading))
  end
end

local function advise(rule, job, answer)
  local fires, reading = conditions.fires(rule, job)
  if fires == YES and not job.record then
    answer:tell(message(rule, reading))
  end
end

local function effective_changes(rule, job)
  local changes = {}
  for _, change in ipairs(rule.changes) do
    local gives_way = rule.action == "default" and not options.lacks(change.option, job)
    if not gives_way and not options.is_so(change, job) then
      changes[#changes + 1] = change
    end
  end
  return changes
end

local function find(changes, option)
  for _, change in ipairs(changes) do
    if change.option == option then
      return change
    end
  end
  return nil
end

-- A job has one QOS, which must not follow it into partitions that the rule is not for.
local function narrow(rule, job, answer)
  local kept = {}
  for _, reading in ipairs(conditions.readings(job)) do
    local name = reading.partition
    -- Dropping a name that is refused would hide the mistake.
    local stays = name and (conditions.fires_in(rule, job, reading) == YES or access.why_unknown(name))
    if stays and not names.contains(kept, name) then
      kept[#kept + 1] = name
    end
  end
  if #kept < #job:partitions() then
    local list = table.concat(kept, ",")
    answer:tell("A job has one QOS, and the site gives this one for `" .. list .. "` only.")
    job:set("partition", list)
    answer.spare = {}
  end
end

local function change(rule, job, answer)
  local fires, reading = conditions.fires(rule, job)
  local changes = effective_changes(rule, job)
  if fires == NO or #changes == 0 then
    return
  end
  -- A queued job can be given another QOS. For the rest, Slurm shows too little, or allows it to admins only.
  if job.record and (fires ~= YES or #changes > 1 or not find(changes, "qos")) then
    answer:refuse(CANNOT_CHECK)
    return answer:refuse(message(rule, reading))
  elseif fires ~= YES then
    return
  end
  if find(changes, "partition") then
    answer.spare = {}
  elseif find(changes, "qos") then
    narrow(rule, job, answer)
  end
  local spelled = {}
  for index, each in ipairs(changes) do
    options.give(each, job)
    spelled[index] = each.spelled
  end
  answer:tell("A rule of the site gives the job " .. table.concat(spelled, " and ") .. ".")
  answer:tell(message(rule, reading))
end

local function spare(rule, job, answer)
  local fires, reading = conditions.fires(rule, job)
  if fires == YES and not job.record and (job:may_be_requeued() or not rule.requeues) then
    table.insert(answer.spare, { rule = rule, message = message(rule, reading) })
  end
end

local function demand_requeue(rule, job, answer)
  local fires, reading = conditions.fires(rule, job)
  if fires ~= NO then
    table.insert(answer.demands, { rule = rule, message = message(rule, reading) })
  end
end

local BY_NAME = { refuse = refuse, advise = advise, default = change, set = change, spare = spare }

function actions.apply_rules(job, answer)
  for _, rule in ipairs(policy.rules) do
    if rule.action == "demand-requeue" then
      demand_requeue(rule, job, answer)
    elseif conditions.is_touched(rule, job) then
      BY_NAME[rule.action](rule, job, answer)
    end
  end
end

-- Of what makes a job safe to restart, Slurm sees only these two options.
function actions.check_demands(job, answer)
  for _, demand in ipairs(answer.is_refused and {} or answer.demands) do
    for _, option in ipairs({ "time", "requeue" }) do
      local is_in_question = conditions.is_touched(demand.rule, job) or options.is_touched(option, job)
      if is_in_question and not options.has(option, job) then
        answer:refuse("This is for jobs that are safe to restart: batch jobs with `--time` and `--requeue`.")
        answer:refuse(demand.message)
      end
    end
  end
end

-- Last, so that no rule sees a hidden partition.
function actions.add_spare_capacity(job, answer)
  local partitions = job:partitions()
  local count = #partitions
  for _, chance in ipairs(count > 0 and answer.spare or {}) do
    local rule = chance.rule
    local is_possible = job:may_be_requeued() or not rule.requeues
    for _, name in ipairs(is_possible and private.spare[rule.label] or {}) do
      if not names.contains(partitions, name) then
        partitions[#partitions + 1] = name
      end
      answer:tell(rule.notice)
      answer:tell(chance.message)
    end
  end
  if #partitions > count then
    job:set("partition", table.concat(partitions, ","))
  end
end

local function keeps_spare(name, job)
  for _, rule in ipairs(policy.rules) do
    local is_for_it = rule.action == "spare" and names.contains(private.spare[rule.label] or {}, name)
    local is_barred = rule.requeues and job.fields.requeue == 0
    if is_for_it and not is_barred and conditions.still_fires(rule, job) then
      return true
    end
  end
  return false
end

-- After a change, a job keeps only the spare capacity for which it still qualifies.
function actions.trim_spare_capacity(job, answer)
  if job.touched.partition then
    return
  end
  local all, kept = names.split(job.fields.partition), {}
  for _, name in ipairs(all) do
    if not names.is_spare(name) or keeps_spare(name, job) then
      kept[#kept + 1] = name
    end
  end
  if #kept == #all then
    return
  elseif job.is_pending and #kept > 0 then
    job:set("partition", table.concat(kept, ","))
  else
    answer:refuse("The job runs on spare capacity, which does not allow this change.")
  end
end

-- A protected QOS stays only if the rules give it again. Returns whether it was taken away for that test.
function actions.withdraw_protected_qos(job)
  local qos = job.fields.qos
  if not qos or job.touched.qos or not names.is_protected(qos) then
    return false
  end
  for _, rule in ipairs(policy.rules) do
    local given = find(rule.changes or {}, "qos")
    local is_its_rule = given and given.value:lower() == names.public_qos(qos)
    local is_in_doubt = is_its_rule and conditions.is_touched(rule, job) and not conditions.still_fires(rule, job)
    -- A longer list of partitions must be narrowed again.
    if is_in_doubt or (is_its_rule and job.touched.partition) then
      job:set("qos", nil)
      return true
    end
  end
  return false
end

-- A partition or QOS that a rule gave the job, and would no longer give, must be one that its user could name.
function actions.reopen_choices(job)
  local chosen = {}
  for _, rule in ipairs(policy.rules) do
    for _, option in ipairs({ "partition", "qos" }) do
      local given = find(rule.changes or {}, option)
      local is_in_doubt = given and options.is_so(given, job) and conditions.is_touched(rule, job)
      if is_in_doubt and not conditions.still_fires(rule, job) then
        chosen[option] = true
      end
    end
  end
  if chosen.partition and not job.touched.partition then
    job:set("partition", table.concat(job:partitions(), ","))
  end
  if chosen.qos and not names.is_protected(job.fields.qos) then
    job.touched.qos = true
  end
end

return actions
