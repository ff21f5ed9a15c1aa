-- As much of slurmctld as it takes to call job_submit.lua. `./x prove` uses the real one.
local said

slurm = {
  SUCCESS = 0,
  ERROR = -1,
  ESLURM_ACCESS_DENIED = 2002,
  NO_VAL = 0xfffffffe,
  NO_VAL16 = 0xfffe,
  INFINITE = 0xffffffff,
  JOB_SHARED_NONE = 0,
  reservations = { course = { partition = "a" } },
  log_error = function() end,
  log_user = function(...)
    said[#said + 1] = string.format(...)
  end,
}

dofile("job_submit.lua")

local function report(code, job)
  local outcome = code == slurm.SUCCESS and "taken" or "refused"
  io.write(outcome, " ", job.partition or "-", " ", job.qos or "-", "\n", table.concat(said, "\n"))
end

function submit(user, job, limits)
  said = {}
  job.script = (job.het_job_offset or 0) == 0 and "#!/bin/sh" or nil
  report(slurm_job_submit(job, limits or {}, user), job)
end

function modify(queued, change)
  said = {}
  local record = { script = "#!/bin/sh", job_state = 0, array_job_id = 0, min_nodes = 1, max_nodes = 0 }
  record.min_cpus, record.pn_min_cpus = 1, 1
  for field, value in pairs(queued) do
    record[field] = value
  end
  report(slurm_job_modify(change, record, {}, 54321), change)
end
