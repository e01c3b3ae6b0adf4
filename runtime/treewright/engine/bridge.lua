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

-- A dict or list read from an object is lent as a real table, so that `#`, `next` and the table
-- library work on every Lua. Changes go back before Python next runs a method, and when the tick ends.
local loans

local function snapshot(t)
  local twin = {}
  for key, value in next, t do twin[key] = value end
  return twin
end

function bridge.lend(t, container)
  loans = loans or {}
  loans[t] = { container, snapshot(t) }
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

local function settle()
  for t, loan in next, loans do
    local keys = changed_keys(t, loan[2])
    if keys then
      loan[2] = snapshot(t)
      write_back(loan[1], t, keys)
    end
  end
  forget_loans()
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
  local object = objects[t] or loans and loans[t] and loans[t][1]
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

local function release()
  if loans then settle() end
  loans = nil
end

-- Each of these gives a result, or else nil, the message and the agent's account of the failure.
local function failed(problem, agent, earlier)
  local failure = agent and agent.failure
  return nil, text(problem), not rawequal(failure, earlier) and failure or nil
end

function bridge.tick(agent, dt)
  local earlier = agent.failure
  local ok, result = pcall(agent.tick, agent, dt)
  if loans then release() end
  if ok then return result end
  return failed(result, agent, earlier)
end

function bridge.invoke(agent, name, ...)
  local earlier = agent.failure
  local ok, result = pcall(agent[name], agent, ...)
  release()
  if ok then return result, nil, nil end
  return failed(result, agent, earlier)
end

function bridge.protected(action, ...)
  local ok, result = pcall(action, ...)
  release()
  if ok then return result, nil, nil end
  return failed(result)
end

return bridge
