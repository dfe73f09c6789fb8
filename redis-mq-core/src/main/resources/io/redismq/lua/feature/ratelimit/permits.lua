-- Hands out permits at an even pace. The state is the time from which the next one is free.
-- request: interval (microseconds a permit), slack (how much unused time may be made up), and
--   count, which is negative to return unused permits
-- result: permits granted, microseconds until the next
--#include include/call

local free = math.max(tonumber(redis.call('HGET', KEYS.rate, 'free')) or now, now - request.slack)
local granted = math.min(request.count, math.max(0, math.floor((now - free) / request.interval) + 1))
free = free + granted * request.interval
if granted ~= 0 then
  -- A write that changes nothing, so that a full server accepts the next.
  redis.call('HDEL', KEYS.rate, '')
  redis.call('HSET', KEYS.rate, 'free', string.format('%.3f', free))
end
return { granted, math.max(0, math.ceil(free - now)) }
