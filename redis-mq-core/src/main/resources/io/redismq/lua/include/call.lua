-- What every script starts from: its named arguments, and Redis's clock in microseconds.
local request = cmsgpack.unpack(ARGV[1])
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]

-- The most values that one command brings into Lua before their size is known.
local CHUNK = 100
