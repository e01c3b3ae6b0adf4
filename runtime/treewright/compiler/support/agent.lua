-- The agent.
local function check_bindings(actions)
  local missing, faults = {}, {}
  for name in next, _rt.binding_slots, nil do
    local kind = type(actions and actions[name])
    if kind == "function" or kind == "table" or kind == "userdata" then
      local fault = binding_fault(actions[name])
      if fault then faults[#faults + 1] = "the binding of " .. name .. " " .. fault end
    elseif Tree.bound[name] then
      missing[#missing + 1] = name
    end
  end
  table.sort(missing)
  table.sort(faults)
  if missing[1] then table.insert(faults, 1, "`actions` has no function or table for: " .. table.concat(missing, ", ")) end
  if faults[1] then error(Tree.name .. ": " .. table.concat(faults, ". "), 3) end
end

local function succeed() return true end

-- A bound type has two slots: its step, and its table of other functions if it has one.
local function equip(agent)
  for slot = PHASE + 1, _rt.slots do agent[slot] = false end
  for name, slot in next, _rt.binding_slots, nil do
    local binding = agent.actions and agent.actions[name] or _rt.defined[name]
    if type(binding) == "userdata" then binding = functions_of(binding) or binding end
    if type(binding) == "table" then
      local step = binding.behavior or binding.behaviour or binding.update or binding.test
      local meta = getmetatable(binding)
      if not step and type(meta) == "table" and rawget(meta, "__call") then step = binding end
      agent[slot], agent[slot + 1] = step or succeed, binding
    else
      agent[slot] = binding
    end
  end
  if _rt.uses_shared then agent.shared = agent.shared or {} end
  if agent.seat then agent.seat:reloaded() end
end

local function set_params(agent)
  if not _rt.params then return end
  local of_row = agent.roster_row and agent.roster_row.params
  if of_row and _rt.written then _rt.written(of_row) end
  agent.params = overlay(overlay(_rt.params(), of_row), agent.given)
end

local unpack = table.unpack or unpack

local TABLE_OPTIONS = { "blackboard", "params" }

local function check_options(method, options)
  if type(options) ~= "table" then error(Tree.name .. ": the options of " .. method .. " must be a table", 3) end
  for position = 1, #TABLE_OPTIONS do
    local name = TABLE_OPTIONS[position]
    if options[name] and type(options[name]) ~= "table" then
      error(Tree.name .. ": the option `" .. name .. "` is " .. show(options[name]) .. ", not a table", 3)
    end
  end
  local seed = options.seed
  if seed ~= nil and (type(seed) ~= "number" or seed % 1 ~= 0) then
    error(Tree.name .. ": the seed is " .. show(seed) .. ", not an integer", 3)
  end
end

local function new_seed()
  last_seed = last_seed + 1
  return last_seed
end

function Tree.new(owner, options)
  options = options or NO_CHILDREN
  if owner == Tree then error(Tree.name .. ": call new with a dot, as in Tree.new(owner)", 2) end
  check_options("new", options)
  local seed = options.seed or new_seed()
  check_bindings(options.actions)
  -- Sized at once, since a table that grows doubles. The fields that a tick uses most come first, where
  -- Lua finds them soonest; `tick` is one, to save looking it up in Agent.
  local agent = setmetatable({
    now = 0, tick = Agent.tick, owner = owner, dt = 0, bb = _rt.blackboard(), seed = seed,
    unpack(BLANK_SLOTS, 1, math.min(_rt.slots, #BLANK_SLOTS)),
  }, Agent)
  if options.shared then agent.shared = options.shared end
  if options.actions then agent.actions = options.actions end
  if options.roster_row then agent.roster_row = options.roster_row end
  equip(agent)
  if options.restore ~= nil then restore(agent, options.restore, options.decode) end
  overlay(agent.bb, options.blackboard)
  if options.params then agent.given = overlay(agent.given or {}, options.params) end
  set_params(agent)
  -- A restored node's own copy of the parameters gives way too.
  for index = 1, options.restore and options.params and #nodes or 0 do
    local own = not nodes[index].use and nodes[index].params and agent[nodes[index].params]
    if own then overlay(own, options.params) end
  end
  return agent
end

-- The last dt that was found good. Most ticks repeat it, and so are checked by one comparison.
local good_dt = 0
local function checked_dt(dt)
  if dt == nil then return 0 end
  if type(dt) ~= "number" or not (dt >= 0 and dt < HUGE) then
    error(Tree.name .. ": dt is " .. show(dt) .. ", not a finite number of 0 or more seconds", 3)
  end
  good_dt = dt
  return dt
end

local function begin_with_mail(agent, dt)
  if is_busy(agent) then error(Tree.name .. ": an agent cannot be ticked inside its own tick", 3) end
  agent.dt = dt
  agent.now = agent.now + dt
  agent[PHASE] = deliver(agent) and "mailed" or true
end

-- A reload or reset waits in `deferred` while the agent is busy. One that is under way is first there, so
-- that abandon() takes it up again.
local function defer(agent, call)
  agent.deferred = agent.deferred or {}
  table.insert(agent.deferred, is_busy(agent) and #agent.deferred + 1 or 1, call)
  -- The tick must not end by its short way.
  if agent[PHASE] == true then agent[PHASE] = "mailed" end
end

local function end_deferred(agent)
  local call = table.remove(agent.deferred, 1)
  if not agent.deferred[1] then agent.deferred = nil end
  return call
end

-- Makes the calls that waited, and raises the first error.
local function wrap_up(agent, failure)
  local problem
  while agent.deferred and not agent.reporting do
    if agent.hook then agent:trace(agent.hook) end -- debug
    local call = end_deferred(agent)
    local ok, message = pcall(agent[call.method], agent, call[1], call[2])
    if not ok then problem = problem or message end
  end
  if failure then raise(agent, failure) end
  if problem then error(problem, 0) end
end

-- Ends a tick in which a script raised or called stop().
local function break_off(agent, ok, outcome)
  local failure = not ok and caught(outcome) or nil
  count_stop(agent, nil)
  agent[PHASE] = "stopping"
  failure = wind_up(agent, nodes[1], failure and "error" or "stop", failure)
  agent[PHASE] = "waiting"
  return failure
end

local function conclude(agent, ok, outcome)
  local phase = agent[PHASE]
  if ok and phase ~= "stopping" then
    agent[PHASE] = phase == "mailed" and "waiting"
    if agent.deferred then wrap_up(agent) end
    return outcome
  end
  wrap_up(agent, break_off(agent, ok, outcome))
  return "failure"
end

-- Lua 5.1's xpcall passes no arguments.
local passes_arguments = select(2, xpcall(function(value) return value end, locate, true))

-- For the rare ticks, which can afford a closure.
local function run_slowly(run, agent)
  return conclude(agent, xpcall(function() return run(agent, agent.carried) end, locate))
end

-- Slot 1 is PHASE, as a number because Lua reads those fastest. It still equals `ok` after a tick in
-- which nothing raised, stopped or was sent.
local function tick_with(run)
  if passes_arguments then
    return function(agent, dt)
      if dt ~= good_dt then dt = checked_dt(dt) end
      if not agent[1] then
        agent[1] = true
        agent.dt = dt
        agent.now = agent.now + dt
        local ok, outcome = xpcall(run, locate, agent)
        if ok == agent[1] then
          agent[1] = false
          return outcome
        end
        return conclude(agent, ok, outcome)
      end
      begin_with_mail(agent, dt)
      return conclude(agent, xpcall(run, locate, agent, _carrying and agent.carried))
    end
  end
  local next_agent
  local function run_next()
    local agent = next_agent
    next_agent = nil
    return run(agent)
  end
  return function(agent, dt)
    if dt ~= good_dt then dt = checked_dt(dt) end
    if agent[1] then
      begin_with_mail(agent, dt)
      if _carrying and agent.carried then return run_slowly(run, agent) end
    else
      agent[1] = true
      agent.dt = dt
      agent.now = agent.now + dt
    end
    next_agent = agent
    local ok, outcome = xpcall(run_next, locate)
    if ok ~= agent[1] then return conclude(agent, ok, outcome) end
    agent[1] = false
    return outcome
  end
end

function Agent:stop()
  if is_busy(self) then
    if self[PHASE] ~= "stopping" then count_stop(self, true) end
    self[PHASE] = "stopping"
    return
  end
  settle(self)
  wrap_up(self, break_off(self, true))
end

function Agent:live()
  if not is_busy(self) then settle(self) end
  local found = {}
  local function collect(node)
    if not mark_of(self, node) then return end
    found[#found + 1] = node.index
    for position = 1, #node.children do collect(node.children[position]) end
  end
  collect(nodes[1])
  return found
end

-- The old export asks these of the new one in a reload. It may be from another version of Treewright, so
-- it hands over no slot.
Tree.hot_fix = { format = SAVE_FORMAT, check = check_bindings }

function Tree.hot_fix.fits(key, record) return fits(by_key[key], record) end

function Tree.hot_fix.adopt(agent, records, old_keys)
  setmetatable(agent, Agent)
  agent[PHASE] = "waiting"
  equip(agent)
  set_params(agent)
  add_new_defaults(agent.bb, old_keys)
  apply_records(agent, records)
  agent.tick = Agent.tick
  if agent.trace then agent:trace(agent.hook) else agent.hook = nil end
end

function Agent:reload(new)
  local hot_fix = type(new) == "table" and new.hot_fix
  if not hot_fix then error(Tree.name .. ": reload takes a tree, as an export returns it", 2) end
  if hot_fix.format ~= SAVE_FORMAT then
    error(Tree.name .. ": the new tree takes " .. show(hot_fix.format) .. ", which this export cannot give", 2)
  end
  hot_fix.check(self.actions)
  defer(self, { method = "reload", new })
  if is_busy(self) then return end
  settle(self)
  local failure
  local before, borrowers = record_nodes(self), {}
  local function prune(node)
    if not mark_of(self, node) then return end
    if hot_fix.fits(node.key, before[node.key]) then
      if node.borrows then borrowers[node.key] = before[node.key] end
      for position = 1, #node.children do prune(node.children[position]) end
    else
      failure = wind_up(self, node, "reload", failure)
    end
  end
  self[PHASE] = true
  prune(nodes[1])
  if self[PHASE] == "stopping" then
    count_stop(self, nil)
    failure, borrowers = wind_up(self, nodes[1], "stop", failure), {}
  end
  self[PHASE] = false
  end_deferred(self)
  -- A node that has just been aborted keeps its type on record, so its parent can tell that it is gone.
  local records = record_nodes(self)
  for key, record in next, before, nil do
    records[key] = borrowers[key] or records[key] or { type = record.type, parent = record.parent }
  end
  for slot = PHASE + 1, _rt.slots do self[slot] = nil end
  self.carried = false
  if new.tree then self.roster_row = new end
  hot_fix.adopt(self, records, default_keys())
  wrap_up(self, failure)
end

function _rt.start(run)
  Agent.tick = tick_with(run)
  -- What a crowd needs to tick many agents under one xpcall.
  function Agent._parts() return Agent.tick, run, locate, conclude end
end
