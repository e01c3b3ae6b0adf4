-- The nodes that shuffle or score. Each keeps a list of its children in the order of trying.
local sort_keys
local function higher_key(one, other)
  if sort_keys[one] ~= sort_keys[other] then return sort_keys[one] > sort_keys[other] end
  return one < other
end

function _rt.scores(agent, slot)
  local order = agent[slot] or {}
  agent[slot], order.scores = order, order.scores or {}
  return order.scores
end

-- Lists the children with a score above 0, best first.
function _rt.rank(agent, index)
  local node = nodes[index]
  local order, count = agent[node.order], 0
  for position = 1, #node.children do
    local child = node.children[position].index
    if order.scores[child] > 0 then
      count = count + 1
      order[count] = child
    end
  end
  -- Removed, not set to nil, which gopher-lua would go on sorting.
  for _ = count + 1, #order do table.remove(order) end
  sort_keys = order.scores
  table.sort(order, higher_key)
end

-- Sorting by weight over an exponential draw picks each place in proportion to the weights left.
function _rt.shuffle(agent, index)
  local node = nodes[index]
  local scores = _rt.scores(agent, node.order)
  for position = 1, #node.children do
    local child = node.children[position]
    scores[child.index] = child.weight == 0 and 0 or (child.weight or 1) / -math.log(draw(agent))
  end
  _rt.rank(agent, index)
end

-- After new scores: puts the live child behind only those that beat it by more than the margin.
function _rt.defend(agent, index, margin)
  local node = nodes[index]
  local order, current = agent[node.order], agent[node.slot]
  local score = order.scores[current]
  if not (score > 0) then return abort(agent, current, index, "score") end
  for position = #order, 2, -1 do
    if order[position] == current and not (order.scores[order[position - 1]] > score + margin) then
      order[position], order[position - 1] = order[position - 1], current
    end
  end
end

-- Runs children in that order while they give `onward`, from the child `first`, or from the start if 0.
function _rt.try_in_order(agent, index, functions, first, onward)
  local node = nodes[index]
  local order, result = agent[node.order], onward
  for position = 1, #order do
    local child = order[position]
    if first == 0 or first == child then
      first, result = 0, functions[child](agent)
      if result == "running" and agent[node.slot] ~= child then _rt.switch(agent, node.slot, child) end
      if result ~= onward then break end
    end
  end
  return result
end
