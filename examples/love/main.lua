-- Monsters that mind the mouse pointer. A click makes a noise, and hurts one that it hits. In this folder:
--
--   treewright export guard.bt.json -o guard.lua --debug
--   treewright probe
--   love .              (or `love . PORT`)
--   treewright .        (and attach to the game)
--
-- Each tree here that has an export beside it drives three monsters.
local Creature = require("creature")

local player, monsters, probe = { x = -1000, y = -1000 }, {}, nil

local function spawn(name, y)
  local Tree = require(name)
  for i = 1, 3 do
    local monster = Creature.new(180 * i, y, player)
    monster.name = name:gsub("^%l", string.upper) .. " " .. i
    monster.agent = Tree.new(monster, { seed = #monsters + 1 })
    monsters[#monsters + 1] = monster
    if probe then probe:add(monster.agent, monster.name) end
  end
end

function love.load(arguments)
  local problem
  probe, problem = require("treewright_probe").listen({ name = "Guards", port = tonumber(arguments[1]) })
  print(probe and "listening on port " .. probe.port or problem)
  io.stdout:flush()
  local names = {}
  for _, file in ipairs(love.filesystem.getDirectoryItems("")) do
    local name = file:match("^(.+)%.bt%.json$")
    if name and love.filesystem.getInfo(name .. ".lua") then names[#names + 1] = name end
  end
  for row, name in ipairs(names) do spawn(name, 480 * row / (#names + 1)) end
end

function love.mousemoved(x, y) player.x, player.y = x, y end

function love.mousepressed(x, y)
  for _, monster in ipairs(monsters) do
    monster:_hear({ x = x, y = y })
    monster.agent:send("noise")
  end
end

function love.update(dt)
  if probe then probe:poll() end
  for _, monster in ipairs(monsters) do
    -- An edit may bring a script that raises. The editor shows the error, and the game goes on.
    local ok, problem = pcall(monster.agent.tick, monster.agent, dt)
    if not ok then monster.words = problem end
    monster:_move(dt)
  end
end

function love.draw()
  local g = love.graphics
  g.clear(0.11, 0.12, 0.14)
  for _, monster in ipairs(monsters) do
    g.setColor(0.39, 0.70, 0.96, 0.12)
    g.circle("fill", monster.x, monster.y, monster.agent.bb.sight or 0)
    g.setColor(0.39, 0.70, 0.96)
    g.circle("fill", monster.x, monster.y, 12)
    g.setColor(0.91, 0.92, 0.93)
    g.printf(monster.words, monster.x - 100, monster.y - 34, 200, "center")
    g.printf(monster.name .. ", " .. monster.hp .. " hp", monster.x - 100, monster.y + 18, 200, "center")
  end
  g.setColor(1, 0.58, 0.39)
  g.circle("fill", player.x, player.y, 8)
  g.setColor(0.64, 0.67, 0.73)
  g.print("Move the pointer near a guard, or click to make a noise.", 12, 12)
  if probe and probe:paused() then g.print("The editor has frozen a monster.", 12, 32) end
end

function love.quit()
  if probe then probe:close() end
end
