---@alias Status "success"|"failure"|"running"
---@alias Place "home"|"player"|"noise"
---@alias PotionSize "small"|"large"

--- A round monster. A tree's `self` is one of these.
---@class Creature
---@field x number
---@field y number
---@field hp number Hit points, up to 100.
---@field potions integer How many it has left.
---@field words string What it is saying.
local Creature = {}
Creature.__index = Creature

local HEALING = { small = 20, large = 50 }

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

-- It starts wounded, so that a potion has something to do.
function Creature.new(x, y, player)
  local places = { home = { x = x, y = y }, player = player }
  return setmetatable({ x = x, y = y, hp = 40, potions = 2, words = "", _places = places }, Creature)
end

--- Whether it has lost half of its hit points.
---@return boolean
function Creature:is_hurt()
  return self.hp <= 50
end

--- Whether a place is within this many pixels.
---@param place Place
---@param pixels number
---@return boolean
function Creature:is_near(place, pixels)
  local spot = self._places[place]
  return spot ~= nil and distance(self, spot) < pixels
end

--- Drinks a potion.
---@param size PotionSize
---@return boolean drunk
---@return string? why_not
function Creature:use_potion(size)
  if self.potions == 0 then return false, "no potions left" end
  self.potions, self.hp = self.potions - 1, math.min(100, self.hp + HEALING[size])
  self:say("Glug.")
  return true
end

--- Shows a few words over its head.
---@param text string
function Creature:say(text)
  self.words = text
end

--- Walks until it is there.
---@param place Place
---@param speed? number Pixels a second; 90 if left out.
---@return Status
---@return string? why_not
function Creature:walk_to(place, speed)
  local spot = self._places[place]
  if not spot then return "failure", "nothing was heard" end
  return self:_head_for(spot, speed or 90)
end

--- Walks to a spot near home.
---@param east number Pixels from home.
---@param south number
---@return Status
function Creature:stroll(east, south)
  local home = self._places.home
  return self:_head_for({ x = home.x + east, y = home.y + south }, 50)
end

function Creature:_head_for(spot, speed)
  if distance(self, spot) < 1 then return "success" end
  self._goal, self._speed = spot, speed
  return "running"
end

function Creature:_hear(spot)
  self._places.noise = spot
  if distance(self, spot) < 20 then self.hp = math.max(0, self.hp - 30) end
end

-- It moves only in a frame in which its tree asked it to.
function Creature:_move(dt)
  local goal = self._goal
  if not goal then return end
  local share = math.min(1, self._speed * dt / distance(self, goal))
  self.x, self.y, self._goal = self.x + (goal.x - self.x) * share, self.y + (goal.y - self.y) * share, nil
end

return Creature
