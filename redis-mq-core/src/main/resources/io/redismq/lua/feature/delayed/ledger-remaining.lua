-- request: id
-- result: microseconds until the key's TTL ends as far as the ledger knows, or -1 if it has no such key
--#include include/call

local expiry = tonumber(redis.call('ZSCORE', KEYS.expiries, request.id))
return expiry and math.min(math.max(0, expiry - now), 2 ^ 62) or -1
