-- Finds how many partitions a destination has, and settles it if nobody has yet.
-- request: partitions, record (whether to settle it)
-- result: the agreed number
--#include include/call

local agreed = tonumber(redis.call('HGET', KEYS.info, 'partitions'))
if agreed then return agreed end
-- Messages under the plain key would never reach a partitioned listener.
if request.partitions > 1 and redis.call('EXISTS', KEYS.source) == 1 then return 1 end
if request.record then
  -- A write that changes nothing, so that a full server accepts the next.
  redis.call('HDEL', KEYS.info, 'partitions')
  redis.call('HSET', KEYS.info, 'partitions', request.partitions)
end
return request.partitions
