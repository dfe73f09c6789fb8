-- Extends the leases that the caller still owns. Ownership ends on reclaim, not at the deadline.
-- request: lease (the duration), leases: { token, entryIds }
-- result: 1 for each lease that was owned and 0 for the others
--#include include/call
--#include $source
--#include include/lease

local result = {}
for i, lease in ipairs(request.leases) do
  result[i] = redis.call('HEXISTS', KEYS.marks, lease.token)
  if result[i] == 1 then
    redis.call('ZADD', KEYS.leases, now + request.lease, lease.token)
    source.touch(lease.entryIds)
  end
end
return result
