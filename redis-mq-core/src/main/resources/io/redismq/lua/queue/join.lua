-- Makes a reader's group if it is missing, and shows that the reader is alive.
-- result: now
--#include include/call
--#include $source
--#include include/lease

source.prepare()
return now
