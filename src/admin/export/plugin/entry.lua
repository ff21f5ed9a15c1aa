-- What Slurm calls.
local policy, names, Job, access, actions, family = ...

local Answer = {}
Answer.__index = Answer

function Answer.new()
  return setmetatable({ notes = {}, refusals = {}, spare = {}, demands = {} }, Answer)
end

local function add(lines, line)
  if line ~= "" and not names.contains(lines, line) then
    lines[#lines + 1] = line
  end
end

function Answer:tell(line)
  add(self.notes, line)
end

function Answer:refuse(line)
  self.is_refused = true
  add(self.refusals, line)
end

-- Slurm does not tell a plugin who SlurmUser is, but slurmctld runs as that user.
local function own_user()
  local status = io.open("/proc/self/status")
  local text = status and status:read("*a") or ""
  if status then
    status:close()
  end
  return tonumber(text:match("\nUid:%s*(%d+)") or 0)
end

local SLURM_USER = own_user()

local function on_submit(job, answer)
  access.check_named_qos(job, answer)
  actions.apply_rules(job, answer)
  actions.check_demands(job, answer)
  access.check_partitions(job, answer)
  access.check_qos(job, answer)
  if not job.fields.partition and not job.is_batch and policy.interactive_partition then
    job:set("partition", policy.interactive_partition)
  end
  actions.add_spare_capacity(job, answer)
end

local function on_modify(job, answer)
  access.check_named_qos(job, answer)
  actions.reopen_choices(job)
  local is_withdrawn = actions.withdraw_protected_qos(job)
  actions.apply_rules(job, answer)
  actions.check_demands(job, answer)
  if is_withdrawn and not job.fields.qos then
    job:set("qos", job:default_qos())
  end
  if job:touches({ "partition", "account" }) then
    access.check_partitions(job, answer)
  end
  if job:touches({ "partition", "account", "qos" }) then
    access.check_qos(job, answer)
  end
  actions.trim_spare_capacity(job, answer)
end

-- Each rule is tried for each pair, and slurmctld does nothing else meanwhile.
local MOST_PAIRS = 256

local function is_too_large(job)
  local partitions, all_qos = names.split(job.fields.partition), names.split(job.fields.qos)
  return math.max(#partitions, 1) * math.max(#all_qos, 1) > MOST_PAIRS
end

local function judge(steps, description, record, partitions)
  family.undo_own_changes(description, record)
  local job, answer = Job.new(description, record, partitions), Answer.new()
  if is_too_large(job) then
    answer:refuse("The job lists too many partitions and QOS. Name fewer.")
    return answer
  end
  steps(job, answer)
  if not answer.is_refused then
    family.remember(job)
    job:save()
  end
  return answer
end

local function decide(steps, description, record, partitions, user)
  if user == 0 or user == SLURM_USER then
    return slurm.SUCCESS
  end
  -- Slurm takes a job whose plugin fails, which would open every protected path.
  local has_worked, answer = pcall(judge, steps, description, record, partitions)
  if not has_worked then
    slurm.log_error("%s", "job_submit.lua: " .. tostring(answer))
    slurm.log_user("%s", "The site's rules could not be applied to this job. Please tell support.")
    return slurm.ERROR
  end
  for _, line in ipairs(answer.is_refused and answer.refusals or answer.notes) do
    slurm.log_user("%s", line)
  end
  return answer.is_refused and slurm.ESLURM_ACCESS_DENIED or slurm.SUCCESS
end

function slurm_job_submit(description, partitions, user)
  return decide(on_submit, description, nil, partitions, user)
end

function slurm_job_modify(description, record, partitions, user)
  return decide(on_modify, description, record, partitions, user)
end
