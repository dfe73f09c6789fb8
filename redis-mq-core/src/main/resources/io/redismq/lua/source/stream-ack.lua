-- Acknowledges entries and, with delete-on-ack, deletes those that every group has finished.

local function isFinishedBy(group, id)
  return not isBefore(group['last-delivered-id'], id)
    and (group.pending == 0 or #redis.call('XPENDING', KEYS.source, group.name, id, id, 1) == 0)
end

local function deleteFinished(entryIds)
  createMissingGroups(request.declared, '0')
  local finished = entryIds
  for _, group in ipairs(readGroups()) do
    if group.name ~= request.group then
      local candidates = finished
      finished = {}
      for _, id in ipairs(candidates) do
        if isFinishedBy(group, id) then finished[#finished + 1] = id end
      end
    end
  end
  if #finished > 0 then redis.call('XDEL', KEYS.source, unpack(finished)) end
end

function source.acknowledge(entryIds)
  if #entryIds == 0 or redis.call('TYPE', KEYS.source).ok ~= 'stream' then return end
  local acknowledged = redis.call('XACK', KEYS.source, request.group, unpack(entryIds))
  if request.deleteOnAck and acknowledged == #entryIds then deleteFinished(entryIds) end
end
