-- Reads one dead letter.
-- request: id, readable
-- result: nothing, or when it died, its record (nil if too large), its cause and its stack trace
--#include include/call
--#include admin/names

local diedAt = tonumber(redis.call('ZSCORE', KEYS.dead, request.id))
if not diedAt then return {} end
local record = readRecord(KEYS.letters, request.id)
return { diedAt, record, cmsgpack.unpack(redis.call('HGET', KEYS.causes, request.id) or cmsgpack.pack('', '')) }
