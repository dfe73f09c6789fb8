-- The list or stream behind a queue. Task queues have neither; the others replace what they need.
local source = {}

-- Runs before each fetch.
function source.prepare() end

-- Runs about once a second, when no lease is overdue. Returns how many entries it found lost.
function source.sweep(buryOversize) return 0 end

-- Returns up to `count` items that follow the first `skip`.
function source.read(skip, count) return {} end

function source.size(item) return #item end

-- Returns an item's own id, if it has one, and its body.
function source.open(item) return '', item end

-- Undoes the read of chunk[from] and what follows it.
function source.unread(chunk, from) end

-- Completes the read of `count` items, which are now safe elsewhere.
function source.remove(count) end

function source.acknowledge(entryIds) end

-- Shows that this consumer is alive and at work on these entries.
function source.touch(entryIds) end

-- Runs when the consumer stops.
function source.leave() end
