-- request: group
-- result: for each of up to 1000 consumers its name, pending entries, idle milliseconds, and whether it is alive
--#include include/call
--#include feature/admin/members

local members = readMembers() or {}
return { unpack(members, 1, math.min(#members, 1000)) }
