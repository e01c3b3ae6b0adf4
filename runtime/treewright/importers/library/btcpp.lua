-- Values as BehaviorTree.CPP has them: converted when they are read, with true as 1 and false as 0.
-- A function that takes `enums` looks an enum's name up there. What cannot be converted gives nil.
local btcpp = {}

-- Numbers this near to each other are equal.
local SLACK = 2 ^ -23
local WORDS = { ["true"] = 1, True = 1, TRUE = 1, ["false"] = 0, False = 0, FALSE = 0 }

-- The number that a text starts with, and whether that is all of it.
local function leading(text)
  local digits = text:match("^%-?%d+%.?%d*") or text:match("^%-?%.%d+")
  if not digits then return nil, false end
  digits = digits .. (text:match("^[eE][-+]?%d+", #digits + 1) or "")
  return tonumber(digits), digits == text
end

local function named(text, enums)
  return enums and text:find("^%u[%u%d_]+$") and tonumber(enums[text]) or nil
end

-- An enum whose number the game does not give stands for its own name.
function btcpp.enum(value, name)
  if value == nil then return name end
  return value
end

function btcpp.number(value, enums)
  if type(value) == "boolean" then return value and 1 or 0 end
  if type(value) ~= "string" then return value end
  return WORDS[value] or named(value, enums) or leading(value)
end

function btcpp.integer(value)
  if type(value) == "string" then return tonumber(value:match("^%-?%d+") or "") end
  value = btcpp.number(value)
  return value and math.floor(value)
end

function btcpp.boolean(value)
  value = btcpp.number(value)
  return value and value ~= 0
end

function btcpp.truth(value)
  local number = btcpp.number(value)
  if number then return number ~= 0 end
  return value ~= nil and value ~= ""
end

-- The text of a value that is not an integer there, even where it is whole.
function btcpp.decimal(value)
  if type(value) == "string" or value == nil then return value end
  return ("%f"):format(btcpp.number(value))
end

function btcpp.text(value)
  if type(value) == "boolean" then return value and "1" or "0" end
  if type(value) ~= "number" then return value end
  return (value % 1 == 0 and "%.0f" or "%f"):format(value == 0 and 0 or value)
end

-- For a port of no known type: the number or boolean that a text plainly is.
function btcpp.plain(value)
  if type(value) ~= "string" or value:find("^%-?0%d") then return value end
  if WORDS[value] then return WORDS[value] == 1 end
  local number, is_all = leading(value)
  return is_all and number or value
end

-- Text such as "1;2;3" gives a new list, whose items `read` converts. A list is given back as it is.
function btcpp.list(value, read)
  if value == nil or type(value) == "table" then return value end
  local items, text = {}, tostring(value)
  if text ~= "" and text:sub(-1) ~= ";" then text = text .. ";" end
  for item in text:gmatch("(.-);") do items[#items + 1] = read(item) end
  return items
end

-- Two texts are taken as they are, and any other pair as numbers.
local function pair(left, right, enums)
  if type(left) == "string" and type(right) == "string" then return left, right end
  return btcpp.number(left, enums), btcpp.number(right, enums)
end

function btcpp.add(left, right)
  left, right = pair(left, right)
  return type(left) == "string" and left .. right or left + right
end

function btcpp.equal(left, right, enums)
  local first, second = pair(left, right, enums)
  if type(first) ~= "number" or type(second) ~= "number" then return left == right end
  return math.abs(first - second) <= SLACK
end

function btcpp.less(left, right, enums)
  left, right = pair(left, right, enums)
  return left < right
end

-- A key that holds a number goes on holding one, and so does a boolean for as long as it gets 0 or 1.
function btcpp.assigned(old, new, enums)
  if type(old) ~= "number" and type(old) ~= "boolean" then return new end
  local number = btcpp.number(new, enums) or new
  if type(old) == "boolean" and (number == 0 or number == 1) then return number == 1 end
  return number
end

local function case_number(value, enums)
  if type(value) == "number" then return tonumber(btcpp.decimal(value)) end
  if type(value) == "boolean" then return btcpp.number(value) end
  if type(value) ~= "string" then return nil end
  local number, is_all = leading(value)
  return named(value, enums) or is_all and number or nil
end

-- Whether a Switch takes this case.
function btcpp.matches(value, case, enums)
  if value == case then return value ~= nil end
  value, case = case_number(value, enums), case_number(case, enums)
  return value ~= nil and case ~= nil and btcpp.equal(value, case)
end

return btcpp
