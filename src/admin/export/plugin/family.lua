-- Slurm hands one change to each part of an array or heterogeneous job in turn, with what the plugin wrote into it
-- for the part before. That must not pass for the user's own wish.
local family = {}

local FIELDS = { "partition", "qos" }
local SECONDS = 2
local last = {}

local function id_of(record)
  for _, field in ipairs({ "array_job_id", "het_job_id" }) do
    if record and (record[field] or 0) ~= 0 then
      return record[field]
    end
  end
  return nil
end

-- Before the job's changes are saved.
function family.remember(job)
  last = { id = id_of(job.record), time = os.time(), typed = {}, written = {} }
  for _, field in ipairs(FIELDS) do
    last.typed[field] = job.description[field]
    last.written[field] = job.written[field] and job.fields[field]
  end
end

function family.undo_own_changes(description, record)
  local id = id_of(record)
  if not id or id ~= last.id or os.time() - last.time > SECONDS then
    return
  end
  for _, field in ipairs(FIELDS) do
    if last.written[field] and description[field] == last.written[field] then
      description[field] = last.typed[field] or ""
    end
  end
end

return family
