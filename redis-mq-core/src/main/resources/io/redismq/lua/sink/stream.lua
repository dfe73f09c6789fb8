--#include include/groups
-- A stream as senders see it. A body is { field, value, ... }.
local sink = {}
local exists

function sink.prepare()
  exists = expectType('stream')
end

function sink.append(body)
  local id = redis.call('XADD', KEYS.source, '*', unpack(body))
  if not exists then
    exists = true
    markCreated()
  end
  return id
end

sink.freeze = cmsgpack.pack

function sink.thaw(frozen, due)
  local body = cmsgpack.unpack(frozen)
  body[#body + 1], body[#body + 2] = 'mq:due', string.format('%.0f', due)
  return body
end

-- Entries that some group has not acknowledged; an upper bound if that is `enough` or less.
function sink.backlog(enough)
  local length = redis.call('XLEN', KEYS.source)
  if length == 0 or length <= enough then return length end
  local groups = readGroups()
  return #groups == 0 and length or countUnfinished(groups, request.capacity)
end

-- Drops `excess` of the `backlog` unfinished entries, never the newest, and the finished ones before them.
function sink.dropOldest(excess, backlog)
  local count = math.min(excess, backlog - 1)
  if count <= 0 then return 0 end
  redis.call('XTRIM', KEYS.source, 'MAXLEN', backlog - count)
  for _, group in ipairs(readGroups()) do correctLag(group) end
  return count
end
