-- Leases due records and fresh messages, after returning what dead or unlucky consumers left behind.
-- request: token, count, startable, bytes, maxSize, lease, abandoned, reclaim, askedAt, sweep, dueFirst, suspect, ordered
-- result: now, wait (-1: until woken), bytes needed to go on, suspects, lost, sweep again, contested,
--   parked copy, fresh token, fresh copy, packed oversize notices
--#include include/call
--#include include/wait
--#include $source
--#include include/ahead
--#include include/reclaim
--#include include/unsorted

local held = redis.call('ZMSCORE', KEYS.leases, request.token .. 'p', request.token .. 'f')
if held[1] or held[2] then return redis.error_reply('TRYAGAIN this fetch has run already') end

source.prepare()
reclaimAbandoned()
local lost, sweepAgain = 0, false
if request.reclaim and reclaimExpired() and request.sweep then lost, sweepAgain = source.sweep(buryOversize) end

if redis.call('HEXISTS', KEYS.state, 'paused') == 1 then
  return { now, -1, 0, 0, lost, 0, 0, false, '', false, #oversize > 0 and cmsgpack.pack(oversize) }
end

local due, suspects = tonumber(redis.call('ZRANGE', KEYS.schedule, '0', '0', 'WITHSCORES')[2]) or math.huge, 0
if due == SUSPECT then due, suspects = firstDue(), redis.call('ZCOUNT', KEYS.schedule, SUSPECT, SUSPECT) end
local parked, firstRecord, freshToken, fresh = false, false, request.token .. 'f', false

local function fillFromSchedule()
  if due <= now and taken < request.count then
    parked, firstRecord = takeParked(request.count - taken, '0', now, suspects)
    if taken < request.count then due = firstDue() end
  end
end

if request.suspect then
  parked = takeParked(1, SUSPECT, SUSPECT, 0)
  suspects = suspects - taken
elseif request.ordered then
  fillFromSchedule()
  -- Lanes that are filled no faster than they drain stay small, and so quick. Lanes that keep failing never
  -- drain, so about once a second new messages are let in beside retries.
  local retrying = request.sweep and firstRecord and readHead(firstRecord).started == 1
  if retrying or taken <= request.count / 2 then freshToken, fresh = takeUnsorted() else due = now end
elseif request.dueFirst or due < RETURNED then
  fillFromSchedule()
  fresh = takeFresh(request.count - taken, request.lease)
else
  -- Taking turns keeps a flood of retries from starving fresh messages, and the reverse.
  fresh = takeFresh(request.count, request.lease)
  fillFromSchedule()
end

-- Tells writers that a leased task may be waiting for a worker.
if taken > (request.startable or taken) then redis.call('HSET', KEYS.totals, 'aheadAt', now) end

local wait = 0
if taken < request.count and not (cutShort or sweepAgain or request.suspect) then
  local expiry = request.reclaim and redis.call('ZRANGE', KEYS.leases, 0, 0, 'WITHSCORES')[2]
  local soonest = math.min(due, tonumber(expiry) or math.huge)
  wait = soonest == math.huge and -1 or waitUntil(soonest)
end
return {
  now, wait, needs, suspects, lost, sweepAgain and 1 or 0, request.startable and isContested() and 1 or 0,
  parked, freshToken or '', fresh or false, #oversize > 0 and cmsgpack.pack(oversize),
}
