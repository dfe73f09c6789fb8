-- Queues a task for each tick and moves its series on, unless another instance has, or the series has changed.
-- request.ticks: { id, rule, due, task, next }
--#include include/call
--#include include/schedule
--#include feature/recurring/series

local function awaitsFirstRun(task)
  local record = task and redis.call('ZSCORE', KEYS.schedule, task) and redis.call('HGET', KEYS.entries, task)
  return record and readHead(record).started == 0
end

-- A full server refuses a script only at its first write.
redis.call('ZREM', KEYS.leases, '')
for _, tick in ipairs(request.ticks) do
  local series = readSeries(tick.id)
  if series and series.due == tick.due and series.rule == tick.rule then
    -- A tick that has not run yet stands for this one too.
    if not awaitsFirstRun(series.last) then
      park(tick.task, newRecord(now, tick.due, 0, '', series.body), tick.due)
      series.last = tick.task
    end
    series.due = tick.next
    writeSeries(tick.id, series)
  end
end
return 0
