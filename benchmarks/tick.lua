-- Times 1,000 minds. Each kind of mind gets a Lua of its own, so that LuaJIT's traces do not mix.
local by_hand, Tree, is_crowd = ...
local AGENTS, TICKS_A_PHASE, PHASES = 1000, 10, 20
local owners, agents = {}, {}
for number = 1, AGENTS do owners[number], agents[number] = by_hand.owner(number), false end

local function kilobytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count")
end

local before = kilobytes()
for number = 1, Tree and AGENTS or 0 do agents[number] = Tree.new(owners[number], { seed = number }) end
local crowd = is_crowd and Tree.crowd()
for number = 1, crowd and AGENTS or 0 do crowd:add(agents[number]) end

local function tick_all()
  if crowd then
    crowd:tick(0.125)
  elseif Tree then
    for number = 1, AGENTS do agents[number]:tick(0.125) end
  else
    local tick = by_hand.tick
    for number = 1, AGENTS do tick(owners[number], 0.125) end
  end
end

tick_all()
local bytes_an_agent = (kilobytes() - before) * 1024 / AGENTS

-- Seconds a tick. At any time a twentieth of the minds is in each phase, so all rounds do the same work.
local phase = 0
local function round()
  phase = phase + 1
  for number = 1, by_hand.sense and AGENTS or 0 do by_hand.sense(owners[number], (phase + number) % PHASES) end
  local began = os.clock()
  for _ = 1, TICKS_A_PHASE do tick_all() end
  return (os.clock() - began) / (TICKS_A_PHASE * AGENTS)
end

local function work_done()
  local sum = 0
  for number = 1, AGENTS do sum = sum + owners[number].n * (number % 7 + 1) end
  return sum
end

-- Bytes made in a tick while nothing that the minds sense changes.
local function garbage()
  for number = 1, AGENTS do owners[number].arrived, owners[number].skill_status = false, "running" end
  for _ = 1, 50 do tick_all() end
  local start = kilobytes()
  collectgarbage("stop")
  for _ = 1, 100 do tick_all() end
  local made = collectgarbage("count") - start
  collectgarbage("restart")
  return made * 1024 / (100 * AGENTS)
end

return {
  round = round, work_done = work_done, garbage = garbage, bytes_an_agent = function() return bytes_an_agent end,
}
