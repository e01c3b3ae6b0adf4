-- Which skill the hunter likes, for lib/fuzzy.lua: each output is a skill, scored from 0 to 100.
local DESIRE = { poor = { 0, 0, 25, 50 }, fair = { 25, 50, 75 }, good = { 50, 75, 100, 100 } }

return {
  inputs = {
    distance = { close = { 0, 0, 1.3, 2.5 }, medium = { 1.3, 3.5, 5.5 }, far = { 3.5, 5.5, 8, 8 } },
    mana = { low = { 0, 0, 30, 60 }, plenty = { 30, 60, 100, 100 } },
  },
  outputs = { slash = DESIRE, arrow = DESIRE, fireball = DESIRE },
  rules = {
    "if distance is close then slash is good",
    "if distance is not close then slash is poor",
    "if distance is close then arrow is poor",
    "if distance is not close and mana is plenty then arrow is fair",
    "if distance is not close and mana is low then arrow is good",
    "if distance is very close or mana is low then fireball is poor",
    "if distance is medium and mana is plenty then fireball is good",
    "if distance is far and mana is plenty then fireball is good",
  },
}
