-- Stores a series. Its next tick moves only if its rule has changed.
-- request: id, rule, body, due, declared, ifLost (leave alone what is stored or was removed)
--#include include/call
--#include feature/recurring/series

local old, removed = readSeries(request.id)
if request.ifLost and (removed or old) then
  if old then redis.call('ZADD', KEYS.ticks, 'NX', old.due, request.id) end
  return 0
end
old = old or { declared = removed }
writeSeries(request.id, {
  rule = request.rule,
  body = request.body,
  due = old.rule == request.rule and old.due or request.due,
  last = old.last,
  declared = request.declared or old.declared,
})
return 1
