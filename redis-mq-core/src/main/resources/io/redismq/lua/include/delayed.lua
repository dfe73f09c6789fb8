-- Delayed sends wait in one sorted set, scored by due time. A member is 12 bytes that keep ties in the
-- order of sending, then the body.
local DELAYED_PREFIX = 12

local function firstDelayed()
  return tonumber(redis.call('ZRANGE', KEYS.delayed, 0, 0, 'WITHSCORES')[2]) or math.huge
end

-- Upkeep watches the info key, so a write to it brings the next pass forward.
local function ringUpkeep()
  redis.call('HINCRBY', KEYS.info, 'rings', 1)
end
