-- Arguments stay as written. A node that may change its `args` or `params` has its own for each entry.

-- The tables among parameters that came from a file; the game's own are never copied. A node's copy
-- maps to the table that it was made from, where that is known.
local written = setmetatable({}, { __mode = "k" })

function _rt.written(value)
  local _, tables = detach(value, function() return false end)
  for each in next, tables, nil do written[each] = true end
  return value
end

-- Tables that a subtree's Lua argument made around written ones, with how many levels of them may follow.
local wrappers = setmetatable({}, { __mode = "k" })

local function wrapper(value, levels)
  if type(value) ~= "table" then return false end
  if levels > 0 and not written[value] and getmetatable(value) == nil then
    for _, item in next, value, nil do
      if wrapper(item, levels - 1) then written[value], wrappers[value] = true, levels end
    end
  end
  return written[value]
end
_rt.wrapper = wrapper

local function is_the_games(value) return not written[value] end

local function copy(value)
  if not written[value] then return value end
  local twin, twins = detach(value, is_the_games)
  for original, each in next, twins, nil do
    if each ~= original then written[each], wrappers[each] = original, wrappers[original] end
  end
  return twin
end

-- The copy of a value that is evaluated at each tick. A live node keeps what it had, `own`, of the same table.
local function renewed(value, own, levels)
  local level = wrappers[value]
  if level and type(own) == "table" and (not levels or level < levels) then
    local twin = {}
    written[twin], wrappers[twin] = true, level
    for key, item in next, value, nil do twin[key] = renewed(item, own[key], level) end
    return twin
  end
  local origin = written[own]
  if not (written[value] and (origin == value or origin == true)) then return copy(value) end
  written[own] = value
  return own
end

-- Whether a table that was passed on can serve again, which saves making one at every tick.
-- `source` has `count` keys, apart from those in `lua`, which are evaluated anew.
local function intact(own, source, count, lua)
  for name, value in next, own, nil do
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
    for name in next, source, nil do
      if not (lua and lua[name]) then count = count + 1 end
    end
    if not intact(own, source, count, lua) then own = nil end
  end
  if not own then
    own = {}
    written[own] = true
    for name, value in next, source, nil do own[name] = copy(value) end
    return own
  end
  for name in next, lua or NO_CHILDREN, nil do own[name] = renewed(source[name], is_live and own[name]) end
  return own
end

function _rt.written_names(params)
  local names = {}
  for name, value in next, params, nil do names[name] = written[value] and true end
  return names
end
