-- Errors. The line map at the end of the file says whose script each line holds.
local function position_at(level)
  local _, text = pcall(error, "", level + 2)
  local chunk, line = text:match("^(.*):(%d+): $")
  return chunk, tonumber(line)
end
local OWN_CHUNK, DEEPEST_FRAME = position_at(1), 2000

local function script_at(line)
  for first, count, index, field, offset in _rt.lines:gmatch("(%d+),(%d+),(%d+),(%d+),(%d+)") do
    local into = line - tonumber(first)
    if into >= 0 and into < tonumber(count) then
      offset = tonumber(offset)
      return tonumber(index), _rt.fields[tonumber(field)], offset > 0 and offset + into or 0
    end
  end
end

-- The message handler of a tick, which runs while the script is still on the stack.
local function locate(cause)
  if cause == HALT then return cause end
  local failure = { cause = cause, node = 0, line = 0 }
  for level = 2, DEEPEST_FRAME do
    local chunk, at = position_at(level)
    if at and chunk == OWN_CHUNK then
      local index, field, line = script_at(at)
      if field and field:find("^modules%.") then
        failure.module = failure.module or "module " .. field:sub(#"modules." + 1) .. ":" .. line
      elseif field and field:find("^nodes%.") then
        failure.module = failure.module or field:sub(#"nodes." + 1) .. ":" .. line
        failure.line_in_file = failure.line_in_file or line
      elseif index then
        if failure.line == 0 then failure.line = line end
        if field then
          failure.node, failure.field = index, field
          break
        end
      end
    end
  end
  return failure
end

local function explain(failure)
  -- Running out of memory or stack can pass the handler by.
  if type(failure) ~= "table" then failure = { cause = failure, node = 0, line = 0 } end
  local node, text = nodes[failure.node], tostring(failure.cause)
  local chunk, line, rest = text:match("^(.-):(%d+): (.*)$")
  if line and chunk == OWN_CHUNK and script_at(tonumber(line)) then text = rest end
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
  local ok, failure = xpcall(action, locate)
  if first_failure or ok or failure == HALT then return first_failure end
  return failure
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
