local function bury(id, record, cause, stackTrace)
  redis.call('HSET', KEYS.letters, id, record)
  redis.call('HSET', KEYS.causes, id, cmsgpack.pack(cause, stackTrace))
  redis.call('ZADD', KEYS.dead, now, id)
end
