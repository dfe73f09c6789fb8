-- Moves an ordered queue's unsorted messages into their lanes. Whoever sorts them first wins.
-- request: token, entries (field, record, ...), keys (empty for none), entryIds
--#include include/call
--#include $source
--#include include/lease
--#include include/lanes

if redis.call('HGET', KEYS.held, 'unsorted') ~= request.token then return end
if redis.call('HEXISTS', KEYS.marks, request.token) == 1 then
  local entries, fields = request.entries, {}
  for i = 1, #request.keys do fields[i] = entries[2 * i - 1] end
  redis.call('HSET', KEYS.entries, unpack(entries))
  joinLanes(fields, request.keys)
  source.acknowledge(request.entryIds)
  closeLease(request.token)
end
redis.call('HDEL', KEYS.held, 'unsorted')
