-- How the list or stream behind a queue is inspected. Task queues have neither; the others replace what they need.
local view = {}

-- Returns how many items are unread, whether that count is complete, and since when the next one has waited.
function view.unread() return 0, true end

-- Returns how many fresh items are in flight, if the leases do not tell.
function view.pending() end

-- Each calls `add(id, body, time, position)` for the items after `position`, until it returns false.
function view.eachUnread(position, add) end
function view.eachPending(position, add) end

-- Returns a body's fields and what precedes them, or nothing if it is a bare payload.
function view.fieldsOf(body)
  if body:sub(1, 10) ~= '\255redis-mq\1' then return end
  local read, fields, due = pcall(cmsgpack.unpack, body:sub(11))
  if read and type(fields) == 'table' then return fields, body:sub(1, 10), tonumber(due) end
end
