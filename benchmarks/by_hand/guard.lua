-- The arena's guard, and a creature that does as little as it can, so that the tree's cost shows.
-- `n` sums up every call, so two minds that leave the same `n` have done the same things.
local Creature = {}
Creature.__index = Creature

function Creature:move_to(place)
  self.n = self.n + #place
  return self.arrived and "success" or "running"
end
function Creature:stop_moving(place) self.n = self.n + 100 * #place end
function Creature:can_use() return self.rested end
function Creature:use_skill(args)
  self.n, self.skill = self.n + 1000, args.skill
  return true
end
function Creature:cancel_skill() self.n, self.skill = self.n + 2000, false end
function Creature:forget() self.n = self.n + 3000 end
function Creature:turn() self.n = self.n + 4000 end

local function owner()
  return setmetatable({
    n = 0, hp = 100, home_distance = 0, in_reach = false, knows_enemy = false, arrived = false,
    rested = true, skill = false, skill_status = "running", doing = false, now = 0, ends = 0,
  }, Creature)
end

-- What the creature senses in each of 20 phases: mostly calm, then a chase, a fight and a flight.
local function sense(self, phase)
  self.arrived = phase % 4 == 3
  self.skill_status = phase % 2 == 1 and "success" or "running"
  self.knows_enemy, self.in_reach = phase >= 10 and phase < 17, phase >= 12 and phase < 15
  self.hp, self.home_distance = phase >= 15 and phase < 18 and 20 or 100, phase == 18 and 12 or 0
end

local SLASH, BANDAGE = { skill = "slash", target = "auto" }, { skill = "bandage", target = "auto" }
local MOVES = { away = true, home = true, target = true, waypoint = true }

local function interrupt(self)
  local doing = self.doing
  if MOVES[doing] then
    self:stop_moving(doing)
  elseif doing == SLASH or doing == BANDAGE then
    self:cancel_skill()
  end
  self.doing = false
end

local function move(self, place, pace)
  local result = self:move_to(place, pace)
  if self.doing ~= place then
    interrupt(self)
    self.doing = place
  end
  if result ~= "running" then
    self:stop_moving(place)
    self.doing = false
  end
  return result
end

local function use(self, skill)
  if self.doing ~= skill then
    interrupt(self)
    self.doing = skill
    self:use_skill(skill)
  end
  if self.skill_status ~= "running" then self.doing = false end
  return self.skill_status
end

local function tick(self, dt)
  local doing, now = self.doing, self.now + dt
  self.now = now
  if self.hp < 35 then
    if doing ~= BANDAGE and move(self, "away", "run") == "running" then return "running" end
    if self.skill == "bandage" or self:can_use(BANDAGE) then return use(self, BANDAGE) end
  end
  if doing == "home" or self.home_distance > 10 then
    if move(self, "home", "run") == "running" then return "running" end
    self:forget()
    return "success"
  end
  if self.in_reach and (self.skill == "slash" or self:can_use(SLASH)) then return use(self, SLASH) end
  if self.knows_enemy then return move(self, "target", "run") end
  if doing ~= "looking" then
    if move(self, "waypoint", "walk") == "running" then return "running" end
    self:turn(-90)
    self.doing, self.ends = "looking", now + 0.8
  end
  if now < self.ends then return "running" end
  self.doing = false
  return "success"
end

return { tick = tick, owner = owner, sense = sense }
