-- Deletes a group from one partition, unless it has a live consumer.
-- request: group, check (only look)
-- result: 0 if there is no such group, 1 if it is deleted or could be, or the name of a live consumer
--#include include/call
--#include feature/admin/members

local members = readMembers()
if not members then return 0 end
for _, member in ipairs(members) do
  if member[4] == 1 then return member[1] end
end
if request.check then return 1 end

--#include queue/drop-group
return 1
