-- Hands out due series, for the caller to work out their next ticks. Each is offered again soon,
-- in case the caller dies. One whose latest tick is still running waits for it.
-- result: the time, wait, then id, rule and due tick of each series
--#include include/call
--#include include/wait
--#include feature/recurring/series

local AGAIN_AFTER = 250000

local function isRunning(task)
  return task and redis.call('HEXISTS', KEYS.entries, task) == 1 and not redis.call('ZSCORE', KEYS.schedule, task)
end

-- A full server refuses a script only at its first write.
redis.call('ZREM', KEYS.leases, '')
local claimed, bytes = {}, 0
for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS.ticks, '-inf', now, 'LIMIT', 0, CHUNK)) do
  local series = readSeries(id)
  if not series then
    redis.call('ZREM', KEYS.ticks, id)
  else
    redis.call('ZADD', KEYS.ticks, now + AGAIN_AFTER, id)
    if not isRunning(series.last) then claimed[#claimed + 1] = { id, series.rule, series.due } end
    bytes = bytes + #series.body
    if bytes > 1000000 then break end
  end
end
local first = tonumber(redis.call('ZRANGE', KEYS.ticks, 0, 0, 'WITHSCORES')[2]) or math.huge
return { now, waitUntil(first), claimed }
