-- A task that was fetched ahead of the workers may yet start or come back, so a write to it must wait to learn
-- which. That holds up the writes behind it, so while writes meet leased tasks, listeners fetch none ahead.
local CONTESTED_FOR = 10 * 1000000

local function isWithin(span, stamp)
  return now - (tonumber(redis.call('HGET', KEYS.totals, stamp)) or 0) < span
end

local function isContested() return isWithin(CONTESTED_FOR, 'contestedAt') end

-- Returns a function that tells whether a write to a task must wait.
local function doubts(doubtFor)
  local mayComeBack = doubtFor and isWithin(doubtFor, 'aheadAt')
  local matters = mayComeBack or isContested()
  return function(id)
    if matters and redis.call('HEXISTS', KEYS.entries, id) == 1 and not redis.call('ZSCORE', KEYS.schedule, id) then
      redis.call('HSET', KEYS.totals, 'contestedAt', now)
      return mayComeBack
    end
  end
end
