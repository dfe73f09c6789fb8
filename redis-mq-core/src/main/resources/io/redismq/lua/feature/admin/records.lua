--#include include/record

-- Returns a record's id, its lane key, and where its body starts.
local function readNames(record)
  return struct.unpack('>I4c0I4c0', record, struct.size(HEAD) + 1)
end

-- Returns a hash's record and its size. One over request.readable is not even copied into Lua.
local function readRecord(key, field)
  local size = redis.call('HSTRLEN', key, field)
  return size <= request.readable and redis.call('HGET', key, field), size
end

-- Returns a dead letter's cause and its stack trace.
local function readCause(id)
  return cmsgpack.unpack(redis.call('HGET', KEYS.causes, id) or cmsgpack.pack('', ''))
end
