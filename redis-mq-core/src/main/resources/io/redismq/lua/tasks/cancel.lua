-- Cancels tasks. Removing the record also stops the retries of a task that is running.
-- request: ids
-- result: for each task 0 if this prevented its first run, else 1
--#include include/call
--#include include/record
--#include include/vouch

local result = {}
for i, id in ipairs(request.ids) do
  local record = redis.call('ZREM', KEYS.schedule, id) == 1 and redis.call('HGET', KEYS.entries, id)
  redis.call('HDEL', KEYS.entries, id)
  result[i] = record and readHead(record).started == 0 and 0 or 1
end
if result[1] == 1 then vouch() end
return result
