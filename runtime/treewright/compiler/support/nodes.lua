-- Nodes. An agent keeps its state in numbered slots; a node's slot is false unless it is live.
-- That of a node with `marks_child` holds the number of its current child, or 0.
local error, next, pcall, select, tonumber, tostring, type, xpcall =
  error, next, pcall, select, tonumber, tostring, type, xpcall
local floor, getmetatable, HUGE = math.floor, getmetatable, math.huge
local nodes, exits = _n, _x
local Tree, Agent = { nodes = nodes, bound = {}, debug = false }, { seen = false }
local by_key, NO_CHILDREN = {}, {}
Agent.__index, Agent.tree, _rt.Tree = Agent, Tree, Tree

-- An agent's first slot is false between ticks and true during one. If its next tick has mail to look at,
-- it is "waiting" and "mailed" instead. It is "stopping" once only aborts may run.
local PHASE = 1
local function is_busy(agent) return agent[PHASE] and agent[PHASE] ~= "waiting" end

function _rt.describe(rows)
  for position = 1, #rows do
    local row = rows[position]
    local parent = nodes[row.parent]
    row.index, row.name, row.children = #nodes + 1, row.name or row.type, NO_CHILDREN
    if parent then
      if parent.children == NO_CHILDREN then parent.children = {} end
      parent.children[#parent.children + 1] = row
      row.use = parent.type == "subtree" and parent.key .. "/" or parent.use
      row.tree, row.tree_name = row.tree or parent.tree, row.tree_name or parent.tree_name
    end
    row.key = (row.use or "") .. row.id
    nodes[row.index], by_key[row.key] = row, row
  end
end

-- A node that cannot keep running has no slot, and one that is live only while its child is borrows
-- that child's. If a reload leaves either kind live on its own, it is carried for a tick.
local function carried(agent, index) return agent.carried and agent.carried[index] end

local function mark_of(agent, node)
  return node.slot and agent[node.slot] or _carrying and carried(agent, node.index)
end

local function leave(agent, node, cause, reason)
  local mark = mark_of(agent, node)
  if node.slot then agent[node.slot] = false end
  if _carrying and agent.carried then agent.carried[node.index] = nil end
  if agent.hook then agent:hook("abort", node.index, cause, reason) end -- debug
  local exit = exits[node.index]
  if exit then exit(agent, "aborted", mark) end
end

-- Raised to unwind a tick in which stop() was called.
local HALT = "the agent was stopped in its tick"
local function halt() error(HALT, 0) end

local function abort(agent, index, cause, reason)
  local node = nodes[index]
  if not (node and (node.slot and agent[node.slot] or _carrying and carried(agent, index))) then return end
  local children = node.children
  for position = 1, #children do abort(agent, children[position].index, cause, reason) end
  leave(agent, node, cause, reason)
  if agent[PHASE] == "stopping" then halt() end
end
_rt.abort = abort

function _rt.halt_if_stopped(agent)
  if agent[PHASE] == "stopping" then halt() end
end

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
