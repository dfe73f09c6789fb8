-- Counts one partition's messages. Changes nothing.
-- request: group, expected, right, tasks, guest (a broadcast reader, which owns no dead letters or delayed sends)
-- result: lag, due, in flight, blocked, retrying, scheduled, dead, returned, suspects, dropped, handled, failed,
--   age of the oldest (-1: unknown), paused, exact
--#include include/call
--#include $view
--#include include/schedule
local MOST_LEASES, MOST_TASKS, MOST_BYTES = 4000, 500, 2000000
local later = string.format('(%.0f', now)

local function countInFlight()
  local pending = view.pending()
  local tokens = redis.call('ZRANGE', KEYS.leases, 0, MOST_LEASES - 1)
  local open = { f = 0, p = 0 }
  for i, marks in ipairs(#tokens > 0 and redis.call('HMGET', KEYS.marks, unpack(tokens)) or {}) do
    local kind = tokens[i]:sub(-1)
    if marks then open[kind] = open[kind] + select(2, marks:gsub('0', '')) end
  end
  -- Pending entries include other programs', and leave out the tail of a large fetch.
  return math.max(pending or 0, open.f) + open.p, #tokens < MOST_LEASES
end

-- Only its record tells a task's retry from its first run, so just the soonest are told apart.
local function countRetryingTasks()
  local count, bytes = 0, 0
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS.schedule, later, '+inf', 'LIMIT', 0, MOST_TASKS)) do
    local record = redis.call('HGET', KEYS.entries, id)
    if record then count, bytes = count + readHead(record).started, bytes + #record end
    if bytes > MOST_BYTES then break end
  end
  return count
end

local function dueSince(key, from)
  local score = tonumber(redis.call('ZRANGEBYSCORE', key, from, now, 'WITHSCORES', 'LIMIT', 0, 1)[2])
  return not score and math.huge or score < RETURNED and score * 16 or score
end

local function shared(command, ...)
  return not request.guest and tonumber(redis.call(command, ...)) or 0
end

local lag, lagComplete, unreadSince = view.unread()
local inFlight, inFlightComplete = countInFlight()
local notDue = redis.call('ZCOUNT', KEYS.schedule, later, '+inf')
local retrying = request.tasks and countRetryingTasks() or notDue
local lateSends = shared('ZCOUNT', KEYS.delayed, '-inf', now)

local since = math.min(unreadSince or math.huge, dueSince(KEYS.schedule, 0), dueSince(KEYS.schedule, RETURNED))
if lateSends > 0 then since = math.min(since, dueSince(KEYS.delayed, RETURNED)) end
-- A retry's age would hide that of a backlog without times.
local known = since < math.huge and (lag == 0 or unreadSince)

return {
  lag,
  redis.call('ZCOUNT', KEYS.schedule, '-inf', now) + lateSends,
  inFlight,
  redis.call('HLEN', KEYS.links),
  retrying,
  notDue - retrying + shared('ZCOUNT', KEYS.delayed, later, '+inf'),
  shared('ZCARD', KEYS.dead),
  redis.call('ZCOUNT', KEYS.schedule, 0, RETURNED - 1),
  redis.call('ZCOUNT', KEYS.schedule, SUSPECT, SUSPECT),
  shared('HGET', KEYS.info, 'dropped'),
  shared('HGET', KEYS.totals, 'handled'),
  shared('HGET', KEYS.totals, 'failed'),
  known and math.max(0, now - since) or -1,
  redis.call('HEXISTS', KEYS.state, 'paused'),
  lagComplete and inFlightComplete and 1 or 0,
}
