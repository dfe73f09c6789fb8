--#include include/type
-- A list as senders see it. A body is one element.
local sink = {}

function sink.prepare()
  expectType('list')
end

function sink.append(body)
  if request.right then redis.call('LPUSH', KEYS.source, body) else redis.call('RPUSH', KEYS.source, body) end
end

function sink.freeze(body) return body end

-- A delayed element is always an envelope, which may end in its due time.
function sink.thaw(frozen, due) return frozen .. cmsgpack.pack(due) end

-- Waiting, leased and retrying messages.
function sink.backlog()
  local count = redis.call('LLEN', KEYS.source) + redis.call('HLEN', KEYS.entries)
  local leases = redis.call('HGETALL', KEYS.marks)
  for i = 1, #leases, 2 do
    if leases[i]:sub(-1) == 'f' then count = count + select(2, leases[i + 1]:gsub('0', '')) end
  end
  return count
end

-- Drops up to `excess` waiting messages, never the newest. Returns how many.
function sink.dropOldest(excess)
  local count = math.min(excess, redis.call('LLEN', KEYS.source) - 1)
  if count <= 0 then return 0 end
  if request.right then redis.call('LTRIM', KEYS.source, 0, -count - 1) else redis.call('LTRIM', KEYS.source, count, -1) end
  return count
end

-- Returns whether there is more to do.
function sink.tidy() return false end
