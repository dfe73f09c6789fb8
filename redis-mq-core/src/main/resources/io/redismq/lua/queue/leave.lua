-- Tidies up after a consumer that stops.
-- request: abandoned, ordered
--#include include/call
--#include $source
--#include include/reclaim

reclaimAbandoned()
source.leave()
