-- Ends a series, and cancels the task of its latest tick.
-- request: id
-- result: 1 if there was such a series
--#include include/call
--#include feature/recurring/series

local series = readSeries(request.id)
if not series then return 0 end
redis.call('ZREM', KEYS.ticks, request.id)
if series.declared then
  redis.call('HSET', KEYS.series, request.id, REMOVED)
else
  redis.call('HDEL', KEYS.series, request.id)
end
if series.last then
  redis.call('ZREM', KEYS.schedule, series.last)
  redis.call('HDEL', KEYS.entries, series.last)
end
return 1
