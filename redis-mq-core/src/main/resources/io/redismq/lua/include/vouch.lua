-- WAIT covers only what its own connection wrote. A call that finds its work done already must still write,
-- or send.min-replicas would confirm the earlier write unseen. This leaves nothing, and a full server allows it.
local function vouch()
  redis.call('ZREM', KEYS.sent, '')
  redis.call('ZADD', KEYS.sent, '0', '')
  redis.call('ZREM', KEYS.sent, '')
end
