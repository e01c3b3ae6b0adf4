-- Arguments stay as written. A node that may change its `args` or `params` has its own for each entry.

-- The tables among parameters that came from a file; the game's own are never copied. A node's copy
-- maps to the table that it was made from, where that is known.
local written = setmetatable({}, { __mode = "k" })

function _rt.written(value)
  local _, tables = detach(value, function() return false end)
  for each in next, tables do written[each] = true end
  return value
end

local function is_the_games(value) return not written[value] end

local function copy(value)
  if not written[value] then return value end
  local twin, twins = detach(value, is_the_games)
  for original, each in next, twins do
    if each ~= original then written[each] = original end
  end
  return twin
end

-- Whether a table that was passed on can serve again, which saves making one at every tick.
-- `source` has `count` keys, apart from those in `lua`, which are evaluated anew.
local function intact(own, source, count, lua)
  for name, value in next, own do
    if source[name] == value and not (lua and lua[name]) then
      count = count - 1
    elseif not (lua and lua[name]) then
      return false
    end
  end
  return count == 0 and getmetatable(own) == nil
end
_rt.intact = intact

function _rt.own_params(source, own, is_live, lua)
  if own and not is_live then
    local count = 0
    for name in next, source do
      if not (lua and lua[name]) then count = count + 1 end
    end
    own = intact(own, source, count, lua) and own
  end
  if not own then
    own = {}
    written[own] = true
    for name, value in next, source do own[name] = copy(value) end
    return own
  end
  for name in next, lua or NO_CHILDREN do
    local value, origin = source[name], is_live and written[own[name]]
    if written[value] and (origin == value or origin == true) then
      written[own[name]] = value
    else
      own[name] = copy(value)
    end
  end
  return own
end

function _rt.written_names(params)
  local names = {}
  for name, value in next, params do names[name] = written[value] and true end
  return names
end
