--#include include/type
--#include include/created
-- What every stream script needs to know of groups and entry ids.

local function named(flat)
  local map = {}
  for i = 1, #flat, 2 do map[flat[i]] = flat[i + 1] end
  return map
end

local function readGroups()
  local groups = redis.call('XINFO', 'GROUPS', KEYS.source)
  for i, group in ipairs(groups) do groups[i] = named(group) end
  return groups
end

-- Each half of an id has 64 bits, more than a Lua number holds, so they are compared as digits.
local function isBefore(a, b)
  local function padded(digits) return string.rep('0', 20 - #digits) .. digits end
  return (a:gsub('%d+', padded)) < (b:gsub('%d+', padded))
end

local function createGroup(name, start)
  if not expectType('stream') then markCreated() end
  local reply = redis.pcall('XGROUP', 'CREATE', KEYS.source, name, start, 'MKSTREAM')
  if reply.err and not reply.err:find('BUSYGROUP') then error(reply.err, 0) end
end

local function createMissingGroups(names, start)
  if #names == 0 then return end
  local present = {}
  for _, group in ipairs(expectType('stream') and readGroups() or {}) do present[group.name] = true end
  for _, name in ipairs(names) do
    if not present[name] then createGroup(name, start) end
  end
end

-- Some servers go on counting entries that were trimmed unread as a group's lag, for ever. The truth is plain
-- while the group has read all of the stream or none of it, so that is when the count is put right.
local function correctLag(group)
  if not (group.lag and group['entries-read']) or group.lag == 0 then return end
  local last, unread = group['last-delivered-id'], group.lag
  if #redis.call('XRANGE', KEYS.source, '(' .. last, '+', 'COUNT', '1') == 0 then
    unread = 0
  elseif #redis.call('XRANGE', KEYS.source, '-', last, 'COUNT', '1') == 0 then
    unread = redis.call('XLEN', KEYS.source)
  end
  if unread < group.lag then
    redis.call('XGROUP', 'SETID', KEYS.source, group.name, last, 'ENTRIESREAD', group['entries-read'] + group.lag - unread)
    group.lag = unread
  end
end

-- Redis 6.2 never knows a group's lag, and later versions sometimes do not; then it is counted, up to `most`.
local function countUnread(group, most)
  correctLag(group)
  if group.lag then return group.lag end
  local count, after = 0, group['last-delivered-id']
  while count < most do
    local chunk = redis.call('XRANGE', KEYS.source, '(' .. after, '+', 'COUNT', CHUNK)
    count = count + #chunk
    if #chunk < CHUNK then break end
    after = chunk[CHUNK][1]
  end
  return count
end

-- How many entries the slowest group has not acknowledged.
local function countUnfinished(groups, most)
  local unfinished = 0
  for _, group in ipairs(groups) do
    unfinished = math.max(unfinished, group.pending + countUnread(group, most))
  end
  return math.min(unfinished, redis.call('XLEN', KEYS.source))
end
