-- Records outcomes, for the leases that the caller still owns. Running it twice changes nothing more.
-- request.leases: { token, marks (absent once all are settled), lastRecorded, entryIds, changes, finished,
--   generations, laneFields, laneKeys, handled, failed };
--   a change is { index, field, generation, and item, or record with delay or cause }
-- result: whether consumers were woken, then 1 for each lease that was owned and 0 for the others
--#include include/call
--#include $source
--#include include/lease
--#include include/lanes
--#include include/dead

local function isCurrent(field, expected)
  local record = redis.call('HGET', KEYS.entries, field)
  return record and generation(record) == expected
end

local returning = {}

local function apply(token, change)
  if change.cause then
    bury(token .. ':' .. change.index, change.record, change.cause, change.stackTrace)
  elseif change.generation and not isCurrent(change.field, change.generation) then
    return -- the task was cancelled or replaced while it was leased
  elseif change.delay then
    park(change.field, change.record, now + change.delay)
  elseif change.item then
    returning[#returning + 1] = change
  else
    parkReturned(change.field, change.record)
  end
end

local function forget(fields, generations)
  if generations then
    local all, records = fields, redis.call('HMGET', KEYS.entries, unpack(fields))
    fields = {}
    for i = 1, #all do
      if records[i] and generation(records[i]) == generations[i] then fields[#fields + 1] = all[i] end
    end
  end
  if #fields > 0 then redis.call('HDEL', KEYS.entries, unpack(fields)) end
end

local result, owned, handled, failed = { 0 }, {}, 0, 0
for i, lease in ipairs(request.leases) do
  local marks = redis.call('HGET', KEYS.marks, lease.token)
  -- After a failover Redis may have forgotten an earlier outcome, which new marks would seal. Such a lease must expire.
  if marks and lease.lastRecorded and marks:byte(lease.lastRecorded) ~= SETTLED then marks = false end
  result[i + 1] = marks and 1 or 0
  if marks then
    owned[#owned + 1] = lease
    if marks ~= lease.marks then handled, failed = handled + (lease.handled or 0), failed + (lease.failed or 0) end
    for _, change in ipairs(lease.changes) do
      if marks:byte(change.index) ~= SETTLED then apply(lease.token, change) end
    end
  end
end

for i = #returning, 1, -1 do
  local change = returning[i]
  if not source.pushBack(change.item) then parkReturned(change.field, newRecord(now + i, 0, 0, '', change.item)) end
end

-- Every copy is written by now, so the originals can go.
for _, lease in ipairs(owned) do
  if lease.laneFields then leaveLanes(lease.laneFields, lease.laneKeys) end
  if lease.finished then forget(lease.finished, lease.generations) end
  if lease.entryIds then source.acknowledge(lease.entryIds) end
  if lease.marks then redis.call('HSET', KEYS.marks, lease.token, lease.marks) else closeLease(lease.token) end
end

if handled > 0 then redis.call('HINCRBY', KEYS.totals, 'handled', handled) end
if failed > 0 then redis.call('HINCRBY', KEYS.totals, 'failed', failed) end

result[1] = rang and 1 or 0
return result
