-- Reads previews from one section of one partition. Changes nothing.
-- request: section, position (strings from the last step), limit, readable, group, expected, right
-- result: whether there is more, the length of the position, the position, then the rows of feature/admin/page
--#include include/call
--#include $view
--#include include/schedule
--#include include/delayed
--#include feature/admin/records
--#include feature/admin/page
--#include feature/admin/walk
local MOST_LEASES = 4000

local function fresh(id, body, time)
  return { record = newRecord(0, 0, 0, id, body), size = #body, time = time }
end

local function addFresh(id, body, time, position)
  if page.hasRoom() then page.add(fresh(id, body, time), tostring(position)) end
  return page.more == 0
end

local function parked(field, score)
  local record, size = readRecord(KEYS.entries, field)
  local time = score and score >= 0 and (score < RETURNED and score * 16 or score) or nil
  return { field = field, record = record, size = size, time = time }
end

local function delayed(member, score) return fresh('', member:sub(DELAYED_PREFIX + 1), score) end

local function dead(id, score)
  local record, size = readRecord(KEYS.letters, id)
  local cause, stackTrace = readCause(id)
  return { field = id, record = record, size = size, time = score, cause = cause, stackTrace = stackTrace }
end

local sections = {}
function sections.unread() view.eachUnread(page.position[1], addFresh) end
function sections.pending() view.eachPending(page.position[1], addFresh) end
function sections.due() walk(KEYS.schedule, { due = true }, parked) end
function sections.later() walk(KEYS.schedule, { due = false }, parked) end
function sections.dueSends() walk(KEYS.delayed, { due = true, nameLength = DELAYED_PREFIX }, delayed) end
function sections.laterSends() walk(KEYS.delayed, { due = false, nameLength = DELAYED_PREFIX }, delayed) end
function sections.dead() walk(KEYS.dead, { backwards = true }, dead) end

-- Renewal reorders the leases, so they are read in the order of their tokens.
function sections.leased()
  local tokens = redis.call('ZRANGE', KEYS.leases, 0, MOST_LEASES - 1)
  table.sort(tokens)
  local lastToken, lastIndex = page.position[1] or '', tonumber(page.position[2]) or 0
  for _, token in ipairs(tokens) do
    local listed = token >= lastToken and not (view.pending() and token:sub(-1) == 'f')
    local marks = listed and redis.call('HGET', KEYS.marks, token) or ''
    local index = marks:find('0', token == lastToken and lastIndex + 1 or 1)
    local copy = index and page.hasRoom() and redis.call('HGET', KEYS.held, token)
    local takenAt, items, records = cmsgpack.unpack(copy or cmsgpack.pack(0, {}))
    while copy and index and page.hasRoom() do
      local row = records and { field = items[index], record = records[index], size = #(records[index] or '') }
        or fresh(token .. ':' .. index, items[index])
      row.time = takenAt
      page.add(row, token, tostring(index))
      index = marks:find('0', index + 1)
    end
    if page.more == 1 then return end
    page.bytes = page.bytes + #(copy or '')
  end
end

-- A scan's step cannot be cut short, so the position also says how much of it was read.
function sections.lanes()
  local cursor, skip = page.position[1] or '0', tonumber(page.position[2]) or 0
  repeat
    local following, links = unpack(redis.call('HSCAN', KEYS.links, cursor, 'COUNT', CHUNK))
    for i = skip + 1, #links / 2 do
      if not page.hasRoom() then return end
      page.add(parked(links[2 * i]), cursor, tostring(i))
    end
    cursor, skip = following, 0
  until cursor == '0'
end

sections[request.section]()
return { page.more, #page.position, page.position, page.rows }
