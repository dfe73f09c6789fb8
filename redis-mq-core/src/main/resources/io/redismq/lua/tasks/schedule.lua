-- Schedules tasks, each in place of any with its id.
-- request: ifAbsent, doubtFor (as for a cancel), tasks: { id, body, time, whether time is a delay }
-- result: for each task 0 scheduled, 1 if one was waiting and ifAbsent kept it, or 2 if it is too early to tell
--#include include/call
--#include include/ahead
--#include include/schedule
--#include include/vouch

local result, entries, scored, n, earliest = {}, {}, {}, 0, math.huge
local added, isInDoubt = {}, doubts(request.doubtFor)
for i, task in ipairs(request.tasks) do
  local id, body = task[1], task[2]
  if request.ifAbsent and (added[id] or redis.call('ZSCORE', KEYS.schedule, id)) then
    result[i] = 1
  elseif isInDoubt(id) then
    result[i] = 2
  else
    local due = task[4] and now + task[3] or task[3]
    local score = math.max(due, RETURNED)
    entries[n + 1], entries[n + 2] = id, newRecord(now, due, 0, '', body)
    scored[n + 1], scored[n + 2] = score, id
    result[i], added[id], n, earliest = 0, true, n + 2, math.min(earliest, score)
  end
end
if n > 0 then
  redis.call('HSET', KEYS.entries, unpack(entries))
  announce(earliest)
  redis.call('ZADD', KEYS.schedule, unpack(scored))
else
  vouch()
end
return result
