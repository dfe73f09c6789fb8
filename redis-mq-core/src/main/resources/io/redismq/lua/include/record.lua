-- A record is a message outside its list or stream: a head, then its id, its key and its body.
-- The head: format version, started (0 or 1), born, due, failures, crashes.
local HEAD = '>BBddI4I4'

local function newRecord(born, due, crashes, id, body)
  return struct.pack(HEAD .. 'I4c0I4', 1, 0, born, due, 0, crashes, #id, id, 0) .. body
end

local function readHead(record)
  local _, started, born, due, failures, crashes, rest = struct.unpack(HEAD, record)
  return { started = started, born = born, due = due, failures = failures, crashes = crashes, rest = rest }
end

local function withHead(record, head)
  return struct.pack(HEAD, 1, head.started, head.born, head.due, head.failures, head.crashes) .. record:sub(head.rest)
end

-- The birth time tells a task from a later one with the same id.
local function generation(record)
  return record:sub(3, 10)
end
