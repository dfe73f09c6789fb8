--#include source/none
--#include include/type
-- A list, read from the end that request.right names.

function source.prepare()
  expectType('list')
end

function source.read(skip, count)
  if not request.right then return redis.call('LRANGE', KEYS.source, skip, skip + count - 1) end
  local items = redis.call('LRANGE', KEYS.source, -skip - count, -skip - 1)
  for i = 1, #items / 2 do
    items[i], items[#items + 1 - i] = items[#items + 1 - i], items[i]
  end
  return items
end

function source.remove(count)
  if count == 0 then return end
  if request.right then
    redis.call('LTRIM', KEYS.source, 0, -count - 1)
  else
    redis.call('LTRIM', KEYS.source, count, -1)
  end
end

-- Returns an item to the head. False if the key is no longer a list.
function source.pushBack(item)
  if request.right then return type(redis.pcall('RPUSH', KEYS.source, item)) == 'number' end
  return type(redis.pcall('LPUSH', KEYS.source, item)) == 'number'
end
