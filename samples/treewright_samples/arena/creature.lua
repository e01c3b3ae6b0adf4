-- The owner that the arena's trees see as `self`, declared in interface.py. Python hands over sensor
-- values in batches; memory and the choice of a target live here, beside the scripts that read them.
local tick, data = ...
local world = {}
for at = 3, select("#", ...), 2 do
  local name, service = select(at, ...)
  world[name] = service
end

local SUCCESS, FAILURE, RUNNING = "success", "failure", "running"
local PACES = { walk = 0.55, run = 1 }
local SAME_GOAL, ARRIVED, BESIDE, EARSHOT, RETREAT, ROAM = 0.4, 0.25, 1.2, 10, 5, 7
-- Choosing a target, in tiles: what being out of sight costs an enemy, and what being the target saves it.
local UNSEEN_PENALTY, LOYALTY = 100, 1.5
local sqrt, huge = math.sqrt, math.huge

local Creature = {}
local CREATURE = {
  __index = Creature,
  __tostring = function(self) return self.name end,
}
-- A mind is what scripts cannot reach: the agent, the move under way, and so on.
local Mind = {}
Mind.__index = Mind
local minds, mind_of, named = {}, {}, {}
local clock = 0

local function own(self)
  return mind_of[self] or error("a creature's method is called with a colon, as in self:move_to(place)", 3)
end

local function finite(value)
  return type(value) == "number" and value > -huge and value < huge
end

-- For messages. A table's address would differ from run to run.
local function shown(value)
  local text = tostring(value)
  return text:match("^table: ") and "a table" or text:match("^function: ") and "a function" or text
end

-- Far beyond any map, and small enough that no sum or square of such numbers overflows.
local function bounded(value)
  return value > 1e9 and 1e9 or value < -1e9 and -1e9 or value
end

local function amount(value, default, what)
  if value == nil then return default end
  if finite(value) and value >= 0 then return bounded(value) end
  error(what .. " must be a finite number, 0 or more, not " .. shown(value), 3)
end

local function distance(self, x, y)
  local dx, dy = x - self.x, y - self.y
  return sqrt(dx * dx + dy * dy)
end

local function send(mind, name, details, delay)
  if mind.agent and mind.alive and not mind.suspended then mind.agent:send(name, details, delay) end
end

-- Memory

