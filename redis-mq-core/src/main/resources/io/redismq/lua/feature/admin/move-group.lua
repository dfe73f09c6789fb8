-- Sets the id after which a group goes on reading one partition.
-- request: group, id, check (only look)
-- result: 0 if it is moved or could be, 1 if there is no such group, 2 if the id lies in the future
--#include include/call
--#include include/schedule
--#include feature/admin/members

if not readMembers() then return 1 end
-- The group would skip whatever is sent until then.
if request.id ~= '$' and isBefore(string.format('%.0f-18446744073709551615', now / 1000), request.id)
  and not redis.call('XRANGE', KEYS.source, request.id, '+', 'COUNT', 1)[1] then
  return 2
end
if not request.check then
  redis.call('XGROUP', 'SETID', KEYS.source, request.group, request.id)
  ring()
end
return 0
