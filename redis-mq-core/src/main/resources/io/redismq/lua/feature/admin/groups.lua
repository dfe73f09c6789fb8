-- result: the names of a stream's groups
--#include include/call
--#include include/groups

local names = {}
for i, group in ipairs(expectType('stream') and readGroups() or {}) do names[i] = group.name end
return names