local function note(mind, who, x, y, time)
  local record = mind.record_of[who]
  if not record then
    record = { who = who, visible = false, age = 0 }
    mind.record_of[who] = record
    mind.records[#mind.records + 1] = record
  end
  record.x, record.y, record.time = x, y, time
  return record
end

local function aim(self, mind, target, how_far)
  local visible = target ~= nil and target.visible
  self.target, self.target_distance = target, how_far
  self.knows_enemy, self.sees_enemy, self.in_reach = target ~= nil, visible, visible and how_far <= mind.reach
end

local function fade(mind)
  local records, kept = mind.records, 0
  for at = 1, #records do
    local record = records[at]
    local who, visible = record.who, record.seen_at == clock
    if visible and not record.visible then
      send(mind, "spotted", { who = who })
      world.narrate(mind.index, "spots", mind_of[who].index)
    elseif record.visible and not visible and who.alive then
      send(mind, "lost", { who = who })
    end
    record.visible, record.age = visible, clock - record.time
    records[at] = nil
    if who.alive and (visible or record.age < mind.span) then
      kept = kept + 1
      records[kept] = record
    else
      mind.record_of[who] = nil
      send(mind, "forgot", { who = who })
      if who.alive then world.narrate(mind.index, "forgets", mind_of[who].index) end
    end
  end
end

local function choose_target(self, mind)
  local best, best_cost, best_distance = nil, huge, huge
  for _, record in ipairs(mind.records) do
    local how_far = distance(self, record.x, record.y)
    local cost = how_far + (record.visible and 0 or UNSEEN_PENALTY + record.age)
    if record == self.target then cost = cost - LOYALTY end
    if cost < best_cost then best, best_cost, best_distance = record, cost, how_far end
  end
  aim(self, mind, best, best_distance)
end

local function recall(self, mind)
  fade(mind)
  choose_target(self, mind)
end

function Creature:remember(memory)
  local mind = own(self)
  if type(memory) ~= "table" or not mind_of[memory.who] or not (finite(memory.x) and finite(memory.y)) then
    return
  end
  local known, time = mind.record_of[memory.who], finite(memory.time) and memory.time or clock
  if memory.who.team ~= self.team and not (known and known.time >= time) then
    note(mind, memory.who, bounded(memory.x), bounded(memory.y), time)
    choose_target(self, mind)
  end
end

function Creature:forget()
  local mind = own(self)
  mind.records, mind.record_of = {}, {}
  self.memory = mind.records
  aim(self, mind, nil, huge)
end

-- Places

local function spot(x, y)
  return x and { x = x, y = y }
end

local PLACES = {
  target = function(self) return self.target end,
  home = function(self) return self.home end,
  leader = function(self) return self.leader end,
  hurt_friend = function(self) return self.hurt_friend end,
  self = function(self) return self end,
  health_pack = function(_, mind) return spot(world.nearest_pack(mind.index)) end,
  random = function(self) return self:random_near(self, ROAM) end,
  near_target = function(self) return self:random_near(self.target, 4) end,
  away = function(self) return self:away_from(self.target or self) end,
  -- Arriving at a waypoint makes the next one current. With no route it strolls about its home.
  waypoint = function(self, mind) return mind.route[mind.leg] or self:random_near(self.home, 4) end,
}

function Creature:place(name)
  local mind = own(self)
  if type(name) ~= "string" then return name end
  if PLACES[name] then return PLACES[name](self, mind) end
  return named[name] or spot(world.region_centre(mind.index, name))
end

-- A place is a name, or a table with x and y: a point, a creature or a memory.
local function locate(self, place)
  if type(place) == "string" then place = self:place(place) end
  if place == nil then return nil, nil, "no such place" end
  if type(place) ~= "table" then return nil, nil, "not a place" end
  local x, y = place.x or place[1], place.y or place[2]
  if finite(x) and finite(y) then return bounded(x), bounded(y), place end
  return nil, nil, type(x) == "number" and type(y) == "number" and "not finite" or "not a place"
end

function Creature:distance_to(place)
  own(self)
  local x, y = locate(self, place)
  return x and distance(self, x, y) or huge
end

function Creature:away_from(place, how_far)
  local mind, x, y = own(self), locate(self, place)
  return x and spot(world.spot_away(mind.index, x, y, amount(how_far, RETREAT, "distance")))
end

function Creature:random_near(place, radius)
  own(self)
  local x, y = locate(self, place)
  return x and spot(world.spot_near(x, y, amount(radius, ROAM, "radius")))
end

-- Moving

local function end_move(self, mind, status)
  self.moving, mind.move_status, mind.move_ended = false, status, true
  if mind.place and mind.place == mind.route[mind.leg] then mind.leg = mind.leg % #mind.route + 1 end
end

-- Given a place, it stops only a move to there: a branch that ends must not stop the one taking over.
function Creature:stop_moving(wanted)
  local mind = own(self)
  if wanted ~= nil and wanted ~= mind.wanted then return end
  if mind.move_status == RUNNING then world.halt(mind.index) end
  self.moving, mind.move_status, mind.place = false, nil, nil
end

-- Names that would mean a new spot at every call: a move keeps the one it began with.
local DRAWN_ONCE = { random = true, near_target = true, away = true, waypoint = true, health_pack = true }

function Creature:move_to(wanted, pace, within)
  local mind = own(self)
  local share = PACES[pace or "run"] or error('pace must be "walk" or "run", not ' .. shown(pace), 2)
  local held = DRAWN_ONCE[wanted] and wanted == mind.wanted and mind.move_status and mind.place
  local x, y, place = locate(self, held or wanted)
  if not x then
    send(mind, "move_failed", { reason = place })
    if place ~= "no such place" then world.complain(mind.index, "cannot move: the target is " .. place) end
    return FAILURE
  end
  within = math.max(amount(within, (mind_of[place] or place.visible) and BESIDE or ARRIVED, "within"), 0.05)
  local status = mind.move_status
  mind.wanted = wanted
  if status and share == mind.share and within == mind.within then
    local dx, dy = x - mind.goal_x, y - mind.goal_y
    if dx * dx + dy * dy < SAME_GOAL * SAME_GOAL then return status end
  end
  mind.place, mind.share, mind.within = place, share, within
  mind.goal_x, mind.goal_y = x, y
  if (place.visible or within <= ARRIVED) and distance(self, x, y) <= within then
    if status == RUNNING then world.halt(mind.index) end
    end_move(self, mind, SUCCESS)
    send(mind, "arrived", { x = x, y = y })
  else
    self.moving, mind.move_status, mind.move_ended = true, RUNNING, false
    world.move(mind.index, x, y, share, within)
  end
  return mind.move_status
end

function Creature:face(place)
  local mind, x, y = own(self), locate(self, place)
  if x then world.face(mind.index, x, y) end
end

function Creature:turn(degrees)
  local mind = own(self)
  if not finite(degrees) then error("degrees must be a finite number, not " .. shown(degrees), 2) end
  world.turn(mind.index, degrees)
end

-- Skills

-- The skill's name, and the index of the creature it is aimed at (-1 for nobody).
local function skill_and_target(self, mind, args)
  local name, target = args, nil
  if type(args) == "table" then name, target = args.skill, args.target end
  name = shown(name or mind.attack)
  if target == nil or target == "auto" then
    local skill = data.skills[name]
    target = skill and skill.heals and (self.hurt_friend or self) or self.target
  end
  target = self:place(target)
  local other = mind_of[type(target) == "table" and target.who or target]
  return name, other and other.index or -1
end

-- By tenths of a second. Each text is made once, as a crowd asks at every tick.
local COOLING = setmetatable({}, { __index = function(texts, tenths)
  texts[tenths] = string.format("cooling down, %.1f s left", tenths / 10)
  return texts[tenths]
end })

function Creature:can_use(args)
  local mind = own(self)
  local obstacle = world.obstacle(mind.index, skill_and_target(self, mind, args))
  if obstacle == "" then return true end
  return false, type(obstacle) == "number" and COOLING[math.ceil(obstacle * 10)] or obstacle
end

function Creature:use_skill(args)
  local mind = own(self)
  local name, target = skill_and_target(self, mind, args)
  local reason = world.use_skill(mind.index, name, target)
  if reason == "" then return true end
  if not self.casting then self.skill_status = FAILURE end
  return false, reason
end

function Creature:cancel_skill()
  local mind = own(self)
  if self.casting then world.cancel_skill(mind.index) end
end

-- Talking

local function event_name(name)
  return type(name) == "string" and name or error("an event's name must be text, not " .. shown(name), 3)
end

function Creature:tell(who, name, details, delay)
  own(self)
  local other = mind_of[self:place(who)]
  if other then send(other, event_name(name), details, amount(delay, 0, "delay")) end
end

function Creature:tell_friends(name, details, delay, radius)
  local mind = own(self)
  local friends = { world.friends_near(mind.index, amount(radius, EARSHOT, "radius")) }
  -- The list ends with -1, so that it is never empty.
  for at = 1, #friends - 1 do
    send(minds[friends[at]], event_name(name), details, amount(delay, 0, "delay"))
  end
  return #friends - 1
end

function Creature:make_noise(radius)
  world.make_noise(own(self).index, amount(radius, EARSHOT, "radius"))
end

function Creature:say(text)
  world.say(own(self).index, shown(text))
end

-- What the world calls

local REQUESTS = {
  move = Creature.move_to,
  stop = Creature.stop_moving,
  face = Creature.face,
  skill = Creature.use_skill,
  say = Creature.say,
}

local function end_skill(status)
  return function(self, mind)
    self.casting, self.skill_status, mind.skill_ended = false, status, true
  end
end

-- What an event changes in the owner itself, before its tree sees it.
local EFFECTS = {
  arrived = function(self, mind) end_move(self, mind, SUCCESS) end,
  move_failed = function(self, mind) end_move(self, mind, FAILURE) end,
  skill_started = function(self, mind, details)
    self.skill, self.casting, self.skill_status, mind.skill_ended = details.skill, true, RUNNING, false
  end,
  skill_finished = end_skill(SUCCESS),
  skill_interrupted = end_skill(FAILURE),
  region_entered = function(self, _, details) self.region = details.region end,
  region_left = function(self) self.region = "" end,
  heard = function(_, mind, details)
    if details.who then note(mind, details.who, details.x, details.y, clock) end
  end,
  hurt = function(self, mind, details)
    local who = details.who
    if who and who.team ~= self.team then note(mind, who, who.x, who.y, clock) end
  end,
}

local BODY = { hp = true, mana = true, x = true, y = true }

-- The debugger's writes. The body is the world's, which would overwrite a plain one at the next thought.
function CREATURE.__treewright_set(self, key, value)
  local mind = mind_of[self]
  if not BODY[key] and key ~= "health" then
    if key == "home" or not data.fields[key] then return nil end
    return false, "the arena decides it. You can set hp, health, mana, x, y and home"
  end
  if not finite(value) then return false, "it must be a finite number, not " .. shown(value) end
  if key == "health" then key, value = "hp", value * mind.max_hp end
  local reason = world.set_body(mind.index, key, value)
  if reason ~= "" then return false, reason end
  self[key] = value
  self.health, self.home_distance = self.hp / mind.max_hp, distance(self, mind.home_x, mind.home_y)
  return true
end

local bridge = {}

function bridge.post(index, name, key1, value1, key2, value2, key3, value3)
  local mind, details = minds[index], key1 and { [key1] = value1 }
  if key2 then details[key2] = value2 end
  if key3 then details[key3] = value3 end
  if EFFECTS[name] then EFFECTS[name](mind.owner, mind, details) end
  send(mind, name, details)
end

function bridge.create(index, facts, crowd)
  local self = setmetatable({
    name = facts.name, kind = facts.kind, team = facts.team, alive = true,
    x = facts.home.x, y = facts.home.y, home = facts.home, home_distance = 0, region = "",
    hp = facts.max_hp, max_hp = facts.max_hp, health = 1, mana = facts.mana,
    friend_hurt = false, friends_near = 0, moving = false, casting = false, skill_status = SUCCESS,
  }, CREATURE)
  local mind = setmetatable({
    index = index, owner = self, alive = true, home_x = self.x, home_y = self.y, max_hp = facts.max_hp,
    route = facts.route, leg = 1, leader = facts.leader ~= "" and facts.leader,
    attack = facts.attack, reach = facts.reach, span = facts.memory,
  }, Mind)
  crowd:add(mind)
  minds[index], mind_of[self], named[facts.name] = mind, mind, self
  self:forget()
  return self
end

function bridge.set_route(index, route)
  local mind = minds[index]
  mind.route = route
  if mind.leg > #route then mind.leg = 1 end
end

function bridge.attach(index, agent)
  minds[index].agent = agent
end

function bridge.suspend(index, suspended)
  minds[index].suspended = suspended
  Creature.stop_moving(minds[index].owner)
end

function bridge.set_alive(index, alive)
  local mind = minds[index]
  mind.alive, mind.owner.alive, mind.leg = alive, alive, 1
  Creature.stop_moving(mind.owner)
  Creature.forget(mind.owner)
end

function bridge.memories(index)
  local sound = {}
  for _, record in ipairs(minds[index].records) do
    if type(record) == "table" and finite(record.x) and finite(record.y) and finite(record.age) then
      sound[#sound + 1] = record
    end
  end
  return sound
end

-- Rows of: who sees, whom, x, y.
function bridge.see(now, ...)
  clock = now
  local row = { ... }
  for at = 1, #row, 4 do
    note(minds[row[at]], minds[row[at + 1]].owner, row[at + 2], row[at + 3], now).seen_at = now
  end
end

local function serve(self, mind, request)
  local method = REQUESTS[request.name]
  if not method then
    local known = '"move", "stop", "face", "skill" and "say"'
    return world.complain(mind.index, 'made the request "' .. tostring(request.name) .. '"; the arena knows ' .. known)
  end
  local served, problem = pcall(method, self, request.data)
  if not served then world.complain(mind.index, "made a bad request: " .. tostring(problem)) end
end

-- A crowd ticks the mind and not its agent, so that each creature senses, thinks and acts before the next.
function Mind.tick(mind, dt)
  local self, row, at = mind.owner, mind.row, mind.row_at
  -- The dead are handed no senses.
  if not row then return end
  local friend = minds[row[at + 6]]
  mind.row = false
  self.x, self.y, self.hp, self.mana = row[at + 1], row[at + 2], row[at + 3], row[at + 4]
  self.health, self.home_distance = self.hp / mind.max_hp, distance(self, mind.home_x, mind.home_y)
  self.friends_near = math.floor(row[at + 5])
  self.friend_hurt, self.hurt_friend = friend ~= nil, friend and friend.owner
  if mind.leader then
    local leader = named[mind.leader]
    self.leader = leader.alive and leader or nil
  end
  -- Scripts can write to memories, and this is outside any tick: an error here would stop every creature.
  if mind.records[1] and not pcall(recall, self, mind) then
    Creature.forget(self)
    world.complain(mind.index, "loses its memory, which a script has damaged; add to it with self:remember")
  end
  local agent = mind.agent
  if agent and not mind.suspended then
    tick(agent, dt)
    local requests = agent:requests()
    for number = 1, #requests do serve(self, mind, requests[number]) end
  end
  -- How a move or a skill ended is kept for the one tick that follows.
  if mind.move_ended then mind.move_status, mind.move_ended = nil, false end
  if mind.skill_ended then self.skill, mind.skill_ended = nil, false end
end

-- Rows of: who, x, y, hp, mana, friends near, the nearest hurt friend.
function bridge.feel(now, ...)
  clock = now
  local row = { ... }
  for at = 1, #row, 7 do
    local mind = minds[row[at]]
    mind.row, mind.row_at = row, at
  end
end

return bridge
