-- Walks a sorted set from a position that stays valid while members come and go.

-- Lua's own comparison follows the server's locale, and Redis's order does not.
local function compareBytes(a, b)
  for i = 1, math.min(#a, #b) do
    if a:byte(i) ~= b:byte(i) then return a:byte(i) - b:byte(i) end
  end
  return #a - #b
end

-- The rank of the first member past a position, found by halving among those that share its score.
local function rankPast(key, score, name, range)
  local low, high = redis.call('ZCOUNT', key, '-inf', '(' .. score), redis.call('ZCOUNT', key, '-inf', score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    local order = compareBytes(redis.call('ZRANGE', key, middle, middle)[1]:sub(1, range.nameLength or -1), name)
    if order < 0 or order == 0 and not range.backwards then low = middle + 1 else high = middle end
  end
  return range.backwards and low - 1 or low
end

-- Adds `rowOf(member, score)` to the page for each member in the range.
-- range: due (true: up to now, false: after it, absent: all), backwards, nameLength (of what identifies a member)
local function walk(key, range, rowOf)
  local due = range.due ~= nil and redis.call('ZCOUNT', key, '-inf', now)
  local first = range.due == false and due or 0
  local last = (range.due and due or redis.call('ZCARD', key)) - 1
  if page.position[1] then
    local rank = rankPast(key, page.position[1], page.position[2], range)
    if range.backwards then last = math.min(last, rank) else first = math.max(first, rank) end
  end
  for i = 0, last - first do
    if not page.hasRoom() then return end
    local rank = range.backwards and last - i or first + i
    local member, score = unpack(redis.call('ZRANGE', key, rank, rank, 'WITHSCORES'))
    page.add(rowOf(member, tonumber(score)), score, member:sub(1, range.nameLength or -1))
  end
end
