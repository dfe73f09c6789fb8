-- Claims idempotency keys. `done` scores finished keys by when they are forgotten, `claims` scores
-- keys in progress by their deadline, and `owners` says whose they are.
-- request: keys, owner, lease
-- result: one character a key: a acquired, p in progress, d done
--#include include/call

-- A write that changes nothing, so that a full server accepts the others.
redis.call('ZREM', KEYS.claims, '')
local keys, deadline = request.keys, string.format('%.0f', now + request.lease)
local done = redis.call('ZMSCORE', KEYS.done, unpack(keys))
local claims = redis.call('ZMSCORE', KEYS.claims, unpack(keys))
local result, seen, owners, scored, n = {}, {}, {}, {}, 0
for i = 1, #keys do
  local key = keys[i]
  if done[i] and tonumber(done[i]) > now then
    result[i] = 'd'
  elseif seen[key]
    or claims[i] and tonumber(claims[i]) > now and redis.call('HGET', KEYS.owners, key) ~= request.owner then
    result[i] = 'p'
  else
    owners[n + 1], owners[n + 2], scored[n + 1], scored[n + 2] = key, request.owner, deadline, key
    result[i], seen[key], n = 'a', true, n + 2
  end
end
if n > 0 then
  redis.call('HSET', KEYS.owners, unpack(owners))
  redis.call('ZADD', KEYS.claims, unpack(scored))
end
return table.concat(result)
