-- Errors. The line map at the end of the file says whose script each line holds.
local DEEPEST_FRAME, own_chunk, shift = 2000, nil, 0
local has_debug, traceback = pcall(function() return debug.traceback end)

-- Takes a message apart. Some hosts write a place as "chunk:(line,columns):".
local function position_in(text)
  local chunk, line, rest = text:match("^(.-):%(?(%d+)[%d,)-]*: (.*)$")
  return chunk, line and tonumber(line), rest
end

-- `fail` was written on the line `written_on`, so it shows how many lines were put before the export.
-- Not pcall: in gopher-lua, an error with no handler parts every caller's locals from their closures.
function _rt.find_lines(written_on, fail)
  local chunk, line = position_in(tostring((select(2, xpcall(fail, tostring)))))
  own_chunk, shift = chunk, (line or 0) - written_on
end

local function script_at(line)
  for first, count, index, field, offset in _rt.lines:gmatch("(%d+),(%d+),(%d+),(%d+),(%d+)") do
    local into = line - shift - tonumber(first)
    if into >= 0 and into < tonumber(count) then
      offset = tonumber(offset)
      return tonumber(index), _rt.fields[tonumber(field)], offset > 0 and offset + into or 0
    end
  end
end

-- Notes what a line on the stack says of a failure, and whether that names the node.
local function blame(failure, chunk, at)
  if not at or chunk ~= own_chunk then return false end
  local index, field, line = script_at(at)
  if field and field:find("^modules%.") then
    failure.module = failure.module or "module " .. field:sub(#"modules." + 1) .. ":" .. line
  elseif field and field:find("^nodes%.") then
    failure.module = failure.module or field:sub(#"nodes." + 1) .. ":" .. line
    failure.line_in_file = failure.line_in_file or line
  elseif index then
    if failure.line == 0 then failure.line = line end
    if field then failure.node, failure.field = index, field end
  end
  return failure.field
end

local function search_stack(failure)
  local has_places = false
  for level = 1, DEEPEST_FRAME do
    local _, text = pcall(error, "", level)
    if #text > 1 then
      has_places = true
      if blame(failure, position_in(text)) then return end
    end
  end
  -- Where `error` does not count levels, the message and the traceback still name places.
  if has_places or type(failure.cause) ~= "string" or blame(failure, position_in(failure.cause)) then return end
  for frame in (failure.traceback or ""):gmatch("\n%s*([^\n]+)") do
    if blame(failure, position_in(frame)) then return end
  end
end

-- The message handler of a tick, which runs while the script is still on the stack. Some hosts turn a
-- handler's result into text, so the failure waits in `located` until `caught` is given that result.
local located, located_text
local function locate(cause)
  local text = type(cause) == "string" and cause or "an error that is not text"
  -- A script that catches the halt and raises it again puts its own place first.
  if text:sub(-#HALT) == HALT then return HALT end
  local failure = { cause = cause, node = 0, line = 0 }
  if has_debug and traceback then failure.traceback = traceback("", 2):match("^%s*(.*)") end
  search_stack(failure)
  located, located_text = failure, text
  return text
end

-- The failure behind what `xpcall(..., locate)` gave for an error, or nil if that was a halt.
local function caught(outcome)
  if outcome == HALT then return nil end
  -- Running out of memory or stack can pass the handler by.
  local failure = outcome == located_text and located or { cause = outcome, node = 0, line = 0 }
  located = nil
  return failure
end

local function explain(failure)
  local node, text = nodes[failure.node], tostring(failure.cause)
  local chunk, line, rest = position_in(text)
  if line and chunk == own_chunk and script_at(line) then text = rest end
  if failure.module then text = failure.module .. ": " .. text end
  if failure.field then
    text = failure.field .. (failure.line > 0 and ":" .. failure.line or "") .. ": " .. text
  end
  failure.line = failure.line_in_file or failure.line
  -- A handler is filed under its tree's root.
  local home = node or nodes[1]
  failure.tree, failure.file, failure.field = home.tree_name, home.tree, failure.field or ""
  if node and not failure.field:find("^handlers%.") then
    failure.id, failure.name = node.id, node.name
    text = node.name .. " (" .. node.id .. "): " .. text
  else
    failure.node, failure.id, failure.name = 0, "", ""
  end
  failure.message = Tree.name .. (home.use and " > " .. home.tree_name or "") .. ": " .. text
  return failure
end

local function attempt(first_failure, action)
  local ok, outcome = xpcall(action, locate)
  local failure = not ok and caught(outcome) or nil
  return first_failure or failure
end

-- Aborts a node whatever its on_exit scripts raise, and gives the first failure.
local function wind_up(agent, node, reason, failure)
  local is_live = mark_of(agent, node)
  -- A borrowed mark is gone once the child starts to leave, and the child may still be owed an on_exit.
  for position = 1, (is_live or node.borrows) and #node.children or 0 do
    failure = wind_up(agent, node.children[position], reason, failure)
  end
  if is_live then failure = attempt(failure, function() leave(agent, node, 0, reason) end) end
  -- Its type's on_exit raised, so its own has not run yet.
  local status = node.owed and agent[node.owed]
  if status then
    agent[node.owed] = false
    failure = attempt(failure, function() exits[-node.index](agent, status) end)
  end
  return failure
end

local function raise(agent, failure)
  agent.failure = explain(failure)
  error(agent.failure.message, 0)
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
