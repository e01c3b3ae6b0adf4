-- The tables that soccer trees know as `self`; interface.py describes them.
-- Fields are refreshed in one call a tick. Methods check their arguments and go on to Python.
local tick, python, DT, KICK_RANGE = ...
local type, sqrt, huge = type, math.sqrt, math.huge

local function class(describe)
  local methods = {}
  return methods, { __index = methods, __tostring = describe }
end

local function name_of(owner) return owner.name end
local Player, player_meta = class(name_of)
local Team, team_meta = class(name_of)
local _, ball_meta = class(function() return "the ball" end)

local ball = setmetatable({}, ball_meta)
local teams, players = {}, {}
-- Kept out of the owners, so that a script's mistake cannot break the world.
local slots, sides, bodies, agents = {}, {}, {}, {}

-- For messages. A table's address would differ from run to run.
local function shown(value)
  local text = value ~= value and "nan" or tostring(value)
  return text:match("^table: ") and "a table" or text:match("^function: ") and "a function" or text
end

local function refuse(wanted, value)
  error("expected " .. wanted .. ", but got " .. shown(value), 0)
end

local function number(value)
  if type(value) ~= "number" or not (value > -1e6 and value < 1e6) then refuse("a number", value) end
  return value
end

local function xy(point)
  if type(point) == "table" then
    local x, y = point.x, point.y
    if type(x) == "number" and type(y) == "number" and x * x + y * y < 1e12 then return x, y end
    refuse("a point with x and y", "x = " .. shown(x) .. ", y = " .. shown(y))
  end
  refuse("a point with x and y", point)
end

local function point_or_nil(x, y) return x and { x = x, y = y } end
local function point_or_reason(x, y)
  if y then return { x = x, y = y } end
  return nil, x
end
local function done(point, reason)
  if point then return true end
  return false, reason
end
local function body(self) return bodies[self] or refuse("a player before the colon", self) end
local function slot(player) return slots[player] or refuse("a player", player) end
local function side(self) return sides[self] or refuse("a team before the colon", self) end

function Player:seek(point) body(self).seek(xy(point)) end
function Player:arrive(point) return body(self).arrive(xy(point)) end
function Player:pursue() body(self).pursue() end
function Player:stand() body(self).stand() end
function Player:is_home() return body(self).is_home() end
function Player:facing_ball() return body(self).facing_ball() end
function Player:is_threatened(range) return body(self).is_threatened(number(range)) end
function Player:mark(opponent, distance) python.mark(slot(self), slot(opponent), number(distance)) end
function Player:heading() return point_or_nil(python.heading(slot(self))) end
function Player:take_control() python.take_control(slot(self)) end
function Player:catch() return python.catch(slot(self)) end

function Player:interpose(point, distance)
  local x, y = xy(point)
  body(self).interpose(x, y, number(distance))
end

local function kick(self, kind, point, power)
  return point_or_reason(python.kick(slot(self), kind, number(power), xy(point)))
end

function Player:kick(point, power) return done(kick(self, "kick", point, power)) end
function Player:shoot(point, power) return done(kick(self, "shot", point, power)) end
function Player:pass(point, power) return kick(self, "pass", point, power) end

function Player:find_shot(from, power)
  return point_or_reason(python.find_shot(slot(self), number(power), xy(from)))
end

function Player:is_safe_pass(from, power)
  return python.is_safe_pass(slot(self), number(power), xy(from))
end

function Player:find_pass(power, shortest)
  local mate, x, y = python.find_pass(slot(self), number(power), number(shortest))
  if x then return players[mate], { x = x, y = y } end
  -- The reason comes third, so that it is never taken for the point.
  return nil, nil, mate
end

function Team:ready() python.ready(side(self)) end

function Team:set_homes(regions)
  local wanted = "a list of five regions, each from 0 to 17"
  if type(regions) ~= "table" or #regions ~= 5 then refuse(wanted, regions) end
  for i = 1, 5 do
    local region = regions[i]
    if type(region) ~= "number" or region % 1 ~= 0 or region < 0 or region > 17 then refuse(wanted, region) end
  end
  python.set_homes(side(self), regions[1], regions[2], regions[3], regions[4], regions[5])
  for i = side(self) * 5 - 4, side(self) * 5 do players[i].home = point_or_nil(python.home(i)) end
