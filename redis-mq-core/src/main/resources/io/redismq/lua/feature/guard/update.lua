-- Renews, completes or releases the claims that their owners still hold.
-- request: keys, owners, and either lease (renew), retention (complete) or neither (release)
-- result: how many were held
--#include include/call

-- A write that changes nothing, so that a full server accepts the others.
redis.call('ZREM', KEYS.claims, '')
local keys, owners = request.keys, redis.call('HMGET', KEYS.owners, unpack(request.keys))
local score = string.format('%.0f', now + (request.lease or request.retention or 0))
local held, scored, n = {}, {}, 0
for i = 1, #keys do
  if owners[i] == request.owners[i] then
    n = n + 1
    held[n], scored[2 * n - 1], scored[2 * n] = keys[i], score, keys[i]
  end
end
if n == 0 then return 0 end
if request.lease then
  redis.call('ZADD', KEYS.claims, unpack(scored))
  return n
end
if request.retention then redis.call('ZADD', KEYS.done, unpack(scored)) end
redis.call('ZREM', KEYS.claims, unpack(held))
redis.call('HDEL', KEYS.owners, unpack(held))
return n
