-- What a game calls on a tree, and the tick, which keeps all that it needs at hand.
local function check_bindings(actions)
  local problem = bindings_problem(_rt, actions)
  if problem then error(Tree.name .. ": " .. problem, 3) end
end

function Tree.new(owner, options)
  options = options or NO_CHILDREN
  if owner == Tree then error(Tree.name .. ": call new with a dot, as in Tree.new(owner)", 2) end
  check_options(_rt, "new", options)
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

-- The old export asks these of the new one in a reload. It may be from another version of Treewright, so
-- it hands over no slot.
Tree.hot_fix = { format = SAVE_FORMAT, check = check_bindings }

function Tree.hot_fix.fits(key, record) return fits(_rt, by_key[key], record) end

function Tree.hot_fix.adopt(agent, records, old_keys)
  setmetatable(agent, Agent)
  agent[PHASE] = "waiting"
  equip(agent)
  set_params(agent)
  add_new_defaults(_rt, agent.bb, old_keys)
  apply_records(agent, records)
  agent.tick = Agent.tick
  if agent.trace then agent:trace(agent.hook) else agent.hook = nil end
end

function _rt.start(run)
  Agent.tick = tick_with(run)
  -- What a crowd needs to tick many agents under one xpcall.
  function Agent._parts() return Agent.tick, run, locate, conclude end
end
