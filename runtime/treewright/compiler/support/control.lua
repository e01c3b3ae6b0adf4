-- The `children` of a control type's update.
local function new_children(agent, node)
  local record = { round = 0 }
  -- The round in which each child was last left running.
  local running = {}
  local function child_at(position)
    if not (agent.busy and agent[node.children_slot] == record and agent[node.slot]) then
      error("`children` can only be used while its node's update runs", 3)
    end
    return node.children[position]
      or error("there is no child " .. show(position) .. "; the node has " .. #node.children, 3)
  end
  record.children = { count = #node.children }

  function record.children.tick(position)
    local child = child_at(position)
    if agent.busy == "stopping" then return "failure" end
    if running[position] == record.round then
      error("child " .. position .. " is still running, and was already ticked in this tick", 2)
    end
    running[position] = record.round
    local result = record.functions[child.index](agent)
    if result ~= "running" then running[position] = nil end
    return result
  end

  function record.children.abort(position)
    local child = child_at(position)
    if agent.busy == "stopping" then return end
    running[position] = nil
    abort(agent, child.index, node.index, "control")
  end
  return record
end

function _rt.children(agent, index, functions)
  local node = nodes[index]
  local record = agent[node.children_slot] or new_children(agent, node)
  agent[node.children_slot], record.functions, record.round = record, functions, record.round + 1
  return record.children
end
