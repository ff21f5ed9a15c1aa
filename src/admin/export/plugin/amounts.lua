-- The amounts that a job asks for, in seconds, MiB or pieces.
local names = ...
local amounts = {}

-- Not a number, so that every sum with it is unknown too.
local UNKNOWN = 0 / 0
local SCALES = { [""] = 1, k = 2 ^ 10, m = 2 ^ 20, g = 2 ^ 30, t = 2 ^ 40, p = 2 ^ 50 }

local NODES = { "min_nodes", "max_nodes", "req_nodes" }
local CPUS = {
  "num_tasks", "ntasks_per_node", "ntasks_per_tres", "cpus_per_task", "min_cpus", "max_cpus", "pn_min_cpus",
}
local GPUS = { "tres_per_job", "tres_per_node", "tres_per_socket", "tres_per_task", "sockets_per_node" }
local MEMORY = { "min_mem_per_node", "min_mem_per_cpu", "mem_per_tres" }

function amounts.is_unknown(amount)
  return amount ~= amount
end

local function larger(one, other)
  if amounts.is_unknown(one) or one > other then
    return one
  end
  return other
end

-- From a list such as `gres/gpu:a100:2,gres/nic:1`. The same type again replaces its count.
function amounts.of_gpus(list)
  local by_type = {}
  for _, item in ipairs(names.split(list)) do
    local rest = item:match("^gres[:/]gpu(.*)$") or item:match("^gpu(.*)$")
    if rest == "" or (rest and rest:find("^[:=]")) then
      local kind, digits, suffix = rest:match("^(.*)[:=]%s*%+?(%d+)([kKmMgGtTpP]?)$")
      by_type[kind or rest] = digits and tonumber(digits) * SCALES[suffix:lower()] or 1
    end
  end
  local count = 0
  for _, each in pairs(by_type) do
    count = count + each
  end
  return count
end

-- Slurm does not show the range that a queued job asked for, only one that it may have worked out.
local function nodes_in_queue(job)
  local is_changed = job:touches(NODES)
  local least = job.fields.min_nodes or job.record.min_nodes
  local most = job.fields.max_nodes or job.record.max_nodes
  if most > least or job.touched.req_nodes or (not is_changed and job:touches({ "num_tasks", "tres_per_job" })) then
    return { UNKNOWN }
  end
  return { least }
end

local function tasks(job, reading)
  if job.record then
    return not job:touches(NODES) and job.fields.num_tasks or UNKNOWN
  end
  local fields = job.fields
  if fields.num_tasks then
    return fields.num_tasks
  end
  local gpus = larger(amounts.of_gpus(fields.tres_per_job), amounts.of_gpus(fields.tres_per_node) * reading.nodes)
  if fields.ntasks_per_tres and gpus > 0 then
    return gpus * fields.ntasks_per_tres
  end
  return reading.nodes * (fields.ntasks_per_node or 1)
end

local function gpus(job, reading)
  local fields = job.fields
  local count = amounts.of_gpus(fields.tres_per_job)
  local per_node = amounts.of_gpus(fields.tres_per_node)
  local per_socket = amounts.of_gpus(fields.tres_per_socket)
  local per_task = amounts.of_gpus(fields.tres_per_task)
  if per_socket > 0 then
    per_node = larger(per_node, per_socket * (fields.sockets_per_node or UNKNOWN))
  end
  if per_node ~= 0 then
    count = larger(count, per_node * reading.nodes)
  end
  if per_task > 0 then
    count = larger(count, per_task * tasks(job, reading))
  end
  if count == 0 and fields.ntasks_per_tres and fields.num_tasks then
    return math.ceil(fields.num_tasks / math.max(fields.ntasks_per_tres, 1))
  end
  return count
end

-- How many of the partition's largest nodes it takes to hold the job's tasks and GPUs.
local function nodes_by_size(job, name, nodes)
  local partition = name and names.partition(name)
  local largest = partition and partition.largest_node
  if not largest then
    return 1
  end
  local fields, count = job.fields, 1
  local tasks_each = math.floor(largest.cpus / (fields.cpus_per_task or 1))
  if fields.num_tasks and tasks_each > 0 and not job.is_overcommitted then
    count = math.ceil(fields.num_tasks / tasks_each)
  end
  local is_for_each_node = amounts.of_gpus(fields.tres_per_node) + amounts.of_gpus(fields.tres_per_socket) > 0
  if largest.gpus > 0 and not is_for_each_node then
    count = math.max(count, math.ceil(gpus(job, { nodes = nodes }) / largest.gpus))
  end
  return count
end

