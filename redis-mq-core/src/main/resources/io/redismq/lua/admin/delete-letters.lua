-- Deletes one step of dead letters.
-- request: see admin/letters
-- result: as admin/redrive
--#include include/call
--#include admin/letters

local ids = pickLetters()
removeLetters(ids)
return { upTo, left, #ids, 0, 0 }
