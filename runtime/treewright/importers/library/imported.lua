-- What imported scripts need from their first languages, and Lua lacks.
local imported = {}

-- Whether C++ or JavaScript takes the value for true.
function imported.truth(value)
  return value ~= nil and value ~= false and value ~= 0 and value ~= "" and value == value
end

-- A + that joins text.
function imported.add(left, right)
  if type(left) == "string" or type(right) == "string" then return tostring(left) .. tostring(right) end
  return left + right
end

-- An index that counts lists from 0.
function imported.at(container, index)
  return container[type(index) == "number" and index + 1 or index]
end

function imported.truncate(number)
  return number < 0 and math.ceil(number) or math.floor(number)
end

-- "&", "|" or "^" on whole numbers, on every Lua.
function imported.bits(left, operator, right)
  local function combine(a, b)
    if operator == "&" then return a and b elseif operator == "|" then return a or b end
    return a ~= b
  end
  local result, place = 0, 1
  for _ = 1, 53 do
    if (left == 0 or left == -1) and (right == 0 or right == -1) then break end
    if combine(left % 2 == 1, right % 2 == 1) then result = result + place end
    left, right, place = math.floor(left / 2), math.floor(right / 2), place * 2
  end
  return combine(left < 0, right < 0) and result - place or result
end

local function is_data(value)
  return type(value) == "table" and getmetatable(value) == nil
end

-- Structs and lists are compared and assigned by value.
function imported.same(left, right)
  if left == right or not (is_data(left) and is_data(right)) then return left == right end
  for key, value in pairs(left) do
    if not imported.same(value, right[key]) then return false end
  end
  for key in pairs(right) do
    if left[key] == nil then return false end
  end
  return true
end

function imported.copy(value, copies)
  if not is_data(value) then return value end
  copies = copies or {}
  if not copies[value] then
    copies[value] = {}
    for key, item in pairs(value) do copies[value][key] = imported.copy(item, copies) end
  end
  return copies[value]
end

function imported.find(list, wanted)
  for index = 1, #list do
    if imported.same(list[index], wanted) then return index end
  end
end

function imported.remove(list, unwanted)
  local index = imported.find(list, unwanted)
  if index then table.remove(list, index) end
end

function imported.clear(list)
  for index = #list, 1, -1 do list[index] = nil end
end

function imported.untranslated(source)
  error("this was not translated; write it in Lua: " .. source, 2)
end

return imported
