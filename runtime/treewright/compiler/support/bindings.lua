-- Bindings: the functions that a game gives for its own node types.
local binding_fault, functions_of
do
  local KNOWN = { "update", "behavior", "behaviour", "test", "precondition", "on_enter", "on_exit" }
  local CALLABLE = { ["function"] = true, table = true, userdata = true }

  local function index(binding, name) return binding[name] end

  -- A host's object may raise when asked for a member that it lacks.
  local function function_at(binding, name)
    local ok, found = pcall(index, binding, name)
    return ok and CALLABLE[type(found)] and found or nil
  end

  -- Written out, since some hosts find a method's object only in a call with a colon.
  local METHODS = {
    update = function(object, ...) return object:update(...) end,
    behavior = function(object, ...) return object:behavior(...) end,
    behaviour = function(object, ...) return object:behaviour(...) end,
    test = function(object, ...) return object:test(...) end,
    precondition = function(object, ...) return object:precondition(...) end,
    on_enter = function(object, ...) return object:on_enter(...) end,
    on_exit = function(object, ...) return object:on_exit(...) end,
  }

  -- The known functions of a userdata, as a table; nil if it has none. A delegate brings its own object.
  function functions_of(binding)
    local found = {}
    for name, method in next, METHODS, nil do
      local member = function_at(binding, name)
      found[name] = type(member) == "function" and function(...) return method(binding, ...) end or member
    end
    return next(found) and found
  end

  local function is_usable(binding)
    if type(binding) == "function" then return true end
    for position = 1, #KNOWN do
      if function_at(binding, KNOWN[position]) then return true end
    end
    local meta = getmetatable(binding)
    if type(meta) == "table" then return rawget(meta, "__call") end
    -- A hidden metatable may have `__call`.
    return meta ~= nil and type(binding) == "userdata"
  end

  -- How many letters of the longer word are left once the two words' common start and end are taken off.
  local function difference(one, other)
    local shorter, head, tail = math.min(#one, #other), 0, 0
    while head < shorter and one:byte(head + 1) == other:byte(head + 1) do head = head + 1 end
    while head + tail < shorter and one:byte(#one - tail) == other:byte(#other - tail) do tail = tail + 1 end
    return math.max(#one, #other) - head - tail
  end

  local function near_match(binding)
    -- An object's members cannot be listed, so the spellings of other languages are tried.
    local names = {}
    for position = 1, #KNOWN do
      local camel = KNOWN[position]:gsub("_e", "E")
      local pascal = camel:sub(1, 1):upper() .. camel:sub(2)
      names[#names + 1] = function_at(binding, camel) and camel or function_at(binding, pascal) and pascal or nil
    end
    for name in next, type(binding) == "table" and binding or NO_CHILDREN, nil do
      if type(name) == "string" then names[#names + 1] = name end
    end
    table.sort(names)
    local hint, least = "", 3
    for _, name in ipairs(names) do
      for _, known in ipairs(KNOWN) do
        local apart = difference((name:lower():gsub("_", "")), (known:gsub("_", "")))
        if name == known then return "; its `" .. name .. "` is not a function" end
        if apart < least then hint, least = "; it has `" .. name .. "`: did you mean `" .. known .. "`?", apart end
      end
    end
    return hint
  end

  function binding_fault(binding)
    return not is_usable(binding) and "has none of " .. table.concat(KNOWN, ", ") .. near_match(binding)
  end
end
