-- Deletes one step of dead letters.
-- request: see feature/admin/letters
-- result: as feature/admin/redrive
--#include include/call
--#include feature/admin/letters

local ids = pickLetters()
removeLetters(ids)
return { upTo, left, #ids, 0, 0 }
