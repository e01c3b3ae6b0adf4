-- The Lua side of the bridge to Python. A script never holds a Python object: it holds an empty
-- table whose metatable asks values.py, which decides what may be seen.
local host, get, set, call, call_method, entries, write_back, forget_loans = ...

local error, getmetatable, next, pcall, rawequal = error, getmetatable, next, pcall, rawequal
local rawget, rawset, setmetatable, tostring, type = rawget, rawset, setmetatable, tostring, type
local pairs, select, text, serials = pairs, select, host.text, host.serials

local bridge = { FAILED = {} }
local FAILED = bridge.FAILED
local objects = setmetatable({}, { __mode = "k" }) -- stand-in -> Python object
local stand_ins = setmetatable({}, { __mode = "v" }) -- id of the Python object -> stand-in
local serial = 0

-- A container read from an object is lent as a real table, so that `#`, `next` and the table
-- library work on every Lua. Changes go back before Python next runs a method, and when the tick ends.
local loans, settling
-- By agent, the loans of earlier ticks that it may still hold, and what finding those last cost.
local kept = setmetatable({}, { __mode = "k" })

local function snapshot(t)
  local twin = {}
  for key, value in next, t do twin[key] = value end
  return twin
end

-- A tuple, set or array is `converted`: its table comes back to Python as a list.
function bridge.lend(t, container, converted)
  loans = loans or {}
  loans[t] = { container, snapshot(t), converted = converted }
end

local function changed_keys(t, old)
  local keys
  for key, value in next, t do
    if not rawequal(old[key], value) and value == value then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  for key in next, old do
    if rawget(t, key) == nil then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  return keys
end

local function write_all()
  local problem
  settling = true
  for t, loan in next, loans do
    local before = loan[2]
    local keys = not loan.refusal and changed_keys(t, before)
    if keys then
      loan[2] = snapshot(t)
      local refusal = write_back(loan[1], t, keys, before, loan.old or false)
      if loan.converted then loan.refusal = refusal else problem = problem or refusal end
    end
  end
  settling = false
  forget_loans()
  return problem
end

local function settle()
  local problem = write_all()
  if problem then error(problem, 3) end
end

local function checked(first, ...)
  if rawequal(first, FAILED) then error((...), 2) end
  return first, ...
end

local function method(stand_in, name)
  local object = objects[stand_in]
  return function(...)
    if loans then settle() end
    if rawequal((...) or false, stand_in) then return checked(call_method(object, name, select(2, ...))) end
    return checked(call_method(object, name, ...))
  end
end

local OBJECT = { __metatable = "python" }

function OBJECT.__index(stand_in, key)
  local value, special = get(objects[stand_in], key)
  if not special then return value end
  if special == "failed" then error(value, 2) end
  value = method(stand_in, key)
  if special == "method" then rawset(stand_in, key, value) end
  return value
end

function OBJECT.__newindex(stand_in, key, value)
  if loans then settle() end
  local problem = set(objects[stand_in], key, value)
  if problem then error(problem, 2) end
end

function OBJECT.__call(stand_in, ...)
  if loans then settle() end
  return checked(call(objects[stand_in], ...))
end

function host.entries(stand_in)
  return entries(objects[stand_in])
end

function OBJECT.__pairs(stand_in)
  return pairs(host.entries(stand_in))
end

function OBJECT.__tostring(stand_in)
  local name, special = get(objects[stand_in], "name")
  return type(name) == "string" and not special and name or "object " .. serials[stand_in]
end

function bridge.find(id)
  return stand_ins[id]
end

local function remember(stand_in, id, object)
  serial = serial + 1
  objects[stand_in], stand_ins[id], serials[stand_in] = object, stand_in, serial
  return stand_in
end

function bridge.wrap(id, object)
  return stand_ins[id] or remember(setmetatable({}, OBJECT), id, object)
end

function bridge.wrap_function(id, object)
  return stand_ins[id] or remember(function(...)
    if loans then settle() end
    return checked(call(object, ...))
  end, id, object)
end

