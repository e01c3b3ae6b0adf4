-- Ticks an agent and notes what it does, without a call into Python for each row of the trace.
local tick, new_row, new_course = ...
local concat, floor, log, next, setmetatable, type = table.concat, math.floor, math.log, next, setmetatable, type
local recorder = {}

-- Rows go by kind, node, a and b, to a short text. A tick's texts, joined, name its course.
local function branching(depth)
  return setmetatable({}, { __index = depth > 0 and function(branches, key)
    branches[key] = branching(depth - 1)
    return branches[key]
  end or nil })
end

local known, courses, numbers = branching(3), branching(1), {}
local rows, count, live = {}, 0, ""
local WITH_VALUES = { result = true, abort = true, precondition = true, transition = true }
local WITHOUT = { visit = true, enter = true, gate = true, error = true }

local function note(_, kind, node, a, b)
  if WITHOUT[kind] then
    a, b = false, false
  elseif kind == "read" or WITH_VALUES[kind] then
    a, b = a or false, kind == "read" and not not b or kind ~= "read" and b or false
  else
    return
  end
  local texts = known[kind][node][a]
  local text = texts[b]
  if not text then
    text = new_row(kind, node, a, b)
    texts[b] = text
  end
  count = count + 1
  rows[count] = text
end

function recorder.follow(agent, hook)
  live = ""
  agent:trace(hook and function(...)
    note(...)
    hook(...)
  end or note)
end

-- Small counts are told apart, and other numbers only by their size.
local function roughly(value)
  local kind = type(value)
  if kind == "boolean" then return value and "true" or "false" end
  if kind == "string" then return #value < 24 and not value:find("[%c%d\128-\255]") and value or kind end
  if kind == "table" then return #value < 4 and "#" .. #value or "#" end
  if kind ~= "number" then return kind end
  if value % 1 == 0 and value >= 0 and value <= 12 then return floor(value) end
  return value > 12 and value < 1e6 and "e" .. floor(log(value)) or value > 0 and "+" or "-"
end

local is_name = {}
local function state_of(blackboard)
  local parts = {}
  for key, value in next, blackboard do
    if is_name[key] == nil and type(key) == "string" then is_name[key] = key:find("^[%w_]+$") or false end
    if is_name[key] then parts[#parts + 1] = key .. "=" .. roughly(value) end
  end
  return concat(parts, "\n")
end

-- What is live after a tick follows from its rows and from what was live before.
local function course_of(agent, status)
  local key = concat(rows, " ", 1, count)
  local course = courses[live][key]
  if not course then
    local after = concat(agent:live(), " ")
    local whole = key .. ":" .. after
    numbers[whole] = numbers[whole] or new_course(whole, status)
    course = { number = numbers[whole], live = after }
    courses[live][key] = course
  end
  return course
end

-- Gives each tick's course, by number, and the blackboard's state. A tick with a failure is the last.
function recorder.run(agent, new_tick, ticks, dt)
  local made = {}
  recorder.has_failed = false
  for at = 1, ticks do
    count = 0
    new_tick(dt)
    local status = tick(agent, dt)
    if agent.outbox then agent:requests() end
    local course = course_of(agent, status)
    made[at], live = course.number, course.live
    if recorder.has_failed then break end
  end
  return state_of(agent.bb), (table.unpack or unpack)(made)
end

return recorder
