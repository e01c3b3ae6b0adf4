-- A row holds only its values. Its metatable, which the rows of one tree share, knows the rest.
local function copy(value)
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, item in next, value, nil do twin[key] = copy(item) end
  return twin
end

local function kind(Tree, names)
  return { __index = function(row, key)
    if key == "new" then
      return function(owner, options)
        if owner == row then error(Tree.name .. ": call new with a dot, as in row.new(owner)", 2) end
        if options and type(options) ~= "table" then return Tree.new(owner, options) end
        return Tree.new(owner, setmetatable({ roster_row = row }, { __index = options or nil }))
      end
    elseif key == "params" then
      local params = {}
      for place = 1, #names do params[names[place]] = copy(rawget(row, place)) end
      return params
    elseif key == "tree" then
      return Tree
    end
    return Tree[key]
  end }
end
