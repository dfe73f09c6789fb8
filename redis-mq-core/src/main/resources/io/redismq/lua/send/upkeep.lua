-- One bounded pass over a list or stream: delivers due delayed sends, forgets old ids, and trims.
-- request: declared, maxLength, maxAge, deleteOnAck
-- result: wait (-1: nothing is due), how many delayed sends and ids remain, then expired broadcast groups
--#include include/call
--#include include/wait
--#include $sink
--#include include/delayed

-- Also the first write, which lets a full server go on delivering and trimming.
redis.call('ZREM', KEYS.sent, '')
local stale = math.min(redis.call('ZCOUNT', KEYS.sent, '-inf', now), 2000)
if stale > 0 then redis.call('ZREMRANGEBYRANK', KEYS.sent, 0, stale - 1) end

sink.prepare()
local moved, bytes = 0, 0
while moved < 1000 and bytes < 4000000 do
  local due = redis.call('ZRANGEBYSCORE', KEYS.delayed, '-inf', now, 'WITHSCORES', 'LIMIT', 0, 16)
  if #due == 0 then break end
  for i = 1, #due, 2 do
    sink.append(sink.thaw(due[i]:sub(DELAYED_PREFIX + 1), tonumber(due[i + 1])))
    bytes = bytes + #due[i]
  end
  redis.call('ZREMRANGEBYRANK', KEYS.delayed, 0, #due / 2 - 1)
  moved = moved + #due / 2
end

local soonest = (sink.tidy() or stale == 2000) and now or firstDelayed()
return {
  soonest == math.huge and -1 or waitUntil(soonest),
  redis.call('ZCARD', KEYS.delayed) + redis.call('ZCARD', KEYS.sent),
  redis.call('ZRANGEBYSCORE', KEYS.readers, '-inf', now, 'LIMIT', 0, 10),
}
