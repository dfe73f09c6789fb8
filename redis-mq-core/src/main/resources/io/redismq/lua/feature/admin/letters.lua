-- Picks dead letters for one step: the one that request.id names, or else the oldest that died by request.upTo,
-- past the request.skip that earlier steps left in place.
local STEP = 250
local upTo = request.upTo or now

-- A full server refuses a script only at its first write, and this is a way to empty it.
redis.call('ZREM', KEYS.dead, '')

local left = redis.call('ZCOUNT', KEYS.dead, '-inf', upTo) - (request.skip or 0)

local function pickLetters()
  if request.id then return redis.call('ZSCORE', KEYS.dead, request.id) and { request.id } or {} end
  if left <= 0 then return {} end
  return redis.call('ZRANGE', KEYS.dead, request.skip, request.skip + math.min(left, STEP) - 1)
end

local function removeLetters(ids)
  if #ids == 0 then return end
  redis.call('ZREM', KEYS.dead, unpack(ids))
  redis.call('HDEL', KEYS.letters, unpack(ids))
  redis.call('HDEL', KEYS.causes, unpack(ids))
end
