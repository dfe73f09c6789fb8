--#include include/lease
--#include include/dead
--#include include/schedule
-- Takes messages under a lease, within the count and the bytes that the client has room for.
local room, taken = request.bytes, 0
local needs, cutShort, oversize = 0, false, {}

local function refuse(size)
  if room == request.bytes then needs = size end
  cutShort = true
end

-- Returns the lease's copy and its first record.
local function takeParked(count, from, to, rank)
  local due = redis.call('ZRANGEBYSCORE', KEYS.schedule, from, to, 'LIMIT', '0', count)
  local records, n = {}, 0
  while n < #due and not cutShort do
    local chunk = redis.call('HMGET', KEYS.entries, unpack(due, n + 1, math.min(n + CHUNK, #due)))
    for i = 1, #chunk do
      local size = #(chunk[i] or '')
      if size > room then refuse(size) break end
      room, n = room - size, n + 1
      records[n] = chunk[i]
    end
  end
  if n == 0 then return false end
  local copy = cmsgpack.pack(now, n == #due and due or { unpack(due, 1, n) }, records)
  openLease(request.token .. 'p', copy, n, request.lease)
  redis.call('ZREMRANGEBYRANK', KEYS.schedule, rank, rank + n - 1)
  taken = taken + n
  return copy, records[1]
end

local function buryOversize(item, size)
  local letterId = request.token .. 'x:' .. #oversize
  local id, body = source.open(item)
  local cause = string.format('The message has %d bytes, over max-message-size (%d)', size, request.maxSize)
  local messageId = id == '' and letterId or id
  bury(letterId, newRecord(now, 0, 0, messageId, body), cause, '')
  source.acknowledge({ id })
  oversize[#oversize + 1] = { letterId, messageId, cause }
end

local function takeFresh(count, duration)
  if count == 0 then return false end
  local items, n, sizeOf, maxSize = {}, 0, source.size, request.maxSize
  while n < count and not cutShort do
    local wanted = math.min(CHUNK, count - n)
    local chunk = source.read(n, wanted)
    for i = 1, #chunk do
      local item = chunk[i]
      local size = sizeOf(item)
      if size > maxSize then
        buryOversize(item, size)
        cutShort = true
      elseif size > room then
        refuse(size)
        source.unread(chunk, i)
        break
      else
        room, n = room - size, n + 1
        items[n] = item
      end
    end
    if #chunk < wanted then break end
  end
  local copy = n > 0 and cmsgpack.pack(now, items)
  if copy then openLease(request.token .. 'f', copy, n, duration) end
  source.remove(n + #oversize)
  taken = taken + n
  return copy
end
