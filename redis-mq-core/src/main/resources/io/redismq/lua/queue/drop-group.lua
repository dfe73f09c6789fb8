-- Deletes a consumer group with its leases and retries. Its dead letters stay.
-- request: group, ifExpired (spare a broadcast reader that has come back)
--#include include/call

if request.ifExpired and (tonumber(redis.call('ZSCORE', KEYS.readers, request.group)) or 0) > now then return end
redis.call('ZREM', KEYS.readers, request.group)
if redis.call('TYPE', KEYS.source).ok == 'stream' then redis.call('XGROUP', 'DESTROY', KEYS.source, request.group) end
redis.call('UNLINK', KEYS.state, KEYS.leases, KEYS.held, KEYS.marks, KEYS.schedule, KEYS.entries,
  KEYS.tails, KEYS.links, KEYS.consumers)
