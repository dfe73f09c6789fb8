-- Moves an ordered queue's unsorted messages into their lanes. Whoever sorts them first wins.
-- request: token, keys (empty for none), entryIds; ARGV from 2: field, record, ...
--#include include/call
--#include $source
--#include include/lease
--#include include/lanes

if redis.call('HGET', KEYS.held, 'unsorted') ~= request.token then return end
if redis.call('HEXISTS', KEYS.marks, request.token) == 1 then
  local fields = {}
  for i = 1, #request.keys do fields[i] = ARGV[2 * i] end
  redis.call('HSET', KEYS.entries, unpack(ARGV, 2))
  joinLanes(fields, request.keys)
  source.acknowledge(request.entryIds)
  closeLease(request.token)
end
redis.call('HDEL', KEYS.held, 'unsorted')
