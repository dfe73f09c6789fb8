--#include include/record
-- The schedule scores each waiting record by its due time. Two ranges below all real times go first:
-- suspects, which may have killed a process and must run alone, and records that came back unstarted.
local SUSPECT, RETURNED = -1, 1e15
local SUSPECT_AFTER = 2

local rang = false

-- Consumers watch the state key, so any write to it wakes them.
local function ring()
  if not rang then
    rang = true
    redis.call('HINCRBY', KEYS.state, 'rings', 1)
  end
end

local function firstDue()
  return tonumber(redis.call('ZRANGEBYSCORE', KEYS.schedule, '0', '+inf', 'WITHSCORES', 'LIMIT', '0', '1')[2]) or math.huge
end

-- Sleeping consumers know the first due time, so only an earlier one is news. Call before adding it.
local knownDue
local function announce(score)
  knownDue = knownDue or firstDue()
  if score < knownDue then ring() end
end

local function park(field, record, score)
  redis.call('HSET', KEYS.entries, field, record)
  announce(score)
  redis.call('ZADD', KEYS.schedule, score, field)
end

-- Dividing by 16 is exact, so returned records keep their order.
local function parkReturned(field, record)
  local head = readHead(record)
  park(field, record, head.crashes >= SUSPECT_AFTER and SUSPECT or math.min(math.max(head.born, head.due), now) / 16)
end
