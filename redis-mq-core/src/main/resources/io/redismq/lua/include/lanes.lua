--#include include/schedule
-- A lane chains the records of one message key. Only its first record is in the schedule or leased;
-- `links` leads from each record to the next, and `tails` names the last.

local function makeDue(fields)
  if #fields == 0 then return end
  local scored, score = {}, string.format('%.0f', now)
  for i = 1, #fields do
    scored[2 * i - 1], scored[2 * i] = score, fields[i]
  end
  announce(now)
  redis.call('ZADD', KEYS.schedule, unpack(scored))
end

-- Appends records that are already in `entries`. One whose key is empty has no lane, and is due at once.
local function joinLanes(fields, keys)
  local stored = redis.call('HMGET', KEYS.tails, unpack(keys))
  local tails, links, linked, due = {}, {}, 0, {}
  for i = 1, #fields do
    local field, key = fields[i], keys[i]
    local before = key ~= '' and (tails[key] or stored[i])
    if before then
      links[linked + 1], links[linked + 2], linked = before, field, linked + 2
    else
      due[#due + 1] = field
    end
    tails[key] = field
  end
  tails[''] = nil
  local newTails, n = {}, 0
  for key, field in pairs(tails) do
    newTails[n + 1], newTails[n + 2], n = key, field, n + 2
  end
  if n > 0 then redis.call('HSET', KEYS.tails, unpack(newTails)) end
  if #links > 0 then redis.call('HSET', KEYS.links, unpack(links)) end
  makeDue(due)
end

-- Lets the successors of finished records run. A second call for the same records changes nothing.
local function leaveLanes(fields, keys)
  local successors = redis.call('HMGET', KEYS.links, unpack(fields))
  local due, lastFields, lastKeys = {}, {}, {}
  for i = 1, #fields do
    if successors[i] then
      due[#due + 1] = successors[i]
    else
      local n = #lastKeys + 1
      lastFields[n], lastKeys[n] = fields[i], keys[i]
    end
  end
  makeDue(due)
  if #due > 0 then redis.call('HDEL', KEYS.links, unpack(fields)) end
  if #lastKeys == 0 then return end
  local ended = {}
  for i, tail in ipairs(redis.call('HMGET', KEYS.tails, unpack(lastKeys))) do
    if tail == lastFields[i] then ended[#ended + 1] = lastKeys[i] end
  end
  if #ended > 0 then redis.call('HDEL', KEYS.tails, unpack(ended)) end
end
