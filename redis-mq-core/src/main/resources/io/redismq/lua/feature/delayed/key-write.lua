-- Sets a task's key, or deletes it.
-- request: millis (absent to delete)
-- result: the time, and the PTTL that the key was given or had
--#include include/call

if request.millis then
  redis.call('SET', KEYS.source, '', 'PX', request.millis)
  return { now, request.millis }
end
local ttl = redis.call('PTTL', KEYS.source)
redis.call('DEL', KEYS.source)
return { now, ttl }
