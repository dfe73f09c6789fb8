-- `series` has each recurring task, packed: its rule, body, next tick (due), the task of its latest tick (last),
-- and whether a configuration declares it. `ticks` scores it by when it must be looked at next.
-- A declared series that was removed stays as REMOVED, or running instances would restore it.
local REMOVED = ''

local function readSeries(id)
  local packed = redis.call('HGET', KEYS.series, id)
  return packed and packed ~= REMOVED and cmsgpack.unpack(packed), packed == REMOVED
end

local function writeSeries(id, series)
  redis.call('HSET', KEYS.series, id, cmsgpack.pack(series))
  redis.call('ZADD', KEYS.ticks, series.due, id)
end
