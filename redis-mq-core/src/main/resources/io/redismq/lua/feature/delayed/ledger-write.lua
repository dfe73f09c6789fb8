-- Records that the library itself set or deleted a task's key, in place of any earlier task of that id.
-- request: id, time, expiry (absent after a delete), absent (the delete found no key), doubtFor
-- result: 1 if this prevented a first run, 0 if not, or 2 if it is too early to tell
--#include include/call
--#include include/ahead
--#include include/record
--#include feature/delayed/ledger

-- The key has changed already, so a full server must not refuse the rest.
redis.call('ZREM', KEYS.leases, '')
local id, prevented = request.id, false
local record = redis.call('HGET', KEYS.entries, id)
local head = record and readHead(record)
-- A key with a very short TTL may have fired by now, and that task is not the earlier one.
local hasEarlier = head and not (request.expiry and head.born > request.time)
if hasEarlier and doubts(request.doubtFor)(id) then return 2 end

if isLatest(request) then
  prevented = expiryOf(id) ~= nil
  mirror(request, request.expiry)
  -- The key has expired, and the notification of that may still be on its way.
  if prevented and request.absent then redis.call('ZADD', KEYS.fired, request.time, id) end
end

if hasEarlier then
  prevented = (redis.call('ZREM', KEYS.schedule, id) == 1 and head.started == 0) or prevented
  redis.call('HDEL', KEYS.entries, id)
end
return prevented and 1 or 0