end

function Team:score_spots(safe_pass, can_shoot, distance)
  -- Keeping a good distance matters only once somebody is on the way there.
  distance = self.supporter and number(distance) or 0
  self.support_spot = point_or_nil(
    python.score_spots(side(self), number(safe_pass), number(can_shoot), distance, xy(self.controller or ball))
  )
end

local function distance(_, a, b)
  local ax, ay = xy(a)
  local bx, by = xy(b)
  return sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by))
end

local function nearest(self, candidates, point, except)
  if type(candidates) ~= "table" then refuse("a list of players", candidates) end
  local best, least = nil, huge
  for _, candidate in ipairs(candidates) do
    local gap = distance(self, candidate, point)
    if gap < least and candidate ~= except then best, least = candidate, gap end
  end
  return best, least
end

local function tell(_, whom, message, data)
  local agent = agents[whom] or refuse("a player or a team to tell", whom)
  agent:send(message, data)
end

Player.distance, Player.nearest, Player.tell = distance, nearest, tell
Team.distance, Team.nearest, Team.tell = distance, nearest, tell

local world = {}

function world.add_team(name, direction, goal_x, goal_y, spot_x, spot_y)
  local team = setmetatable({
    name = name, ball = ball, direction = direction, support_spot = { x = spot_x, y = spot_y },
    goal = { x = goal_x, y = goal_y }, guard_point = { x = goal_x, y = goal_y },
    players = {}, field_players = {}, attackers = {}, defenders = {},
  }, team_meta)
  team.team = team
  teams[#teams + 1] = team
  sides[team] = #teams
  if #teams == 2 then teams[1].opponents, team.opponents = team, teams[1] end
  return team
end

function world.add_player(team, name, role, methods)
  local player = setmetatable(
    { name = name, role = role, team = team, opponents = team.opponents, ball = ball }, player_meta
  )
  players[#players + 1] = player
  slots[player], bodies[player] = #players, methods
  player.home = point_or_nil(python.home(#players))
  table.insert(team.players, player)
  if role == "keeper" then
    team.keeper = player
  else
    table.insert(team.field_players, player)
    table.insert(team[role .. "s"], player)
  end
  return player
end

function world.drive(owner, agent) agents[owner] = agent end

function world.announce(controller, holder, red_on, blue_on, red_goals, blue_goals)
  local red, blue = teams[1], teams[2]
  ball.holder = players[holder]
  red.controller = controller <= 5 and players[controller] or nil
  blue.controller = controller > 5 and players[controller] or nil
  red.in_control, blue.in_control = red.controller ~= nil, blue.controller ~= nil
  red.play_on, blue.play_on, red.goals, blue.goals = red_on, blue_on, red_goals, blue_goals
end

function world.goal(scorer)
  for _, team in ipairs(teams) do agents[team]:send("goal", teams[scorer]) end
end

-- The slot of the player whom a team's trees have given a job, such as "supporter".
function world.holder_of(team, job) return slots[teams[team][job] or false] end

function world.sense(ball_x, ball_y, guard_y, ...)
  local places = { ... }
  ball.x, ball.y = ball_x, ball_y
  for t = 1, 2 do
    local closest, least = nil, huge
    for i = t * 5 - 4, t * 5 do
      local player, x, y = players[i], places[2 * i - 1], places[2 * i]
      local gap = sqrt((x - ball_x) * (x - ball_x) + (y - ball_y) * (y - ball_y))
      player.x, player.y, player.ball_distance = x, y, gap
      player.can_kick, player.is_closest = gap < KICK_RANGE, false
      if gap < least and i % 5 ~= 1 then closest, least = player, gap end
    end
    closest.is_closest = true
    teams[t].closest = closest
    teams[t].guard_point = { x = t == 1 and python.left or python.right, y = guard_y }
  end
end

local function think(t)
  tick(agents[teams[t]], DT)
  for i = t * 5 - 4, t * 5 do tick(agents[players[i]], DT) end
end

function world.think(first, ...)
  world.sense(...)
  think(first)
  think(3 - first)
end

return world
