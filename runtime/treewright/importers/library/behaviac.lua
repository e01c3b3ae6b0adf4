-- behaviac's numbers, which have the ranges and the rounding of their C# and C++ types.
local behaviac = {}

-- A whole number: the fraction is cut off, and one past the end of the range comes round to its start.
local function whole(lowest, size)
  return function(number)
    if number - number ~= 0 then error("a whole number was divided by zero", 2) end
    number = number < 0 and math.ceil(number) or math.floor(number)
    if size then return (number - lowest) % size + lowest end
    return number
  end
end

behaviac.sbyte, behaviac.ubyte = whole(-128, 256), whole(0, 256)
behaviac.short, behaviac.ushort = whole(-32768, 65536), whole(0, 65536)
behaviac.int, behaviac.uint = whole(-2147483648, 4294967296), whole(0, 4294967296)
behaviac.long = whole()

function behaviac.ulong(number)
  number = behaviac.long(number)
  return number < 0 and number + 2 ^ 64 or number
end

-- As C# converts: a half goes to the even side.
function behaviac.round(number)
  local below = math.floor(number)
  local rest = number - below
  return (rest > 0.5 or rest == 0.5 and below % 2 == 1) and below + 1 or below
end

-- The nearest number that a 32-bit float holds.
local function single(number)
  local size = math.abs(number)
  if size >= 2 ^ 128 - 2 ^ 103 then return number * math.huge end
  if size < 2 ^ -126 then return behaviac.round(number * 2 ^ 149) * 2 ^ -149 end
  -- Veltkamp's splitting, which keeps the first 24 bits.
  local spread = number * (2 ^ 29 + 1)
  return spread - (spread - number)
end
behaviac.single = single

local FORMATS = { "%.6g", "%.7g", "%.8g", "%.9g" }

-- A float, or a sum of two. The result is the shortest decimal that stands for that float, so that it
-- compares with a written number as it did there: 0.1 + 0.2 is 0.3.
function behaviac.float(left, sign, right)
  local result = single(left)
  if sign then
    right = single(right)
    result = single(
      sign == "+" and result + right or sign == "-" and result - right or sign == "*" and result * right
        or result / right
    )
  end
  if result % 1 == 0 and math.abs(result) <= 2 ^ 24 then return math.floor(result) end
  for index = 1, #FORMATS do
    local short = tonumber(FORMATS[index]:format(result))
    if short and single(short) == result then return short end
  end
  return result
end

-- Another agent, with a property's default filled in if it has no value yet.
function behaviac.having(agent, name, default)
  if agent[name] == nil then agent[name] = default end
  return agent
end

return behaviac
