-- Cancels tasks. Removing the record also stops the retries of a task that is running.
-- request: ids, doubtFor (for how long after a fetch ahead of the workers a leased task may not have started)
-- result: for each task 0 if this prevented its first run, 1 if not, or 2 if it is too early to tell
--#include include/call
--#include include/ahead
--#include include/record
--#include include/vouch

local result, isInDoubt = {}, doubts(request.doubtFor)
for i, id in ipairs(request.ids) do
  local record = redis.call('HGET', KEYS.entries, id)
  local unstarted = record and readHead(record).started == 0
  local waiting = redis.call('ZREM', KEYS.schedule, id) == 1
  if not waiting and isInDoubt(id) then
    result[i] = 2
  else
    redis.call('HDEL', KEYS.entries, id)
    result[i] = unstarted and waiting and 0 or 1
  end
end
if result[1] == 1 then vouch() end
return result
