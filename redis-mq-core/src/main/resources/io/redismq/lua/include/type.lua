-- Scripts do not roll back, so the type is checked before anything moves. Returns whether the key exists.
local function expectType(expected)
  local actual = redis.call('TYPE', KEYS.source).ok
  if actual ~= expected and actual ~= 'none' then
    error({ err = 'WRONGTYPE the key holds a ' .. actual .. ', not a ' .. expected .. '; it was left untouched' })
  end
  return actual == expected
end
