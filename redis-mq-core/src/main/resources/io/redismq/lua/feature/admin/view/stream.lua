--#include feature/admin/view/tasks
--#include include/groups
-- A stream as request.group sees it. If that group is missing, request.expected says whether one is to come.
local MOST_COUNTED, MOST_BYTES, STEP = 5000, 4000000, 10

local group
for _, one in ipairs(expectType('stream') and readGroups() or {}) do
  if one.name == request.group then group = one end
end
local readUpTo = group and group['last-delivered-id'] or request.expected and '0-0'

local function entryAfter(id)
  return redis.call('XRANGE', KEYS.source, '(' .. id, '+', 'COUNT', 1)[1]
end

-- An id chosen by the producer may be no time at all.
local function timeOf(id)
  local millis = tonumber(id:match('%d+'))
  if millis > 1e12 and millis < 1e13 then return millis * 1000 end
end

local function countBetween(after, upTo)
  local count, bytes = 0, 0
  while count < MOST_COUNTED and bytes < MOST_BYTES do
    local chunk = redis.call('XRANGE', KEYS.source, '(' .. after, upTo, 'COUNT', STEP)
    count = count + #chunk
    if #chunk < STEP then return count, true end
    for _, entry in ipairs(chunk) do
      for _, part in ipairs(entry[2]) do bytes = bytes + #part end
    end
    after = chunk[STEP][1]
  end
  return count, false
end

-- Redis's own lag is missing on 6.2 and after a group was moved. Then whichever side is short gets counted.
local function countLag()
  local length = redis.call('XLEN', KEYS.source)
  if not redis.call('XRANGE', KEYS.source, '-', readUpTo, 'COUNT', 1)[1] then return length, true end
  if (group.lag or 0) > 0 then return math.min(group.lag, length), true end
  local unread, complete = countBetween(readUpTo, '+')
  if complete then return unread, true end
  local read, allRead = countBetween('0-0', readUpTo)
  return allRead and length - read or unread, allRead
end

function view.unread()
  local first = readUpTo and entryAfter(readUpTo)
  if not first then return 0, true end
  local lag, complete = countLag()
  return lag, complete, timeOf(first[1])
end

function view.pending() return group and group.pending or 0 end

function view.eachUnread(position, add)
  local entry = readUpTo and entryAfter(position and isBefore(readUpTo, position) and position or readUpTo)
  while entry and add(entry[1], cmsgpack.pack(entry[2]), timeOf(entry[1]), entry[1]) do
    entry = entryAfter(entry[1])
  end
end

function view.eachPending(position, add)
  if not group then return end
  local from = position and '(' .. position or '-'
  for _, row in ipairs(redis.call('XPENDING', KEYS.source, group.name, from, '+', request.limit + 1)) do
    local entry = redis.call('XRANGE', KEYS.source, row[1], row[1])[1]
    if not add(row[1], cmsgpack.pack(entry and entry[2] or {}), now - row[3] * 1000, row[1]) then return end
  end
end

function view.fieldsOf(body) return cmsgpack.unpack(body), '' end
