-- request: id
-- result: the time, then the series' next tick if there is such a series
--#include include/call
--#include feature/recurring/series

local series = readSeries(request.id)
return { now, series and series.due or nil }
