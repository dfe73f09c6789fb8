-- Forgets a bounded number of finished keys past their retention, and of claims long abandoned.
-- result: 1 if there are more
--#include include/call
local STEP = 1000
-- An owner that an outage kept away may still come back to complete its claim.
local GRACE = 3600 * 1000000

local stale = math.min(redis.call('ZCOUNT', KEYS.done, '-inf', now), STEP)
if stale > 0 then redis.call('ZREMRANGEBYRANK', KEYS.done, 0, stale - 1) end
local abandoned = redis.call('ZRANGEBYSCORE', KEYS.claims, '-inf', now - GRACE, 'LIMIT', 0, STEP)
if #abandoned > 0 then
  redis.call('HDEL', KEYS.owners, unpack(abandoned))
  redis.call('ZREM', KEYS.claims, unpack(abandoned))
end
return (stale == STEP or #abandoned == STEP) and 1 or 0
