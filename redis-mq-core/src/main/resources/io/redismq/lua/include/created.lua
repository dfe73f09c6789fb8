-- Only a stream of our own making is trimmed by default.
local function markCreated()
  redis.call('HSET', KEYS.info, 'created', 1)
end
