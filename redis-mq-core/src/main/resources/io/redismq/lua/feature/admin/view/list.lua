--#include feature/admin/view/tasks
--#include include/type
-- A list, read from the end that request.right names.

local function elementAt(offset)
  local index = request.right and -offset - 1 or offset
  return redis.call('LRANGE', KEYS.source, index, index)[1]
end

-- Only an envelope has a time.
local function readySince(element)
  local fields, _, due = view.fieldsOf(element)
  if due or not fields then return due end
  for i = 1, #fields, 2 do
    if fields[i] == 'mq:sent' then return tonumber(fields[i + 1]) end
  end
end

function view.unread()
  if not expectType('list') then return 0, true end
  return redis.call('LLEN', KEYS.source), true, readySince(elementAt(0))
end

function view.eachUnread(position, add)
  expectType('list')
  local offset = tonumber(position) or 0
  local element = elementAt(offset)
  while element and add('', element, readySince(element), offset + 1) do
    offset = offset + 1
    element = elementAt(offset)
  end
end
