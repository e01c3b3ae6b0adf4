-- The parts that export.py lists as common run once for a file, and reach a tree through an agent. The others
-- run once for each of its trees, and Lua 5.1 lets them use 60 of the common parts' names in all.
local error, next, pcall, select, tonumber, tostring, type, xpcall =
  error, next, pcall, select, tonumber, tostring, type, xpcall
local floor, getmetatable, HUGE = math.floor, getmetatable, math.huge
local NO_CHILDREN = {}
-- Each tree's own Agent and _rt start from these.
local Agent, _rt = { seen = false }, {}
local COMMON = { __index = _rt }

-- An agent's first slot is false between ticks and true during one. If its next tick has mail to look at,
-- it is "waiting" and "mailed" instead. It is "stopping" once only aborts may run.
local PHASE = 1
local function is_busy(agent) return agent[PHASE] and agent[PHASE] ~= "waiting" end

local BLANK_SLOTS = {}
for slot = 1, 200 do BLANK_SLOTS[slot] = false end

local stopped_in_tick = setmetatable({}, { __mode = "k" })
local function count_stop(agent, is_stopped)
  stopped_in_tick[agent] = is_stopped
  _stopping = next(stopped_in_tick) ~= nil
end

-- A node that cannot keep running has no slot, and one that is live only while its child is borrows
-- that child's. If a reload leaves either kind live on its own, it is carried for a tick.
local function carried(agent, index) return agent.carried and agent.carried[index] end

local function mark_of(agent, node)
  return node.slot and agent[node.slot] or _carrying and carried(agent, node.index)
end

-- Raised to unwind a tick in which stop() was called.
local HALT = "the agent was stopped in its tick"
local function halt() error(HALT, 0) end

function _rt.halt_if_stopped(agent)
  if agent[PHASE] == "stopping" then halt() end
end

local function overlay(base, changes)
  for key, value in next, changes or NO_CHILDREN, nil do base[key] = value end
  return base
end

-- A deep copy that keeps cycles. Tables with a metatable, and those that `stays`, are not copied.
-- It also gives what each table became.
local function detach(original, stays)
  local copies, pending = {}, {}
  local function copy_of(value)
    if type(value) ~= "table" or getmetatable(value) ~= nil then return value end
    if not copies[value] then
      copies[value] = stays(value) and value or {}
      if copies[value] ~= value then pending[#pending + 1] = value end
    end
    return copies[value]
  end
  local result = copy_of(original)
  while pending[1] do
    local source = table.remove(pending)
    for key, value in next, source, nil do copies[source][copy_of(key)] = copy_of(value) end
  end
  return result, copies
end

local function show(value)
  return type(value) == "string" and '"' .. value .. '"' or tostring(value)
end

local RESULTS = { success = "success", failure = "failure", running = "running" }
RESULTS[true], RESULTS[false] = "success", "failure"

function _status(...)
  local result = RESULTS[...]
  if result then return result end
  local value = ...
  if value ~= nil then error("returned " .. show(value) .. ", not SUCCESS, FAILURE or RUNNING", 0) end
  return select("#", ...) == 0 and "success" or "failure"
end

function _rt.expect(value, kind, choices)
  if type(value) ~= kind or value ~= value then error("gave " .. show(value) .. ", not a " .. kind, 0) end
  if choices and not choices[value] then error("gave " .. show(value) .. ", which is not a choice", 0) end
end

function _rt.emptied(state) return state and next(state) == nil and state or {} end

function _rt.shape(fields)
  fields.children, fields.name = NO_CHILDREN, fields.name or fields.type
  return { __index = fields }
end
