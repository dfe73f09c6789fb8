-- Moves one step of dead letters into the schedule of the group that failed, with fresh attempts.
-- request: token, tasks, readable, and see feature/admin/letters
-- result: upTo, how many were left before this step, how many it moved, found too large, and found superseded
--#include include/call
--#include include/lanes
--#include feature/admin/records
--#include feature/admin/letters
local STEP_BYTES = 4000000

local moved, fields, keys = {}, {}, {}
local bytes, oversize, superseded = 0, 0, 0

local function revive(letterId, record, index)
  local id, key = readNames(record)
  -- A task lives under its own id, where it can be cancelled and replaced.
  local field = request.tasks and id or string.format('%sr:%03d', request.token, index)
  local head = readHead(record)
  head.started, head.failures, head.crashes, head.due = 0, 0, 0, now
  if request.tasks then head.born = now end
  if redis.call('HEXISTS', KEYS.entries, field) == 1 then
    superseded = superseded + 1
  else
    redis.call('HSET', KEYS.entries, field, withHead(record, head))
    local n = #moved + 1
    moved[n], fields[n], keys[n] = letterId, field, key
  end
end

for index, letterId in ipairs(pickLetters()) do
  local record, size = readRecord(KEYS.letters, letterId)
  if record then revive(letterId, record, index) else oversize = oversize + 1 end
  bytes = bytes + (record and size or 0)
  if bytes > STEP_BYTES then break end
end

if #moved > 0 then joinLanes(fields, keys) end
removeLetters(moved)
return { upTo, left, #moved, oversize, superseded }
