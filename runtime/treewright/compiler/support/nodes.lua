-- Nodes. An agent keeps its state in numbered slots; a node's slot is false unless it is live.
-- That of a node with `marks_child` holds the number of its current child, or 0.
local nodes, exits = _n, _x
local Tree, Agent = { nodes = nodes, bound = {}, debug = false, crowd = new_crowd }, overlay({}, Agent)
setmetatable(_rt, COMMON)

-- Only restoring and reloading look a node up by its key.
local by_key = setmetatable({}, { __index = function(self, key)
  setmetatable(self, nil)
  for index = 1, #nodes do self[nodes[index].key] = nodes[index] end
  return self[key]
end })
Agent.__index, Agent.tree, _rt.Tree = Agent, Tree, Tree

-- Each row comes after its shape, which holds what it has in common with others in the file.
function _rt.describe(rows)
  for position = 1, #rows do
    local row = setmetatable(rows[position][2], rows[position][1])
    local parent, prefix = nodes[row.parent], ""
    if parent then
      if parent.children == NO_CHILDREN then parent.children = {} end
      parent.children[#parent.children + 1] = row
      prefix = parent.type == "subtree" and parent.key .. "/" or parent.key:sub(1, #parent.key - #parent.id)
    end
    row.index, row.key = #nodes + 1, prefix .. row.id
    nodes[row.index] = row
  end
end

local function leave(agent, node, cause, reason)
  local mark = mark_of(agent, node)
  if node.slot then agent[node.slot] = false end
  if _carrying and agent.carried then agent.carried[node.index] = nil end
  if agent.hook then agent:hook("abort", node.index, cause, reason) end -- debug
  local exit = exits[node.index]
  if exit then exit(agent, "aborted", mark) end
end

local function abort(agent, index, cause, reason)
  local node = nodes[index]
  if not (node and (node.slot and agent[node.slot] or _carrying and carried(agent, index))) then return end
  local children = node.children
  for position = 1, #children do abort(agent, children[position].index, cause, reason) end
  leave(agent, node, cause, reason)
  if agent[PHASE] == "stopping" then halt() end
end
_rt.abort = abort

function _rt.abort_children(agent, index, reason)
  local children = nodes[index].children
  for position = 1, #children do abort(agent, children[position].index, index, reason) end
end

-- The child `winner` of a reactive node keeps running, in place of the one that was.
function _rt.switch(agent, slot, winner)
  if agent[slot] ~= 0 then abort(agent, agent[slot], winner, "takeover") end
  agent[slot] = winner
end

-- A node is about to set something up, so the branch that it takes over from cleans up first.
function _rt.make_way(agent, index)
  local branch = nodes[index]
  local parent = nodes[branch.parent]
  while parent do
    local current = parent.marks_child and not parent.borrows and mark_of(agent, parent)
    if current and current ~= branch.index then abort(agent, current, branch.index, "takeover") end
    branch, parent = parent, nodes[parent.parent]
  end
end

-- The place and name of this tick's next event that a state machine's transitions wait for.
function _rt.next_event(agent, index, after)
  local arrived, wanted = agent.arrived, nodes[index].events
  for position = after + 1, #arrived do
    if wanted[arrived[position].name] then return position, arrived[position].name end
  end
end

function _rt.handle(agent, handlers)
  local arrived = agent.arrived
  for position = 1, #arrived do
    local letter = arrived[position]
    local listeners = handlers[letter.name] or NO_CHILDREN
    for turn = 1, #listeners do _f[listeners[turn]](agent, letter.data) end
  end
end

-- In brackets, as a tail call would leave the traceback with another first level on each Lua.
local function locate(cause) return (locate_in(_rt, cause)) end

-- For the code that all trees share.
Agent._rt, _rt.nodes, _rt.by_key, _rt.exits, _rt.arguments = _rt, nodes, by_key, exits, _c
_rt.leave, _rt.locate = leave, locate
