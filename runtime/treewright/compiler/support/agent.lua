-- The agent. Its `_rt` has what is particular to its tree.
local function bindings_problem(rt, actions)
  local missing, faults = {}, {}
  for name in next, rt.binding_slots, nil do
    local kind = type(actions and actions[name])
    if kind == "function" or kind == "table" or kind == "userdata" then
      local fault = binding_fault(actions[name])
      if fault then faults[#faults + 1] = "the binding of " .. name .. " " .. fault end
    elseif rt.Tree.bound[name] then
      missing[#missing + 1] = name
    end
  end
  table.sort(missing)
  table.sort(faults)
  if missing[1] then table.insert(faults, 1, "`actions` has no function or table for: " .. table.concat(missing, ", ")) end
  return faults[1] and table.concat(faults, ". ")
end

local function succeed() return true end

-- A bound type has two slots: its step, and its table of other functions if it has one.
local function equip(agent)
  local rt = agent._rt
  for slot = PHASE + 1, rt.slots do agent[slot] = false end
  for name, slot in next, rt.binding_slots, nil do
    local binding = agent.actions and agent.actions[name] or rt.defined[name]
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
  if rt.uses_shared then agent.shared = agent.shared or {} end
  if agent.seat then agent.seat:reloaded() end
end

local function set_params(agent)
  local rt = agent._rt
  if not rt.params then return end
  local of_row = agent.roster_row and agent.roster_row.params
  if of_row and rt.written then rt.written(of_row) end
  agent.params = overlay(overlay(rt.params(), of_row), agent.given)
end

local unpack = table.unpack or unpack

local TABLE_OPTIONS = { "blackboard", "params" }

local function check_options(rt, method, options)
  if type(options) ~= "table" then error(rt.Tree.name .. ": the options of " .. method .. " must be a table", 3) end
  for position = 1, #TABLE_OPTIONS do
    local name = TABLE_OPTIONS[position]
    if options[name] and type(options[name]) ~= "table" then
      error(rt.Tree.name .. ": the option `" .. name .. "` is " .. show(options[name]) .. ", not a table", 3)
    end
  end
  local seed = options.seed
  if seed ~= nil and (type(seed) ~= "number" or seed % 1 ~= 0) then
    error(rt.Tree.name .. ": the seed is " .. show(seed) .. ", not an integer", 3)
  end
end

local function new_seed()
  last_seed = last_seed + 1
  return last_seed
end

local function begin_with_mail(agent, dt)
  local rt = agent._rt
  if is_busy(agent) then error(rt.Tree.name .. ": an agent cannot be ticked inside its own tick", 3) end
  agent.dt = dt + (agent.owed or 0)
  agent.now = agent.now + agent.dt
  if agent.owed then agent.owed = nil end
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

-- Makes the calls that waited, and raises the first error. A reload changes the tree, so `rt` is the failure's.
local function wrap_up(agent, failure, rt)
  rt = rt or agent._rt
  local problem
  while agent.deferred and not agent.reporting do
    if agent.hook then agent:trace(agent.hook) end -- debug
    local call = end_deferred(agent)
    local ok, message = pcall(agent[call.method], agent, call[1], call[2])
    if not ok then problem = problem or message end
  end
  if failure then raise(rt, agent, failure) end
  if problem then error(problem, 0) end
end

-- Ends a tick in which a script raised or called stop().
local function break_off(agent, ok, outcome)
  local rt = agent._rt
  local failure = not ok and caught(outcome) or nil
  count_stop(agent, nil)
  agent[PHASE] = "stopping"
  failure = wind_up(agent, rt.nodes[1], failure and "error" or "stop", failure)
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
local passes_arguments = select(2, xpcall(function(value) return value end, tostring, true))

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
  local rt = self._rt
  if not is_busy(self) then settle(self) end
  local found = {}
  local function collect(node)
    if not mark_of(self, node) then return end
    found[#found + 1] = node.index
    for position = 1, #node.children do collect(node.children[position]) end
  end
  collect(rt.nodes[1])
  return found
end

function Agent:reload(new)
  local rt = self._rt
  local hot_fix = type(new) == "table" and new.hot_fix
  if not hot_fix then error(rt.Tree.name .. ": reload takes a tree, as an export returns it", 2) end
  if hot_fix.format ~= SAVE_FORMAT then
    error(rt.Tree.name .. ": the new tree takes " .. show(hot_fix.format) .. ", which this export cannot give", 2)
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
  prune(rt.nodes[1])
  if self[PHASE] == "stopping" then
    count_stop(self, nil)
    failure, borrowers = wind_up(self, rt.nodes[1], "stop", failure), {}
  end
  self[PHASE] = false
  end_deferred(self)
  -- A node that has just been aborted keeps its type on record, so its parent can tell that it is gone.
  local records = record_nodes(self)
  for key, record in next, before, nil do
    records[key] = borrowers[key] or records[key] or { type = record.type, parent = record.parent }
  end
  for slot = PHASE + 1, rt.slots do self[slot] = nil end
  self.carried = false
  if new.tree then self.roster_row = new end
  hot_fix.adopt(self, records, default_keys(rt))
  wrap_up(self, failure, rt)
end
