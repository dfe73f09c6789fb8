--#include include/groups
-- The consumers of request.group. Ours say how long they count as alive; another program's get a minute.
local FOREIGN_ALIVE_MILLIS = 60000

-- Returns { name, pending, idle in milliseconds, alive } for each, or nothing if there is no such group.
local function readMembers()
  if not expectType('stream') then return end
  local consumers = redis.pcall('XINFO', 'CONSUMERS', KEYS.source, request.group)
  if consumers.err and consumers.err:find('NOGROUP') then return end
  if consumers.err then error(consumers.err, 0) end
  local members, seen = {}, {}
  for i, flat in ipairs(consumers) do
    local consumer = named(flat)
    local aliveUntil = tonumber(redis.call('ZSCORE', KEYS.consumers, consumer.name))
    local alive = aliveUntil and aliveUntil > now or not aliveUntil and consumer.idle < FOREIGN_ALIVE_MILLIS
    members[i], seen[consumer.name] = { consumer.name, consumer.pending, consumer.idle, alive and 1 or 0 }, true
  end
  -- Redis does not know a consumer that has never been given an entry, or has only ever been paused.
  for _, name in ipairs(redis.call('ZRANGEBYSCORE', KEYS.consumers, now, '+inf', 'LIMIT', 0, 1000)) do
    if not seen[name] then members[#members + 1] = { name, 0, 0, 1 } end
  end
  return members
end
