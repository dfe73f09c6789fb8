--#include sink/stream
-- Trims finished entries, a bounded number at a time.
local STEP, DEFAULT_LENGTH, DAY = 10000, 100000, 86400 * 1000000
local NEWEST = '18446744073709551615-18446744073709551615'

-- The oldest entry that some group has not acknowledged.
local function firstUnfinished(groups)
  local first = NEWEST
  for _, group in ipairs(groups) do
    local id
    if group.pending > 0 then
      id = redis.call('XPENDING', KEYS.source, group.name, '-', '+', 1)[1][1]
    else
      local unread = redis.call('XRANGE', KEYS.source, '(' .. group['last-delivered-id'], '+', 'COUNT', 1)[1]
      id = unread and unread[1]
    end
    if id and isBefore(id, first) then first = id end
  end
  return first
end

-- Removes up to `count` entries before `limit`: whole nodes first, which is cheap, then the rest of one.
local function trim(limit, count)
  if count <= 0 then return false end
  local removed = redis.call('XTRIM', KEYS.source, 'MINID', '~', limit, 'LIMIT', math.min(count, STEP))
  if removed > 0 then return true end
  local rest = #redis.call('XRANGE', KEYS.source, '-', '(' .. limit, 'COUNT', math.min(count, CHUNK))
  if rest > 0 then redis.call('XTRIM', KEYS.source, 'MAXLEN', redis.call('XLEN', KEYS.source) - rest) end
  return rest == CHUNK
end

-- An application without settings for this stream must not trim what another is set to keep.
local function isConfiguredSomewhere()
  local age = now - (tonumber(redis.call('HGET', KEYS.info, 'configured')) or 0)
  if not (request.maxLength or request.maxAge) then return age < 7 * DAY end
  if age > DAY then redis.call('HSET', KEYS.info, 'configured', string.format('%.0f', now)) end
  return true
end

local function lengthToKeep(groups)
  if request.deleteOnAck then return #groups > 0 and 0 end
  if isConfiguredSomewhere() then return request.maxLength end
  local ours = redis.call('HEXISTS', KEYS.info, 'created') == 1
  return ours and #groups > redis.call('ZCARD', KEYS.readers) and DEFAULT_LENGTH
end

function sink.tidy()
  if redis.call('EXISTS', KEYS.source) == 0 then redis.call('HDEL', KEYS.info, 'created') end
  createMissingGroups(request.declared, '0')
  local length = redis.call('XLEN', KEYS.source)
  if length == 0 then return false end
  local groups = readGroups()
  local keep, more = lengthToKeep(groups), false
  if keep and length > keep then
    more = trim(firstUnfinished(groups), length - countUnfinished(groups, 1000) - keep)
  end
  if request.maxAge and not more then
    local limit, oldest = firstUnfinished(groups), string.format('%.0f-0', math.max(1, (now - request.maxAge) / 1000))
    more = trim(isBefore(oldest, limit) and oldest or limit, STEP)
  end
  return more
end
