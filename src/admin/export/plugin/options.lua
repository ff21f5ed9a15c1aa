-- Whether a job has an option, and how to give it one.
local names, amounts = ...
local options = {}

-- The fields that hold each option.
local FIELDS = {
  ["account"] = { "account" },
  ["array"] = { "array_inx" },
  ["constraint"] = { "features" },
  ["cpus-per-gpu"] = { "cpus_per_tres" },
  ["cpus-per-task"] = { "cpus_per_task" },
  ["dependency"] = { "dependency" },
  ["exclude"] = { "exc_nodes" },
  ["exclusive"] = { "shared" },
  ["gpus"] = { "tres_per_job" },
  ["gpus-per-task"] = { "tres_per_task" },
  ["gres"] = { "tres_per_node" },
  ["licenses"] = { "licenses" },
  ["mem"] = { "min_mem_per_node", "min_mem_per_cpu" },
  ["mem=0"] = { "min_mem_per_node", "min_mem_per_cpu" },
  ["mem-per-cpu"] = { "min_mem_per_cpu", "min_mem_per_node" },
  ["mem-per-gpu"] = { "mem_per_tres" },
  ["no-requeue"] = { "requeue" },
  ["nodelist"] = { "req_nodes" },
  ["nodes"] = { "max_nodes", "min_nodes" },
  ["ntasks"] = { "num_tasks", "ntasks_per_node", "ntasks_per_tres", "min_cpus" },
  ["ntasks-per-node"] = { "ntasks_per_node" },
  ["partition"] = { "partition" },
  ["qos"] = { "qos" },
  ["requeue"] = { "requeue" },
  ["reservation"] = { "reservation" },
  ["time"] = { "time_limit" },
  ["time-min"] = { "time_min" },
  ["tmp"] = { "pn_min_tmp_disk" },
  ["wckey"] = { "wckey" },
}

-- Where having the first of those fields is not the whole answer.
local HAS = {
  ["exclusive"] = function(fields)
    return fields.shared == slurm.JOB_SHARED_NONE
  end,
  ["gpus-per-task"] = function(fields)
    return amounts.of_gpus(fields.tres_per_task) > 0
  end,
  ["mem=0"] = function(fields)
    return fields.min_mem_per_node == 0 or fields.min_mem_per_cpu == 0
  end,
  ["no-requeue"] = function(fields)
    return fields.requeue == 0
  end,
  ["ntasks"] = function(fields)
    local count = fields.num_tasks or fields.ntasks_per_node or fields.ntasks_per_tres
    return count ~= nil or amounts.of_gpus(fields.tres_per_task) > 0
  end,
  ["requeue"] = function(fields)
    return fields.requeue ~= nil and fields.requeue ~= 0
  end,
  ["time"] = function(fields)
    return fields.time_limit ~= nil and fields.time_limit ~= slurm.INFINITE and fields.time_limit ~= 0
  end,
}

-- A default gives way to any of these fields.
local RIVALS = {
  ["cpus-per-task"] = { "cpus_per_task", "cpus_per_tres" },
  ["exclusive"] = { "shared" },
  ["mem"] = { "min_mem_per_node", "min_mem_per_cpu", "mem_per_tres" },
  ["mem-per-cpu"] = { "min_mem_per_node", "min_mem_per_cpu", "mem_per_tres" },
  ["no-requeue"] = { "requeue" },
  ["requeue"] = { "requeue" },
  ["time"] = { "time_limit" },
}

local FOR_BATCH_JOBS = { "array", "requeue", "no-requeue" }
-- Slurm's marks for a job that names its tasks, and its CPUs for each.
local TASKS_ARE_SET = 2 ^ 14
local CPUS_ARE_SET = 2 ^ 15

function options.is_touched(option, job)
  return job:touches(FIELDS[option])
end

-- In the queue, a job has these whether it named them or not.
local function may_be_a_default(option, job)
  if option == "time" then
    for _, partition in pairs(job.limits) do
      if partition.default_time == job.fields.time_limit then
        return true
      end
    end
  end
  return option == "account" or (option == "qos" and job.fields.qos == job:default_qos())
end

-- Nil if that is not known.
function options.has(option, job)
  local field = FIELDS[option][1]
  if not job.is_batch and names.contains(FOR_BATCH_JOBS, option) then
    return false
  elseif job.record and option == "array" then
    return job.record.array_job_id ~= 0
  elseif job.record and option == "nodes" and options.is_touched(option, job) then
    return true
  elseif not options.is_touched(option, job) and (not job:shows(field) or may_be_a_default(option, job)) then
    return nil
  elseif job.record and option == "ntasks" then
    return HAS.ntasks(job.fields) or nil
  elseif HAS[option] then
    return HAS[option](job.fields)
  end
  return job.fields[field] ~= nil
