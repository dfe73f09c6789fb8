-- Makes one step of the schedule, or of the delayed sends, due now. Rising scores just before now keep the order.
-- request: sends, and after the first step: from (the due time that it reached), upTo (the latest due time at
--   the start) and score (the last that it gave)
-- result: how many were not due before this step, how many it moved, from, upTo, score
--#include include/call
--#include include/schedule
--#include include/delayed
local STEP, STEP_BYTES = 1000, 4000000

local key = request.sends and KEYS.delayed or KEYS.schedule
local from = math.max(request.from or 0, now + 1)
local upTo = request.upTo or tonumber(redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2]) or 0
local left = redis.call('ZCOUNT', key, from, upTo)
local score, moved, bytes = request.score or now - left, 0, 0

while moved < math.min(left, STEP) and bytes < STEP_BYTES do
  -- One at a time, since a delayed send is its whole body.
  local member, due = unpack(redis.call('ZRANGEBYSCORE', key, from, upTo, 'WITHSCORES', 'LIMIT', 0, 1))
  from, score, moved, bytes = tonumber(due), math.min(score + 1, now), moved + 1, bytes + #member
  redis.call('ZADD', key, score, member)
end

if moved > 0 and request.sends then ringUpkeep() elseif moved > 0 then ring() end
return { left, moved, from, upTo, score }
