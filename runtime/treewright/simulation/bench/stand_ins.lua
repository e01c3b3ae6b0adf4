-- What answers for the game in a dry run. `outcomes` is read at each call, so it may change at any time.
local _, outcomes, called = ...
local make, turns = {}, {}
-- When each method began to take its time: of those called in this tick, and in the one before.
local now, began, began_before = 0, {}, {}

function make.new_tick(dt)
  now, turns, began, began_before = now + dt, {}, {}, began
end

local function is_timed(outcome)
  return type(outcome) == "table" and type(outcome.after_seconds) == "number"
end

-- Sums of a tick's seconds fall a little short.
local function is_due(outcome, since) return now - since >= outcome.after_seconds - 1e-6 end

-- The outcome { in_turn = list } answers a tick's calls one by one, and any further ones with its last.
local function answer(name)
  local outcome = outcomes["self:" .. name]
  if is_timed(outcome) then
    local since = began[name] or began_before[name] or now
    if not is_due(outcome, since) then
      began[name] = since
      return "running"
    end
    began[name], began_before[name] = nil, nil
    return outcome.result
  end
  if type(outcome) ~= "table" or type(outcome.in_turn) ~= "table" then return outcome end
  turns[name] = math.min((turns[name] or 0) + 1, #outcome.in_turn)
  return outcome.in_turn[turns[name]]
end

-- Reports each call. With a `stub`, that gives the answer.
function make.method(name, static, stub)
  return function(...)
    called(name, select(static and 1 or math.min(2, select("#", ...) + 1), ...))
    if stub then return stub(...) end
    return answer(name)
  end
end

-- Classes lead to each other without end, so `supply` makes methods and inner objects when they are first read.
function make.object(fields, supply)
  local supplied, settled = {}, {}
  for key in next, fields do settled[key] = true end
  return setmetatable(fields, {
    __index = function(_, key)
      if type(key) == "string" and not settled[key] then
        settled[key], supplied[key] = true, supply(key)
      end
      return supplied[key]
    end,
    __newindex = function(object, key, value)
      settled[key], supplied[key] = true, nil
      rawset(object, key, value)
    end,
  })
end

local function status(name, state)
  local outcome = outcomes[name]
  if not is_timed(outcome) then return outcome end
  state.began = state.began or now
  return is_due(outcome, state.began) and outcome.result or "running"
end

function make.action(name)
  return function(_, _, state) return status(name, state) end
end

function make.condition(name)
  return function() return outcomes[name] == "success" end
end

-- Runs its children as a sequence does, and then gives the chosen result.
function make.control(name)
  return function(_, _, state, _, children)
    for i = state.at or 1, children.count do
      local result = children.tick(i)
      if result ~= "success" then return result end
      state.at = i + 1
    end
    return status(name, state)
  end
end

return make