-- The fewest nodes that the job can have in a partition, and the most if it names a range.
function amounts.node_counts(job, partition)
  if job.record then
    return nodes_in_queue(job)
  end
  local fields = job.fields
  local most = fields.max_nodes
  local whole_gpus = amounts.of_gpus(fields.tres_per_job)
  if most then
    most = math.min(most, fields.num_tasks or most, whole_gpus > 0 and whole_gpus or most)
  end
  local named = fields.min_nodes or 1
  local needed = nodes_by_size(job, partition, named)
  if fields.num_tasks and fields.ntasks_per_node then
    needed = math.max(needed, math.ceil(fields.num_tasks / math.max(fields.ntasks_per_node, 1)))
  end
  local fewest = math.max(named, math.min(needed, most or needed))
  if most and most > fewest then
    return { fewest, most }
  end
  return { fewest }
end

local function cpus(job, reading)
  local fields = job.fields
  local count
  if not job.record then
    local with_cpus = job.is_overcommitted and reading.nodes or tasks(job, reading)
    count = larger(with_cpus * (fields.cpus_per_task or 1), reading.nodes * (fields.pn_min_cpus or 1))
  elseif job:touches(NODES) or job:touches(CPUS) or job.touched.tres_per_task then
    count = UNKNOWN
  else
    count = larger(job.record.min_cpus, reading.nodes * job.record.pn_min_cpus)
  end
  local per_gpu = amounts.of_gpus(fields.cpus_per_tres)
  if per_gpu > 0 then
    count = larger(count, gpus(job, reading) * per_gpu)
  end
  return count
end

local function memory(job, reading)
  local per_node, per_cpu = job.fields.min_mem_per_node, job.fields.min_mem_per_cpu
  local per_gpu = amounts.of_gpus(job.fields.mem_per_tres)
  if per_node == 0 or per_cpu == 0 then
    return math.huge
  elseif per_gpu > 0 and (per_node or per_cpu) then
    return UNKNOWN
  elseif per_node then
    return per_node * reading.nodes
  elseif per_cpu then
    return per_cpu * cpus(job, reading)
  elseif per_gpu > 0 then
    return per_gpu * gpus(job, reading)
  end
  -- In the queue, a default cannot be told from what was asked for.
  return job.record and UNKNOWN
end

local function seconds(job, reading)
  local minutes = job.fields.time_limit or job:default_time(reading.partition) or UNKNOWN
  if minutes == slurm.INFINITE or minutes == 0 then
    return math.huge
  end
  return minutes * 60
end

-- By arithmetic: a user's range may be too long to walk through.
local function array_tasks(job)
  if job.record then
    return job.record.array_job_id ~= 0 and UNKNOWN or nil
  end
  if not job.fields.array_inx then
    return nil
  end
  local count = 0
  for _, item in ipairs(names.split(job.fields.array_inx:match("^[^%%]*"))) do
    local first, last = item:match("^[%s%[]*(%d+)%-(%d+)")
    local step = math.max(tonumber(item:match(":(%d+)") or 1), 1)
    count = count + (first and math.floor((tonumber(last) - tonumber(first)) / step) + 1 or 1)
  end
  return count
end

local function nodes(_, reading)
  return reading.nodes
end

local function ratio(whole, parts)
  return function(job, reading)
    local amount, count = whole(job, reading), parts(job, reading)
    if amount == nil or count == 0 then
      return nil
    end
    return amount / count
  end
end

local MEASURES = {
  time = seconds,
  nodes = nodes,
  tasks = tasks,
  cpus = cpus,
  gpus = gpus,
  memory = memory,
  array_tasks = array_tasks,
  cpus_per_node = ratio(cpus, nodes),
  gpus_per_node = ratio(gpus, nodes),
  memory_per_node = ratio(memory, nodes),
  memory_per_cpu = ratio(memory, cpus),
  cpus_per_gpu = ratio(cpus, gpus),
  memory_per_gpu = ratio(memory, gpus),
}

-- Nil if the job has no such amount.
function amounts.of(name, job, reading)
  return MEASURES[name](job, reading)
end

function amounts.is_touched(name, job)
  if name == "time" then
    return job:touches({ "time_limit" }) or (not job.fields.time_limit and job:touches({ "partition" }))
  elseif name == "array_tasks" then
    return not job.record
  end
  local is_about_memory = name:find("^memory") ~= nil
  return job:touches(NODES)
    or job:touches(CPUS)
    or job:touches(GPUS)
    or job:touches({ "cpus_per_tres" })
    or (is_about_memory and job:touches(MEMORY))
end

return amounts
