-- The ledger of one code's task keys, which may be in any slot. `expiries` has the end of each key's TTL.
-- `seen` has the time of the read that last changed that, and `fired` of the one that last fired the task.
-- Those two are by the clock of the key's node, and are forgotten once no report can be that old.
local horizon = now - 5 * 60 * 1000000

local function isLatest(report)
  return report.time > (tonumber(redis.call('ZSCORE', KEYS.seen, report.id)) or horizon)
end

local function expiryOf(id)
  return tonumber(redis.call('ZSCORE', KEYS.expiries, id))
end

-- Without an expiry the key is no task any more.
local function mirror(report, expiry)
  redis.call('ZADD', KEYS.seen, report.time, report.id)
  if expiry then
    -- Never at once, or a key's node whose clock lags would be asked without pause.
    redis.call('ZADD', KEYS.expiries, math.max(expiry, now + 1000), report.id)
  else
    redis.call('ZREM', KEYS.expiries, report.id)
  end
end
