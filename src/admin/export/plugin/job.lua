-- A job as the rules see it: a new one, or one in the queue with a user's change to it.
local policy, names = ...
local Job = {}
Job.__index = Job

-- Of each field that a rule can read, the value that Slurm gives it when it is not set.
local FIELDS = {
  account = false,
  array_inx = false,
  cpus_per_task = slurm.NO_VAL16,
  cpus_per_tres = false,
  dependency = false,
  exc_nodes = false,
  features = false,
  licenses = false,
  max_cpus = slurm.NO_VAL,
  max_nodes = slurm.NO_VAL,
  mem_per_tres = false,
  min_cpus = slurm.NO_VAL,
  min_mem_per_cpu = false,
  min_mem_per_node = false,
  min_nodes = slurm.NO_VAL,
  name = false,
  ntasks_per_node = slurm.NO_VAL16,
  ntasks_per_tres = slurm.NO_VAL16,
  num_tasks = slurm.NO_VAL,
  partition = false,
  pn_min_cpus = slurm.NO_VAL16,
  pn_min_tmp_disk = slurm.NO_VAL,
  qos = false,
  req_nodes = false,
  requeue = slurm.NO_VAL16,
  reservation = false,
  shared = slurm.NO_VAL16,
  sockets_per_node = slurm.NO_VAL16,
  time_limit = slurm.NO_VAL,
  time_min = slurm.NO_VAL,
  tres_per_job = false,
  tres_per_node = false,
  tres_per_socket = false,
  tres_per_task = false,
  wckey = false,
}

-- Those that Slurm shows of a job in the queue, by their names there.
local RECORDED = {
  account = "account",
  cpus_per_tres = "cpus_per_tres",
  features = "features",
  licenses = "licenses",
  mem_per_tres = "mem_per_tres",
  name = "name",
  partition = "partition",
  qos = "qos",
  reservation = "resv_name",
  time_limit = "time_limit",
  tres_per_job = "tres_per_job",
  tres_per_node = "tres_per_node",
  tres_per_socket = "tres_per_socket",
  tres_per_task = "tres_per_task",
}

local STATE_FLAGS = 256
local PENDING = 0

local function is_set(field, value)
  return value ~= nil and value ~= "" and value ~= FIELDS[field]
end

-- Only the first component of a heterogeneous job comes with the script.
local first_is_batch = false

local function is_batch(description, record)
  if record then
    return record.script ~= nil
  end
  local place = description.het_job_offset or 0
  if place == 0 or place == slurm.NO_VAL then
    first_is_batch = description.script ~= nil
  end
  return first_is_batch
end

local function changes_nothing(job)
  for field, is_touched in pairs(job.touched) do
    if is_touched and (not RECORDED[field] or job.record[RECORDED[field]] ~= job.fields[field]) then
      return false
    end
  end
  return true
end

-- `record` is nil for a new job.
function Job.new(description, record, partitions)
  local job = setmetatable({}, Job)
  job.description, job.record, job.limits = description, record, partitions
  job.is_batch = is_batch(description, record)
  job.is_pending = not record or record.job_state % STATE_FLAGS == PENDING
  -- What the job has, which fields a user's change touches, and which the rules have written.
  job.fields, job.touched, job.written = {}, {}, {}
  for field in pairs(FIELDS) do
    local value = description[field]
    job.touched[field] = value == "" or is_set(field, value)
    if not job.touched[field] and record and RECORDED[field] then
      value = record[RECORDED[field]]
    end
    if is_set(field, value) then
      job.fields[field] = value
    end
  end
  if record and changes_nothing(job) then
    job.touched = {}
  end
  -- The two options exclude each other, but an old sbatch works one out from the other.
  if job.fields.cpus_per_tres and not record then
    job.fields.cpus_per_task = nil
  end
  -- Slurm hides `--overcommit`, but not that it leaves the tasks short of CPUs. Tasks that it works out from
  -- GPUs come after its count of CPUs, and only look so.
  local has_tasks_by_gpus = job.fields.ntasks_per_tres or (job.fields.tres_per_job and job.fields.tres_per_task)
  local needed = (job.fields.num_tasks or 1) * (job.fields.cpus_per_task or 1)
  job.is_overcommitted = not record and not has_tasks_by_gpus and (job.fields.min_cpus or needed) < needed
  return job
end

-- Whether the rules can tell what the job has in this field.
function Job:shows(field)
  return not self.record or self.touched[field] or RECORDED[field] ~= nil
end

-- A change to a job is held only against what it touches. A new job touches everything.
function Job:touches(fields)
  for _, field in ipairs(fields) do
    if not self.record or self.touched[field] then
      return true
    end
  end
  return false
end

function Job:set(field, value)
  self.fields[field], self.touched[field], self.written[field] = value, true, true
end

-- Hands the rules' changes to Slurm.
function Job:save()
  for field in pairs(self.written) do
    local value = self.fields[field] or FIELDS[field] or nil
    local is_as_it_was = self.record and RECORDED[field] and self.record[RECORDED[field]] == value
    if not is_as_it_was or is_set(field, self.description[field]) or self.description[field] == "" then
      self.description[field] = value or ""
    end
  end
end

function Job:account()
  local account = self.fields.account or self.description.default_account
  return account and account:lower()
end

function Job:default_qos()
  return self.description.default_qos or names.real_qos(policy.default_qos)
end

function Job:default_partition()
  if not self.is_batch and policy.interactive_partition then
    return policy.interactive_partition
  end
  for _, name in ipairs(names.split(self.fields.reservation)) do
    local reservation = slurm.reservations[name]
    if reservation and reservation.partition then
      return reservation.partition
    end
  end
  for name, partition in pairs(self.limits) do
    if partition.flag_default == 1 then
      return name
    end
  end
  return policy.default_partition
end

-- As named or by default, without the spare capacity that the rules once added.
function Job:partitions()
  local all = names.split(self.fields.partition or self:default_partition())
  local is_users_own = not self.record or self.touched.partition
  local named = {}
  for _, name in ipairs(all) do
    if (is_users_own or not names.is_spare(name)) and not names.contains(named, name) then
      named[#named + 1] = name
    end
  end
  return named
end

local function stated_default_time(partition)
  local default = partition and partition.default_time
  return default ~= slurm.NO_VAL and default ~= 0 and default or nil
end

-- The time limit in minutes that a job gets in a partition if it asks for none. A list takes its first one's default.
function Job:default_time(name)
  local partition = name and self.limits[name]
  if not partition then
    return nil
  end
  local first = self.limits[self:partitions()[1]]
  return stated_default_time(first) or stated_default_time(partition) or partition.max_time
end

function Job:may_be_requeued()
  if self.fields.requeue then
    return self.is_batch and self.fields.requeue ~= 0
  end
  return self.is_batch and policy.job_requeue
end

return Job