local function nil_is_nothing(first, ...)
  if rawequal(first, FAILED) then error((...), 0) end
  if first ~= nil or select("#", ...) > 0 then return first, ... end
end

-- To a node, returning nothing is success and returning nil is failure. Python's None is the former.
function bridge.binding(object)
  return function(...)
    if loans then settle() end
    return nil_is_nothing(object(...))
  end
end

-- What a table or function is to Python: "object" and the object, "live", or the length of a list
-- (0 for a dict) and something that identifies the table.
function bridge.shape(t)
  local loan = loans and loans[t]
  if loan and loan.refusal then loan.handed_over = true end
  local is_itself = loan and not loan.refusal and (settling or not (loan.old or loan.converted))
  local object = objects[t] or is_itself and loan[1]
  if object then return "object", object end
  if type(t) ~= "table" or getmetatable(t) ~= nil then return "live", false end
  local count = 0
  for _ in next, t do count = count + 1 end
  for i = 1, count do
    if t[i] == nil then return 0, tostring(t) end
  end
  return count, tostring(t)
end

-- A copy whose strings are all UTF-8.
function bridge.decodable(t)
  local twin = {}
  for key, value in next, t do
    twin[type(key) == "string" and text(key) or key] = type(value) == "string" and text(value) or value
  end
  return twin
end

-- The loans that the agent's data leads to, and the number of entries looked at.
local function held_by(agent)
  local held, cost, seen, pending = {}, 0, { [agent] = true, [agent.tree] = true }, { agent }
  while pending[1] do
    local t = pending[#pending]
    pending[#pending], held[t] = nil, loans[t]
    for _, value in next, t do
      cost = cost + 1
      if type(value) == "table" and not seen[value] then seen[value], pending[#pending + 1] = true, value end
    end
  end
  return held, cost
end

-- Looking for what is held waits until carrying the rest has cost as much as looking does.
local function keep(agent)
  local account = kept[agent] or { credit = 0 }
  for t, loan in next, loans do loan.old, account.credit = true, account.credit - #t - 8 end
  account.loans = loans
  if account.credit <= 0 then account.loans, account.credit = held_by(agent) end
  kept[agent] = next(account.loans) and account or nil
end

-- A change that a tuple or array refused is not lost if its table went to Python or stays with the agent.
local function lost_change(agent)
  local problem, held
  for t, loan in next, loans do
    if loan.refusal then
      held = held or held_by(agent)
      problem = problem or not (loan.handed_over or held[t]) and loan.refusal
      loans[t] = nil
    end
  end
  return problem
end

local function release(agent, ok, result)
  local problem = write_all()
  if agent then
    problem = lost_change(agent) or problem
    keep(agent)
  end
  if ok and problem then return false, problem end
  return ok, result
end

-- Each of these gives a result, or else nil, the message and the agent's account of the failure.
local function failed(problem, agent, earlier)
  local failure = agent and agent.failure
  return nil, text(problem), not rawequal(failure, earlier) and failure or nil
end

function bridge.tick(agent, dt)
  local earlier, outer = agent.failure, loans
  loans = kept[agent] and kept[agent].loans
  local ok, result = pcall(agent.tick, agent, dt)
  if loans then ok, result = release(agent, ok, result) end
  loans = outer
  if ok then return result end
  return failed(result, agent, earlier)
end

function bridge.invoke(agent, name, ...)
  local earlier, outer = agent.failure, loans
  -- A call from inside a tick, such as a method's `send`, leaves that tick's loans to it.
  loans = outer or kept[agent] and kept[agent].loans
  local ok, result = pcall(agent[name], agent, ...)
  if loans then ok, result = release(not outer and agent, ok, result) end
  loans = outer
  if ok then return result, nil, nil end
  return failed(result, agent, earlier)
end

function bridge.protected(action, ...)
  local outer = loans
  local ok, result = pcall(action, ...)
  if loans then ok, result = release(nil, ok, result) end
  loans = outer
  if ok then return result, nil, nil end
  return failed(result)
end

return bridge
