-- request: id
-- result: microseconds until the task's next run, or -1 if it is not waiting
--#include include/call

local due = tonumber(redis.call('ZSCORE', KEYS.schedule, request.id))
return due and math.max(0, due - now) or -1
