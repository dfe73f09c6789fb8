-- Makes one waiting task or retry due now.
-- request: id
-- result: 1 if it was waiting
--#include include/call
--#include include/schedule

local due = tonumber(redis.call('ZSCORE', KEYS.schedule, request.id))
if due and due > now then
  ring()
  redis.call('ZADD', KEYS.schedule, now, request.id)
end
return due and 1 or 0
