--#include include/schedule
-- Keeps a group's consumers in order. Ours are in `consumers`, scored by when they count as dead;
-- their entries come back through their leases. Any other consumer belongs to another program.
local ADOPT_AT_ONCE = 100

function source.touch(entryIds)
  redis.call('ZADD', KEYS.consumers, now + request.lease, request.consumer)
  if request.broadcast then redis.call('ZADD', KEYS.readers, now + request.broadcast, request.group) end
  -- Resetting the idle time keeps other programs' recovery away from entries that are still running.
  for _, id in ipairs(entryIds) do
    if redis.pcall('XPENDING', KEYS.source, request.group, id, id, 1, request.consumer)[1] then
      redis.call('XCLAIM', KEYS.source, request.group, request.consumer, 0, id, 'JUSTID')
    end
  end
end

-- Deleting a consumer discards its pending entries, so it must have none.
local function removeIfEmpty(name)
  local pending = redis.pcall('XPENDING', KEYS.source, request.group, '-', '+', 1, name)
  if pending[1] then return end
  if not pending.err then redis.call('XGROUP', 'DELCONSUMER', KEYS.source, request.group, name) end
  redis.call('ZREM', KEYS.consumers, name)
end

function source.leave()
  removeIfEmpty(request.consumer)
end

local function adopt(name, idleMillis, most, buryOversize)
  local pending = redis.call('XPENDING', KEYS.source, request.group, 'IDLE', idleMillis, '-', '+', most, name)
  local lost = 0
  for i, row in ipairs(pending) do
    local id, deliveries = row[1], row[4]
    local item = redis.call('XRANGE', KEYS.source, id, id)[1]
    if item and source.size(item) > request.maxSize then
      buryOversize(item, source.size(item))
    elseif item then
      local crashes = math.min(deliveries - 1, SUSPECT_AFTER)
      parkReturned(request.token .. 'a:' .. id, newRecord(now + i, 0, math.max(crashes, 0), source.open(item)))
    else
      lost = lost + 1
    end
    source.acknowledge({ id })
  end
  return #pending, lost
end

function source.sweep(buryOversize)
  local adopted, lost = 0, 0
  for _, flat in ipairs(redis.call('XINFO', 'CONSUMERS', KEYS.source, request.group)) do
    local consumer = named(flat)
    if consumer.pending > 0 and adopted < ADOPT_AT_ONCE then
      -- Renewal keeps the entries of our own consumers from ever idling for two leases.
      local ours = redis.call('ZSCORE', KEYS.consumers, consumer.name)
      local idle = math.max(request.foreignClaimAfter, ours and 2 * request.lease or 0)
      local found, gone = adopt(consumer.name, math.ceil(idle / 1000), ADOPT_AT_ONCE - adopted, buryOversize)
      adopted, lost = adopted + found, lost + gone
    end
  end
  for _, name in ipairs(redis.call('ZRANGEBYSCORE', KEYS.consumers, '-inf', now, 'LIMIT', 0, CHUNK)) do
    removeIfEmpty(name)
  end
  return lost, adopted == ADOPT_AT_ONCE
end