end

function options.lacks(option, job)
  for _, field in ipairs(RIVALS[option] or {}) do
    if job.fields[field] then
      return false
    end
  end
  if option == "nodes" and amounts.node_counts(job, job:partitions()[1])[1] > 1 then
    return false
  end
  return options.has(option, job) == false
end

-- Whether giving the option would make no difference.
function options.is_so(change, job)
  local option, value, fields = change.option, change.value, job.fields
  if option == "requeue" or option == "no-requeue" then
    return not job.is_batch or options.has(option, job) == true
  elseif option == "exclusive" then
    return options.has(option, job) == true
  elseif option == "qos" then
    return fields.qos ~= nil and names.public_qos(fields.qos) == value:lower()
  elseif option == "partition" and job.record then
    return table.concat(job:partitions(), ",") == value
  elseif option == "nodes" then
    return fields.min_nodes == value and fields.max_nodes == value
  end
  return fields[FIELDS[option][1]] == value
end

local function is_marked(job, flag)
  return math.floor(job.description.bitflags / flag) % 2 == 1
end

local function mark(job, flag)
  if not is_marked(job, flag) then
    job.description.bitflags = job.description.bitflags + flag
  end
end

-- sbatch works these out from the others, so they are worked out anew.
local function add_up(job)
  local fields = job.fields
  if fields.num_tasks and fields.min_nodes and fields.num_tasks < fields.min_nodes then
    job:set("min_nodes", fields.num_tasks)
  end
  if fields.num_tasks and fields.max_nodes and fields.num_tasks < fields.max_nodes then
    job:set("max_nodes", fields.num_tasks)
  end
  local tasks = amounts.of("tasks", job, { nodes = amounts.node_counts(job)[1] })
  job:set("min_cpus", tasks * (fields.cpus_per_task or 1))
end

local function give_nodes(job, count)
  local fields = job.fields
  -- sbatch has counted these tasks from the GPUs on each node.
  if fields.num_tasks and not fields.tres_per_job and not is_marked(job, TASKS_ARE_SET) then
    job:set("num_tasks", math.ceil(fields.num_tasks / amounts.node_counts(job)[1]) * count)
  end
  job:set("min_nodes", count)
  job:set("max_nodes", count)
  add_up(job)
end

local function give_tasks(job, count)
  if not job.fields.max_nodes and not job.fields.req_nodes then
    job:set("min_nodes", nil)
  end
  -- Slurm would count the tasks anew from the GPUs.
  if job.fields.ntasks_per_tres and (job.fields.tres_per_job or job.fields.tres_per_node) then
    job:set("ntasks_per_tres", nil)
  end
  job:set("num_tasks", count)
  mark(job, TASKS_ARE_SET)
  add_up(job)
end

local function give_cpus(job, count)
  local fields = job.fields
  if not fields.pn_min_cpus or fields.pn_min_cpus == fields.cpus_per_task then
    job:set("pn_min_cpus", count)
  end
  if fields.tres_per_task then
    job:set("tres_per_task", (fields.tres_per_task:gsub("cpu[:=]%d+", string.format("cpu=%d", count))))
  end
  if fields.cpus_per_tres then
    job:set("cpus_per_tres", nil)
  end
  job:set("cpus_per_task", count)
  mark(job, CPUS_ARE_SET)
  add_up(job)
end

-- Slurm keeps both sizes in one place, so the one that is given replaces the other.
local function give_memory(job, field, other, size)
  job.fields[other], job.written[other] = nil, nil
  if job.fields.mem_per_tres then
    job:set("mem_per_tres", nil)
  end
  job:set(field, size)
end

function options.give(change, job)
  local option, value = change.option, change.value
  local fields = FIELDS[option]
  if option == "nodes" then
    give_nodes(job, value)
  elseif option == "ntasks" then
    give_tasks(job, value)
  elseif option == "cpus-per-task" then
    give_cpus(job, value)
  elseif option == "mem" or option == "mem-per-cpu" then
    give_memory(job, fields[1], fields[2], value)
  elseif option == "qos" then
    job:set("qos", names.real_qos(value))
  else
    job:set(fields[1], value)
  end
end

return options
