-- What knows no tree. It runs once for a file, while the other parts run once for each of its trees.
-- Lua 5.1 lets those use 60 of the names here and above.
local BLANK_SLOTS = {}
for slot = 1, 200 do BLANK_SLOTS[slot] = false end

local stopped_in_tick = 0
local function count_stops(change)
  stopped_in_tick = stopped_in_tick + change
  _stopping = stopped_in_tick > 0
end
