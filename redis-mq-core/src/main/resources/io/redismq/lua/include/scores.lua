-- For chores that work through a sorted set whose scores are times.
local function firstScore(key)
  return tonumber(redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')[2]) or math.huge
end

-- In microseconds, and never so many that the reply overflows.
local function waitUntil(time)
  return math.min(math.max(0, math.ceil(time - now)), 1e9)
end

-- Removes the members that are no later than `time`, but not more than `most`. Returns whether it reached that limit.
local function forgetUpTo(key, time, most)
  local count = math.min(redis.call('ZCOUNT', key, '-inf', time), most)
  if count > 0 then redis.call('ZREMRANGEBYRANK', key, 0, count - 1) end
  return count == most
end
