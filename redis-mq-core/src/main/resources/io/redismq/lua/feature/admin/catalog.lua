-- The fleet's list of queues, scored by when an instance last named each. Old names are ignored, and surplus ones dropped.
-- request: add, remove (each optional), most
-- result: the names, if there was nothing to add or remove
--#include include/call
local KEPT = 30 * 86400 * 1000000

if request.remove then return redis.call('ZREM', KEYS.source, unpack(request.remove)) end
if not request.add then return redis.call('ZRANGEBYSCORE', KEYS.source, now - KEPT, '+inf', 'LIMIT', 0, request.most) end

for _, name in ipairs(request.add) do redis.call('ZADD', KEYS.source, now, name) end
return redis.call('ZREMRANGEBYRANK', KEYS.source, 0, -request.most - 1)
