-- Scripts do not roll back, so the type is checked before anything moves. Returns whether the key exists.
local function expectType(expected)
  local actual = redis.call('TYPE', KEYS.source).ok
  if actual ~= expected and actual ~= 'none' then
    local text = "WRONGTYPE the key '%s' holds a %s, not a %s; it was left untouched"
    -- Redis 6.2 can report only a string as an error.
    error(text:format(KEYS.source, actual, expected), 0)
  end
  return actual == expected
end
