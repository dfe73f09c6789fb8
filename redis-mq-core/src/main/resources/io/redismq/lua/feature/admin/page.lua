--#include feature/admin/records
-- Gathers previews of messages, within request.limit and a budget of bytes read.
local PREVIEW, PREVIEW_OF_OPTIONS, STEP_BYTES = 65536, 8192, 2000000
local page = { rows = {}, bytes = 0, more = 0, position = request.position }

-- Ids, keys and headers have room of their own, so that a long payload cannot push them out.
local function clipFields(fields)
  local kept, room = {}, { [true] = PREVIEW_OF_OPTIONS, [false] = PREVIEW }
  for i = 1, #fields - 1, 2 do
    local name, value = tostring(fields[i]), tostring(fields[i + 1])
    local option = name:sub(1, 3) == 'mq:' and name ~= 'mq:payload'
    local left = room[option] - #name - 2
    if left > 0 then
      value = value:sub(1, left)
      kept[#kept + 1], kept[#kept + 2], room[option] = name, value, left - #value
    end
  end
  return cmsgpack.pack(kept)
end

local function clip(record)
  local _, _, bodyAt = readNames(record)
  if #record - bodyAt < PREVIEW then return record end
  local body = record:sub(bodyAt)
  local fields, prefix = view.fieldsOf(body)
  return record:sub(1, bodyAt - 1) .. (fields and prefix .. clipFields(fields) or body:sub(1, PREVIEW))
end

-- Call it on finding a message. If it is false, the next step goes on from there.
function page.hasRoom()
  if #page.rows >= request.limit or page.bytes > STEP_BYTES then page.more = 1 end
  return page.more == 0
end

-- row: record (false if too large to read), size, and where they apply field, time, cause and stackTrace
function page.add(row, ...)
  local record = row.record and clip(row.record)
  local cause, stackTrace = row.cause and row.cause:sub(1, PREVIEW), row.stackTrace and row.stackTrace:sub(1, PREVIEW)
  page.bytes = page.bytes + #(row.record or '') + #(row.cause or '') + #(row.stackTrace or '')
  page.rows[#page.rows + 1] = {
    row.field or false, record, row.size, record and #record == #row.record and 0 or 1, row.time or -1,
    cause or false, stackTrace or false,
  }
  page.position = { ... }
end
