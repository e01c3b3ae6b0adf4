-- The `children` of a control type's update.
local function pay_debts(agent, node)
  for position = 1, #node.children do pay_debts(agent, node.children[position]) end
  local status = node.owed and agent[node.owed]
  if status then
    agent[node.owed] = false
    exits[-node.index](agent, status)
    if agent[PHASE] == "stopping" then halt() end
  end
end

-- The update caught a child's error with pcall. The child was left in mid-step, so it is aborted.
local function mend(agent, node, record, position)
  pay_debts(agent, node.children[position])
  abort(agent, node.children[position].index, node.index, "error")
  record.unreturned[position], record.running[position] = nil, nil
end

function _rt.mend_children(agent, index)
  local node = nodes[index]
  local record = agent[node.children_slot]
  if next(record.unreturned) == nil then return end
  for position = 1, #node.children do
    if record.unreturned[position] then mend(agent, node, record, position) end
  end
end

-- Only a control type can enter a node again in the tick in which it finished.
local function stop_carrying(marks, node)
  marks[node.index] = nil
  for position = 1, #node.children do stop_carrying(marks, node.children[position]) end
end

local function new_children(agent, node)
  -- The round in which each child was last left running, and the children whose call has not returned.
  local running, unreturned = {}, {}
  local record = { round = 0, running = running, unreturned = unreturned }
  local function child_at(position)
    if not (is_busy(agent) and agent[node.children_slot] == record and agent[node.slot]) then
      error("`children` can only be used while its node's update runs", 3)
    end
    return node.children[position]
      or error("there is no child " .. show(position) .. "; the node has " .. #node.children, 3)
  end
  record.children = { count = #node.children }

  function record.children.tick(position)
    local child = child_at(position)
    if agent[PHASE] == "stopping" then return "failure" end
    if unreturned[position] then mend(agent, node, record, position) end
    if running[position] == record.round then
      error("child " .. position .. " is still running, and was already ticked in this tick", 2)
    end
    running[position], unreturned[position] = record.round, true
    local result = record.functions[child.index](agent)
    unreturned[position] = nil
    if result ~= "running" then
      running[position] = nil
      if _carrying and agent.carried then stop_carrying(agent.carried, child) end
    end
    return result
  end

  function record.children.abort(position)
    local child = child_at(position)
    if agent[PHASE] == "stopping" then return end
    if unreturned[position] then return mend(agent, node, record, position) end
    running[position], unreturned[position] = nil, true
    abort(agent, child.index, node.index, "control")
    unreturned[position] = nil
  end
  return record
end

function _rt.children(agent, index, functions)
  local node = nodes[index]
  local record = agent[node.children_slot] or new_children(agent, node)
  agent[node.children_slot], record.functions, record.round = record, functions, record.round + 1
  -- What is left here is from a tick that was broken off, and has been wound up.
  for position = 1, #node.children do record.unreturned[position] = nil end
  return record.children
end
