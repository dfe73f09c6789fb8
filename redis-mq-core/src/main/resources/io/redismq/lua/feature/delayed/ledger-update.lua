-- Records reads of task keys, and queues the tasks whose keys have expired. Any number of instances may
-- report the same thing, in any order.
-- request.reports: { id, time, expiredAfter, and one of: expiry, cancelled, gone, or none if in doubt }
-- result: wait, whether the ledger is in use, how many reports were outdated, their ids, then the due ids
--#include include/call
--#include include/wait
--#include include/schedule
--#include feature/delayed/ledger

local LIMIT = 256

-- Also the first write, which lets a full server go on firing.
redis.call('ZREM', KEYS.leases, '')
local oldSeen = math.min(redis.call('ZCOUNT', KEYS.seen, '-inf', horizon), 1000)
if oldSeen > 0 then redis.call('ZREMRANGEBYRANK', KEYS.seen, 0, oldSeen - 1) end
local oldFired = math.min(redis.call('ZCOUNT', KEYS.fired, '-inf', horizon), 1000)
if oldFired > 0 then redis.call('ZREMRANGEBYRANK', KEYS.fired, 0, oldFired - 1) end

-- An expiry that came before the read of the last firing was part of that firing.
local function isNews(report)
  return report.expiredAfter
    and report.expiredAfter >= (tonumber(redis.call('ZSCORE', KEYS.fired, report.id)) or horizon)
end

local function disagrees(report, known)
  -- Two reads of one TTL differ by their rounding.
  if report.expiry then return not known or math.abs(known - math.max(report.expiry, now)) > 5000 end
  return report.cancelled and known
end

local outdated = {}
for _, report in ipairs(request.reports) do
  local id, known, latest = report.id, expiryOf(report.id), isLatest(report)
  local fires = isNews(report) or (latest and report.gone and known and known <= now)
  if fires then
    local due = math.min(known or now, now)
    park(id, newRecord(now, due, 0, '', id), due)
    redis.call('ZADD', KEYS.fired, report.time, id)
  end
  if not latest then
    if disagrees(report, known) then outdated[#outdated + 1] = id end
  elseif report.expiry or report.cancelled or fires then
    mirror(report, report.expiry)
  end
end

local due, bytes = redis.call('ZRANGEBYSCORE', KEYS.expiries, '-inf', now, 'LIMIT', 0, LIMIT), 0
for i = 1, #due do
  if bytes > 1000000 then due[i] = nil else bytes = bytes + #due[i] end
end
local first = tonumber(redis.call('ZRANGE', KEYS.expiries, 0, 0, 'WITHSCORES')[2]) or math.huge
return {
  waitUntil(first),
  redis.call('EXISTS', KEYS.expiries, KEYS.seen, KEYS.fired),
  #outdated, outdated, due,
}
