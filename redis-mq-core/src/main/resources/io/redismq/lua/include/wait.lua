-- Microseconds until a time, rounded up, and never so many that the reply overflows.
local function waitUntil(time)
  return math.min(math.max(0, math.ceil(time - now)), 1e9)
end
