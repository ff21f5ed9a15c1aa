-- Who may use which partition and QOS.
local policy, names = ...
local access = {}

local function may_use(name, account)
  local partition, owner = names.partition(name)
  if not partition then
    return true
  elseif owner and account and owner == account:gsub("%-", "_") then
    return true
  elseif partition.access then
    return names.has_fact(partition.access, account, name) == true
  end
  return owner == nil
end

local function why_unknown(name)
  if names.partition(name) and not names.is_spare(name) then
    return nil
  elseif policy.retired[name] then
    return "`" .. name .. "` is retired. " .. policy.retired[name]
  elseif names.is_spare(name) or policy.only_listed_partitions then
    return "There is no partition `" .. name .. "`."
  end
  return nil
end

-- Before any rule can replace it.
function access.check_named_qos(job, answer)
  for _, name in ipairs(names.split(job.description.qos)) do
    if names.is_protected(name) then
      answer:refuse("Nobody may choose the QOS `" .. name .. "`; the scheduler assigns it.")
    end
  end
end

function access.check_partitions(job, answer)
  local open, closed = {}, {}
  for _, name in ipairs(job:partitions()) do
    local why = why_unknown(name)
    if why then
      answer:refuse(why)
    end
    table.insert(may_use(name, job:account()) and open or closed, name)
  end
  local is_dropped = policy.lists_skip_closed_partitions and #open > 0
  for _, name in ipairs(closed) do
    local say = is_dropped and answer.tell or answer.refuse
    say(answer, "This account may not use `" .. name .. "`.")
  end
  if is_dropped and #closed > 0 then
    job:set("partition", table.concat(open, ","))
  end
end

function access.check_qos(job, answer)
  if job.record and not job.touched.qos and job.fields.qos == job:default_qos() then
    return
  end
  for _, name in ipairs(names.split(job.fields.qos)) do
    local fact = policy.qos_access[names.public_qos(name)]
    for _, partition in ipairs(fact and job:partitions() or {}) do
      if not names.has_fact(fact, job:account(), partition) then
        answer:refuse("The QOS `" .. name .. "` is not granted to you.")
      end
    end
  end
end

return access
