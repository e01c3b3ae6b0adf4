-- Three guards chase the mouse pointer, and a click makes a noise. In this folder:
--
--   treewright export guard.bt.json -o guard.lua --debug
--   treewright probe
--   love .              (or `love . PORT`)
--   treewright .        (and attach to the game)
local Guard = require("guard")

local player, guards, probe = { x = -1000, y = -1000 }, {}, nil

local Creature = {}
Creature.__index = Creature

function Creature:distance(place)
  return math.sqrt((place.x - self.x) ^ 2 + (place.y - self.y) ^ 2)
end

-- True once it has arrived.
function Creature:walk(place, step)
  local distance = self:distance(place)
  if distance <= step then return true end
  self.x, self.y = self.x + (place.x - self.x) * step / distance, self.y + (place.y - self.y) * step / distance
  return false
end

function love.load(arguments)
  local problem
  probe, problem = require("treewright_probe").listen({ name = "Guards", port = tonumber(arguments[1]) })
  print(probe and "listening on port " .. probe.port or problem)
  io.stdout:flush()
  for i = 1, 3 do
    local home = { x = 180 * i, y = 240 }
    local guard = setmetatable({ x = home.x, y = home.y, home = home, player = player, words = "" }, Creature)
    guard.agent = Guard.new(guard, { seed = i })
    guards[i] = guard
    if probe then probe:add(guard.agent, "Guard " .. i) end
  end
end

function love.mousemoved(x, y) player.x, player.y = x, y end

function love.mousepressed(x, y)
  for _, guard in ipairs(guards) do guard.agent:send("noise", { x = x, y = y }) end
end

function love.update(dt)
  if probe then probe:poll() end
  for _, guard in ipairs(guards) do
    -- An edit may bring a script that raises. The editor shows the error, and the game goes on.
    local ok, problem = pcall(guard.agent.tick, guard.agent, dt)
    if not ok then guard.words = problem end
    for _, request in ipairs(guard.agent:requests()) do
      if request.name == "say" then guard.words = tostring(request.data) end
    end
  end
end

function love.draw()
  local g = love.graphics
  g.clear(0.11, 0.12, 0.14)
  for _, guard in ipairs(guards) do
    g.setColor(0.39, 0.70, 0.96, 0.12)
    g.circle("fill", guard.x, guard.y, guard.agent.bb.sight or 0)
    g.setColor(0.39, 0.70, 0.96)
    g.circle("fill", guard.x, guard.y, 12)
    g.setColor(0.91, 0.92, 0.93)
    g.printf(guard.words, guard.x - 100, guard.y - 34, 200, "center")
  end
  g.setColor(1, 0.58, 0.39)
  g.circle("fill", player.x, player.y, 8)
  g.setColor(0.64, 0.67, 0.73)
  g.print("Move the pointer near a guard, or click to make a noise.", 12, 12)
  if probe and probe:paused() then g.print("The editor has frozen a guard.", 12, 32) end
end

function love.quit()
  if probe then probe:close() end
end
