-- Pauses or resumes fetching from one partition.
-- request: paused
--#include include/call
--#include include/schedule

-- Deleting first also lets this run on a full server.
redis.call('HDEL', KEYS.state, 'paused')
if request.paused then redis.call('HSET', KEYS.state, 'paused', 1) end
ring()
