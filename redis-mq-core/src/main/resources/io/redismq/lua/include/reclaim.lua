--#include include/lease
--#include include/schedule

local function reclaimParked(field, record, crashes)
  -- A task that was cancelled or replaced meanwhile is no longer this lease's to return.
  if record and redis.call('HGET', KEYS.entries, field) == record then
    local head = readHead(record)
    head.crashes, head.started = head.crashes + crashes, math.max(head.started, crashes)
    parkReturned(field, withHead(record, head))
  end
end

-- Ends a lease and returns its unsettled members to the schedule, under the ids they had.
local function reclaim(token, crashes)
  -- Messages that wait to be sorted into lanes must stay together, so the next sorter takes them whole.
  if request.ordered and redis.call('HGET', KEYS.held, 'unsorted') == token then return end
  local copy, marks = redis.call('HGET', KEYS.held, token), redis.call('HGET', KEYS.marks, token) or ''
  if copy then
    local takenAt, items, records = cmsgpack.unpack(copy)
    local entryIds = {}
    for i = 1, #items do
      if marks:byte(i) ~= SETTLED then
        if records then
          reclaimParked(items[i], records[i], crashes)
        else
          local id, body = source.open(items[i])
          parkReturned(token .. ':' .. i, newRecord(takenAt + i, 0, crashes, id, body))
          entryIds[#entryIds + 1] = id
        end
      elseif i == request.mostPending and not records then
        entryIds[#entryIds + 1] = source.open(items[i])
      end
    end
    source.acknowledge(entryIds)
  end
  closeLease(token)
end

-- Returns whether no expired lease is left. One that ran out while this fetch was on its way is spared,
-- since whatever held up the fetch may have held up the renewal too.
local function reclaimExpired()
  local expired = redis.call('ZRANGEBYSCORE', KEYS.leases, '-inf', now, 'WITHSCORES', 'LIMIT', '0', '2')
  for i = 1, #expired, 2 do
    if tonumber(expired[i + 1]) > request.askedAt then return false end
    reclaim(expired[i], 1)
  end
  return #expired < 4
end

-- The fetches whose reply never arrived: nothing of theirs has run.
local function reclaimAbandoned()
  for _, token in ipairs(request.abandoned) do
    reclaim(token .. 'p', 0)
    reclaim(token .. 'f', 0)
  end
end
