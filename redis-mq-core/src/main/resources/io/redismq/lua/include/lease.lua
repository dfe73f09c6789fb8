-- A lease covers what one fetch took from one place. `held` has the copy, `leases` the deadline, and
-- `marks` one character for each member: 1 once it is settled. A token ends in f for fresh messages
-- from the list or stream, and in p for parked records, which also stay in `entries`.
local SETTLED = string.byte('1')

-- A full server refuses a script only at its first write, so this one lets consumers drain it.
redis.call('ZREM', KEYS.leases, '')

local function openLease(token, copy, members, duration)
  redis.call('HSET', KEYS.held, token, copy)
  redis.call('HSET', KEYS.marks, token, string.rep('0', members))
  redis.call('ZADD', KEYS.leases, now + duration, token)
end

local function closeLease(token)
  redis.call('ZREM', KEYS.leases, token)
  redis.call('HDEL', KEYS.marks, token)
  redis.call('HDEL', KEYS.held, token)
end
