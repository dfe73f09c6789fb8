--#include include/take
-- An ordered queue has at most one lease of fresh messages, which a client sorts into lanes. No handler
-- runs them before that, so the lease only saves double work and can be short.
local SORT_BATCH, SORT_TIME = 1000, 1000000

-- Returns the lease's token and copy, or nothing while another client is sorting.
local function takeUnsorted()
  local token = redis.call('HGET', KEYS.held, 'unsorted')
  local deadline = token and tonumber(redis.call('ZSCORE', KEYS.leases, token))
  if not deadline then
    local copy = takeFresh(SORT_BATCH, SORT_TIME)
    if copy then redis.call('HSET', KEYS.held, 'unsorted', request.token .. 'f') end
    return request.token .. 'f', copy
  elseif deadline <= now then
    local size = redis.call('HSTRLEN', KEYS.held, token)
    if size > room then return refuse(size) end
    redis.call('ZADD', KEYS.leases, now + SORT_TIME, token)
    return token, redis.call('HGET', KEYS.held, token)
  end
end
