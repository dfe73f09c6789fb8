-- Reads one dead letter.
-- request: id, readable
-- result: nothing, or when it died, its record (nil if too large), its cause and its stack trace
--#include include/call
--#include feature/admin/records

local diedAt = tonumber(redis.call('ZSCORE', KEYS.dead, request.id))
if not diedAt then return {} end
local record = readRecord(KEYS.letters, request.id)
return { diedAt, record, readCause(request.id) }
