-- The short way for the commonest stream sends: bare payloads, with nothing to check.
-- ARGV from 2: the payloads
-- result: their entry ids
--#include include/type
--#include include/created

local existed, ids = expectType('stream'), {}
for i = 2, #ARGV do
  ids[i - 1] = redis.call('XADD', KEYS.source, '*', 'mq:payload', ARGV[i])
end
if not existed then markCreated() end
return ids
