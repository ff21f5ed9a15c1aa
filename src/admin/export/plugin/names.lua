-- Names, lists of names, and patterns for them.
local policy, private = ...
local names = {}

local ACCOUNT = "{account}"

function names.split(list)
  local items = {}
  for item in string.gmatch(list or "", "[^,]+") do
    items[#items + 1] = item
  end
  return items
end

function names.contains(items, wanted)
  for _, item in ipairs(items) do
    if item == wanted then
      return true
    end
  end
  return false
end

-- `*` stands for any text. Every other character is itself.
local function fits(pattern, name)
  local pieces = {}
  for piece in string.gmatch(pattern .. "*", "([^*]*)%*") do
    pieces[#pieces + 1] = piece
  end
  if #pieces == 1 then
    return pattern == name
  end
  local first, last = pieces[1], pieces[#pieces]
  if name:sub(1, #first) ~= first then
    return false
  end
  local rest = name:sub(#first + 1)
  for index = 2, #pieces - 1 do
    local _, stop = rest:find(pieces[index], 1, true)
    if not stop then
      return false
    end
    rest = rest:sub(stop + 1)
  end
  return last == "" or rest:sub(-#last) == last
end

function names.fit(patterns, name)
  for _, pattern in ipairs(patterns) do
    if fits(pattern, name) then
      return true
    end
  end
  return false
end

-- The account part of a name that fits a partition such as `owned_{account}`.
local function owner_in(pattern, name)
  local start, stop = pattern:find(ACCOUNT, 1, true)
  if not start then
    return nil
  end
  local before, after = pattern:sub(1, start - 1), pattern:sub(stop + 1)
  local owner = name:sub(#before + 1, #name - #after)
  if owner ~= "" and before .. owner .. after == name then
    return owner
  end
  return nil
end

-- The policy's entry for a partition, and its owner if it has one.
function names.partition(name)
  for _, partition in ipairs(policy.partitions) do
    if partition.name == name then
      return partition, owner_in(partition.name, name)
    end
  end
  for _, partition in ipairs(policy.partitions) do
    local owner = owner_in(partition.name, name)
    if owner then
      return partition, owner
    end
  end
  return nil
end

function names.is_spare(name)
  for _, partitions in pairs(private.spare) do
    if names.contains(partitions, name) then
      return true
    end
  end
  return false
end

-- What the policy calls a QOS, in lower case.
function names.public_qos(name)
  name = name:lower()
  for public, real in pairs(private.qos) do
    if real == name then
      return public
    end
  end
  return name
end

function names.real_qos(name)
  return private.qos[name:lower()] or name
end

function names.is_protected(qos)
  return names.contains(policy.protected_qos, names.public_qos(qos))
end

-- Whether a fact holds for an account in a partition. Nil if that is not known.
function names.has_fact(fact, account, partition)
  local holders = private.facts[fact]
  if not holders or not account then
    return nil
  end
  if holders.everywhere then
    return names.fit(holders.everywhere, account)
  end
  if not partition then
    return nil
  end
  return names.fit(holders.by_partition[partition] or {}, account)
end

return names
