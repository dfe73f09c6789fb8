--#include source/none
--#include include/groups
--#include source/stream-ack
--#include source/stream-consumers
-- One consumer group of a stream. An item is { id, { field, value, ... } }.

function source.prepare()
  local exists = expectType('stream')
  source.touch({})
  if request.sweep or not exists then
    createMissingGroups({ request.group }, request.start)
    createMissingGroups(request.declared, '0')
  end
end

-- Pending entries cost Redis more than all the rest, and the lease has its own copy. So of a large fetch only
-- the first request.mostPending become pending, and the last of those stays so until the lease ends, against trimming.
function source.read(skip, count)
  local function read()
    if skip < request.mostPending then
      return redis.pcall('XREADGROUP', 'GROUP', request.group, request.consumer, 'COUNT', count, 'STREAMS', KEYS.source, '>')
    end
    return redis.pcall('XREADGROUP', 'GROUP', request.group, request.consumer, 'COUNT', count, 'NOACK', 'STREAMS', KEYS.source, '>')
  end
  local reply = read()
  if reply and reply.err and reply.err:find('NOGROUP') then
    createGroup(request.group, request.start)
    createMissingGroups(request.declared, '0')
    reply = read()
  end
  if reply and reply.err then error(reply.err, 0) end
  return reply and reply[1][2] or {}
end

function source.size(item)
  local fields, size = item[2], 0
  for i = 1, #fields do size = size + #fields[i] end
  return size
end

function source.open(item)
  return item[1], cmsgpack.pack(item[2])
end

local function idBefore(id)
  local function minusOne(digits)
    return (digits:gsub('([1-9])(0*)$', function(digit, zeros) return (digit - 1) .. string.rep('9', #zeros) end))
  end
  local ms, sequence = id:match('(%d+)-(%d+)')
  return sequence == '0' and minusOne(ms) .. '-18446744073709551615' or ms .. '-' .. minusOne(sequence)
end

function source.unread(chunk, from)
  -- Without the count of entries read, Redis would no longer know the group's lag.
  local count = {}
  for _, group in ipairs(readGroups()) do
    local read = group.name == request.group and group['entries-read']
    if read then count = { 'ENTRIESREAD', math.max(read - (#chunk - from + 1), 0) } end
  end
  redis.call('XGROUP', 'SETID', KEYS.source, request.group, idBefore(chunk[from][1]), unpack(count))
  for i = from, #chunk do redis.call('XACK', KEYS.source, request.group, chunk[i][1]) end
end
