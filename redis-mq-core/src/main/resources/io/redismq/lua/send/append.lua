-- Stores messages in a list or stream, unless their id is known or the destination is full.
-- Its first write always grows the data, so that a full server refuses the whole batch.
-- request: bodies, options (each false or { id, delay, at }), window, capacity, dropOldest
-- result: for each message its entry id, or 0 stored, 1 duplicate, 2 over capacity
--#include include/call
--#include $sink
--#include include/delayed
--#include include/vouch

sink.prepare()
local bodies, options = request.bodies, request.options or {}
local delayed, backlog, free = 0, 0, math.huge
if request.capacity then
  delayed = redis.call('ZCARD', KEYS.delayed)
  backlog = sink.backlog(request.capacity - delayed - #bodies)
  if not request.dropOldest then free = request.capacity - delayed - backlog end
end

local earliest, knownEarliest = math.huge, nil

local function store(i, due)
  if not due then
    backlog = backlog + 1
    return sink.append(bodies[i]) or 0
  end
  knownEarliest = knownEarliest or firstDelayed()
  delayed, earliest = delayed + 1, math.min(earliest, due)
  redis.call('ZADD', KEYS.delayed, due, struct.pack('>dI4', now, i) .. sink.freeze(bodies[i]))
  return 0
end

local result, repeated = {}, false
for i = 1, #bodies do
  local option = options[i]
  local id = option and option.id
  if id and (tonumber(redis.call('ZSCORE', KEYS.sent, id)) or 0) > now then
    result[i], repeated = 1, true
  elseif free <= 0 then
    result[i] = 2
  else
    free = free - 1
    result[i] = store(i, option and (option.at or option.delay and now + option.delay))
    if id then redis.call('ZADD', KEYS.sent, now + request.window, id) end
  end
end

if repeated then vouch() end
if knownEarliest and earliest < knownEarliest then ringUpkeep() end
if request.dropOldest and backlog + delayed > request.capacity then
  redis.call('HINCRBY', KEYS.info, 'dropped', sink.dropOldest(backlog + delayed - request.capacity, backlog))
end
return result
