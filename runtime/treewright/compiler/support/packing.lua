-- Packing a save, so that any JSON library can carry it. What one would refuse or change becomes a note:
-- a table whose "$" says what it stands for.
local pack_save, unpack_save
do
  local DEEPEST = 24
  -- Not from math.huge, which is finite on some hosts.
  local ODD_NUMBERS = { inf = 1 / 0, ["-inf"] = -1 / 0, nan = 0 / 0 }
  local SIMPLE = { boolean = true, number = true, string = true }

  -- JSON keeps 14 digits, and does not tell 2.0 from 2.
  local function pack_number(value)
    local text = tostring(value)
    if value ~= value then
      text = "nan"
    elseif value == ODD_NUMBERS.inf or value == -ODD_NUMBERS.inf then
      text = value > 0 and "inf" or "-inf"
    elseif value > -1e14 and value < 1e14 and not text:find("%.0$") and tonumber(("%.14g"):format(value)) == value then
      return value
    elseif tonumber(text) ~= value then
      text = ("%.16e"):format(value)
    end
    return { ["$"] = "number", text = text }
  end

  local function is_list_or_record(source)
    local count, names = 0, 0
    for key in next, source, nil do
      count = count + 1
      if type(key) == "string" and key ~= "$" then names = names + 1 end
    end
    -- dkjson takes a lone `n` for the length of a list.
    if names > 0 then return names == count and not (count == 1 and type(source.n) == "number") end
    for position = 1, count do
      if source[position] == nil then return false end
    end
    return true
  end

  -- `stand_in(value)` gives what to write for a value that is not to be copied, and any data to put in `objects`.
  function pack_save(whole, stand_in)
    local packed, sources, depths, tables, objects, is_data = {}, {}, {}, {}, {}, {}
    local numbered = {}
    local function visit(value, depth, in_data)
      if SIMPLE[type(value)] then return end
      if not packed[value] then
        local instead, data = stand_in(value, in_data)
        packed[value] = instead or {}
        if data ~= nil then
          objects[#objects + 1] = data
          instead.at = #objects
          visit(data, 1, true)
        end
        if instead then return end
        sources[#sources + 1], depths[value], is_data[value] = value, depth % DEEPEST, in_data
        if depth < DEEPEST then return end
      end
      -- A table that is met twice, or lies deep, is written once, apart.
      if depths[value] and not numbered[value] then
        tables[#tables + 1] = packed[value]
        numbered[value] = #tables
      end
    end
    local function written(value)
      if type(value) == "number" then return pack_number(value) end
      if SIMPLE[type(value)] then return value end
      return numbered[value] and { ["$"] = "table", at = numbered[value] } or packed[value]
    end

    visit(whole, 0)
    local visited = 0
    while sources[visited + 1] do
      visited = visited + 1
      local source = sources[visited]
      for key, value in next, source, nil do
        visit(key, depths[source] + 1, is_data[source])
        visit(value, depths[source] + 1, is_data[source])
      end
    end
    for position = 1, #sources do
      local source = sources[position]
      local target, items = packed[source], not is_list_or_record(source) and {}
      if items then target["$"], target.items = "pairs", items end
      for key, value in next, source, nil do
        if items then
          items[#items + 1] = written(key)
          items[#items + 1] = written(value)
        else
          target[key] = written(value)
        end
      end
    end
    for position = 1, #objects do objects[position] = written(objects[position]) end
    local saved = packed[whole]
    saved.tables, saved.objects = tables[1] and tables, objects[1] ~= nil and objects or nil
    return saved
  end

  -- A copy of the save with its notes read, if it `has_notes`; or nil and what is wrong.
  function unpack_save(saved, has_notes, agent, is_plain, decode)
    local copies, pending, objects, problem = {}, {}, {}, nil
    local function listed(name) return has_notes and type(saved[name]) == "table" and saved[name] or NO_CHILDREN end
    local function read(value)
      -- A decoder may have made every number a float.
      if has_notes and type(value) == "number" and value % 1 == 0 then return floor(value) end
      if type(value) ~= "table" or not is_plain(value) then return value end
      local note = has_notes and rawget(value, "$")
      if note == "owner" or note == "shared" then return agent[note] end
      if note == "object" and listed("objects")[value.at] ~= nil then return objects[value.at] end
      local number = note == "number" and (ODD_NUMBERS[value.text] or tonumber(tostring(value.text)))
      if number then return number end
      local source = value
      if note == "table" then source = listed("tables")[value.at] end
      if type(source) ~= "table" or note and note ~= "table" and note ~= "pairs" then
        problem = 'is damaged: it has a "' .. tostring(note) .. '" that stands for nothing'
        return nil
      end
      if not copies[source] then copies[source], pending[#pending + 1] = {}, source end
      return copies[source]
    end
    local function read_whole(value)
      local result = read(value)
      while pending[1] do
        local source = table.remove(pending)
        local target = copies[source]
        if not (has_notes and rawget(source, "$") == "pairs") then
          for key, item in next, source, nil do
            local name = read(key)
            if name ~= nil then target[name] = read(item) end
          end
        elseif type(source.items) == "table" then
          for position = 1, #source.items, 2 do
            local key = read(source.items[position])
            if key ~= nil then target[key] = read(source.items[position + 1]) end
          end
        else
          problem = 'is damaged: it has "pairs" with no items'
        end
      end
      return result
    end

    local encoded = listed("objects")
    if encoded[1] ~= nil and not decode then return nil, "was saved with `encode`, so it needs the option `decode`" end
    for position = 1, #encoded do objects[position] = decode(read_whole(encoded[position])) end
    local whole = read_whole(saved)
    return not problem and whole, problem
  end
end
