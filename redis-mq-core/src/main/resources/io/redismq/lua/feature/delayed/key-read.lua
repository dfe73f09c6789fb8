-- Looks at a task's key, which also makes Redis notice that it has expired.
-- result: the time, and the key's PTTL
--#include include/call

return { now, redis.call('PTTL', KEYS.source) }
