-- The end of the conformance suite. suite.py puts `given` before it, so every export has lines above it.
local game, checked, failures = given.game(), {}, {}

local function check(name, action)
  local ok, problem = pcall(action)
  checked[#checked + 1] = name
  if not ok then failures[#failures + 1] = name .. ": " .. tostring(problem) end
end

local function same(found, wanted, what)
  if found ~= wanted then error(what .. " is\n" .. tostring(found) .. "\nand not\n" .. tostring(wanted), 0) end
end

local function has(text, part)
  if not tostring(text):find(part, 1, true) then error('no "' .. part .. '" in ' .. tostring(text), 0) end
end

-- Random trees, against what the oracle saw.
local function trapped(action, ...)
  local ok, result = pcall(action, ...)
  if ok then return result end
  has(result, "trap")
  return "error"
end

local function effects_of(owner)
  local agent, requests, live = owner.agent, {}, {}
  for place, request in ipairs(agent:requests()) do requests[place] = request.name .. "=" .. game.show(request.data) end
  for place, index in ipairs(agent:live()) do live[place] = agent.tree.nodes[index].key end
  local parts = { owner:take_log(), table.concat(requests, ","), game.show(agent.bb), table.concat(live, ",") }
  return table.concat(parts, " | ")
end

local function tick_alone(agent, dt) return trapped(agent.tick, agent, dt) end

local function play(case, Tree, before_tick, take_tick)
  local owner = game.owner()
  owner.agent = Tree.new(owner, { seed = case.seed, actions = game.actions })
  for number, tick in ipairs(case.ticks) do
    if before_tick then before_tick(owner, number) end
    local agent = owner.agent
    owner:begin(tick.flags, tick.picks, tick.numbers, tick.raise_at, tick.stop_at)
    local stopped = tick.stop_first and trapped(agent.stop, agent) and "error, then " or ""
    for _, event in ipairs(tick.events) do agent:send(event[1], event[2], event[3]) end
    -- A crowd tells only of errors.
    local result = (take_tick or tick_alone)(agent, tick.dt)
    if result or tick.result:find("error$") then
      same(stopped .. tostring(result), tick.result, "the result of tick " .. number)
    end
    same(effects_of(owner), tick.effects, "the effect of tick " .. number)
  end
end

for _, make in ipairs(given.trees) do
  local case = make()
  local name, Release, Debug = "tree " .. case.seed, case.release(), case.debug()
  check(name .. ", release", function() play(case, Release) end)
  check(name .. ", debug", function() play(case, Debug) end)
  check(name .. ", watched", function() play(case, Debug, function(owner) owner.agent:trace(function() end) end) end)
  check(name .. ", saved", function()
    play(case, Release, function(owner)
      owner.agent = Release.new(owner, { restore = owner.agent:save(), actions = game.actions })
    end)
  end)
  check(name .. ", in a crowd", function()
    local crowd = Release.crowd()
    play(case, Release, function(owner, number) if number == 1 then crowd:add(owner.agent) end end, function(_, dt)
      return trapped(crowd.tick, crowd, dt)
    end)
  end)
  check(name .. ", reloaded", function()
    play(case, Release, function(owner, number) owner.agent:reload(number % 2 == 0 and Release or Debug) end)
  end)
end

-- Errors, stop() and random numbers.
local function faulty_agent(Tree, fault, seed)
  local owner = { fault = fault, explode = function() error("boom") end }
  owner.agent = Tree.new(owner, { seed = seed, actions = { bound = function() error("unbound") end } })
  return owner.agent
end

local FAULTS = {
  { id = "raises", line = 2, text = "Faulty: Raises (raises): update:2: no target" },
  { id = "indexes", line = 3, text = "Faulty: Indexes (indexes): update:3: attempt to index" },
  { id = "module", line = 2, text = "Faulty: Module (module): update:2: module tools:3: by zero" },
  { id = "owner", line = 2, text = "boom" },
  { id = "bound", line = 0, text = "unbound" },
}

for _, build in ipairs({ "release", "debug" }) do
  local Tree = given.faulty[build]()
  for _, fault in ipairs(FAULTS) do
    check(build .. ", the error in " .. fault.id, function()
      local agent = faulty_agent(Tree, fault.id)
      local _, message = pcall(agent.tick, agent, 0.1)
      has(message, fault.text)
      same(agent.failure.id, fault.id, "the node")
      same(agent.failure.line, fault.line, "the line")
      same(agent.owner.left, "aborted", "the root's exit")
      if debug and debug.traceback then has(agent.failure.traceback, "\n") end
    end)
  end
  check(build .. ", stop() in a tick", function()
    local agent = faulty_agent(Tree, "stops")
    same(agent:tick(0.1), "failure", "the result")
    same(agent.owner.left, "aborted", "the root's exit")
    same(agent.failure, nil, "the failure")
  end)
end

local Faulty = given.faulty.debug()

check("seeded random numbers", function()
  same(faulty_agent(Faulty, "waits", 7):random(1000000), 559787, "the wide draw")
  for _, draws in ipairs(given.draws) do
    local agent = faulty_agent(Faulty, "waits", draws.seed)
    for _, number in ipairs(draws.numbers) do same(agent:random(60000), number, "a draw of seed " .. draws.seed) end
  end
  same(faulty_agent(Faulty, "waits", 7):random(2147483647, 4147483646) > 2147483647, true, "a draw past 32 bits")
end)

check("unseeded agents differ", function()
  local drawn = {}
  for _ = 1, 50 do
    local number = faulty_agent(Faulty, "waits"):random()
    same(drawn[number], nil, "an earlier agent with this number")
    drawn[number] = true
  end
end)

check("a crowd's rates, sleep and errors", function()
  local Sleeper, messages, owners = given.sleeper(), {}, {}
  local crowd = Sleeper.crowd({ on_error = function(_, message) messages[#messages + 1] = message end })
  crowd:add(faulty_agent(Faulty, "raises"), { every = 1 })
  for number = 1, 20 do
    owners[number] = { rounds = 0 }
    crowd:add(Sleeper.new(owners[number]), { every = number % 2 * 0.5 })
  end
  for _ = 1, 40 do crowd:tick(0.25) end
  for number = 1, 20 do same(owners[number].rounds, 3, "the count of rounds of agent " .. number) end
  same(#messages, 10, "the number of errors")
  has(messages[10], FAULTS[1].text)
end)

-- The probe, over a link that is two lists.
local function attached(agent)
  local inbox, outbox = {}, {}
  local probe = given.probe().new({
    send = function(text) outbox[#outbox + 1] = text end,
    receive = function() return inbox[1] and table.remove(inbox, 1) end,
  })
  probe:add(agent, 'The "first"')
  return function(line)
    inbox[1] = line .. "\n"
    probe:poll()
    local answer = table.concat(outbox)
    outbox = {}
    return answer
  end
end

check("the probe", function()
  local agent = faulty_agent(Faulty, "waits")
  local ask = attached(agent)
  has(ask('{"type":"hello","protocol":1}'), '"name":"The \\u0022first\\u0022"')
  has(ask('{"type":"watch","agents":[1]}'), '"type":"agent"')
  agent:tick(0.5)
  has(ask('{"type":"ping"}'), '"status":"running"')
  ask('{"type":"set","agent":1,"key":"mood","value":["a\\nb",-1.5]}')
  same(game.show(agent.bb.mood), "{1=a\nb,2=-1.5}", "the value that was set")
  has(ask('{"type":"set","agent":1,"key":"word","value":"\\u00e9\\u4e2d\\ud83d\\ude00"}'), "é中😀")
  same(agent.bb.word, "é中😀", "the text that was set")
  local answer = ask('{"type":"set","agent":1,"key":"sum","lua":"1 + 2"}')
  if loadstring or load then same(agent.bb.sum, 3, "the sum") else has(answer, "cannot compile Lua") end
  agent.owner.fault = "raises"
  agent:stop()
  pcall(agent.tick, agent, 0.5)
  has(ask('{"type":"ping"}'), "update:2: no target")
end)

local report = "passed " .. #checked - #failures .. " of " .. #checked
if failures[1] then error(report .. "\n" .. table.concat(failures, "\n"), 0) end
print(report)
return report
