-- Errors.
local function explain(rt, failure)
  local node, text = rt.nodes[failure.node], tostring(failure.cause)
  local chunk, line, rest = position_in(text)
  if line and chunk == own_chunk and script_at(rt, line) then text = rest end
  if failure.module then text = failure.module .. ": " .. text end
  if failure.field then
    text = failure.field .. (failure.line > 0 and ":" .. failure.line or "") .. ": " .. text
  end
  failure.line = failure.line_in_file or failure.line
  -- A handler or a rule is filed under its tree's root.
  local home = node or rt.nodes[1]
  failure.tree, failure.file, failure.field = home.tree_name or rt.Tree.name, home.tree, failure.field or ""
  if failure.rule then node = nil end -- debug
  if node and not failure.field:find("^handlers%.") then
    failure.id, failure.name = node.id, node.name
    text = node.name .. " (" .. node.id .. "): " .. text
  else
    failure.node, failure.id, failure.name = 0, "", ""
  end
  failure.message = rt.Tree.name .. (home.use and " > " .. home.tree_name or "") .. ": " .. text
  return failure
end

local function attempt(rt, first_failure, action)
  local ok, outcome = xpcall(action, rt.locate)
  local failure = not ok and caught(outcome) or nil
  return first_failure or failure
end

-- Aborts a node whatever its on_exit scripts raise, and gives the first failure.
local function wind_up(agent, node, reason, failure)
  local rt = agent._rt
  local is_live = mark_of(agent, node)
  -- A borrowed mark is gone once the child starts to leave, and the child may still be owed an on_exit.
  for position = 1, (is_live or node.borrows) and #node.children or 0 do
    failure = wind_up(agent, node.children[position], reason, failure)
  end
  if is_live then failure = attempt(rt, failure, function() rt.leave(agent, node, 0, reason) end) end
  -- Its type's on_exit raised, so its own has not run yet.
  local status = node.owed and agent[node.owed]
  if status then
    agent[node.owed] = false
    failure = attempt(rt, failure, function() rt.exits[-node.index](agent, status) end)
  end
  return failure
end

local function raise(rt, agent, failure)
  agent.failure = explain(rt, failure)
  error(agent.failure.message, 0)
end
