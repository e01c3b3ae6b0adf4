-- Gives Lua 5.2 the library of LuaJIT, whose syntax and numbers it shares. Runs first in a new state.
local bit32, floor, log, concat = bit32, math.floor, math.log, table.concat

-- LuaJIT rounds half to even, and its results have a sign.
local function tobit(x)
  local whole = floor(x + 0.5)
  if whole - x == 0.5 then whole = whole - whole % 2 end
  return (whole + 2 ^ 31) % 2 ^ 32 - 2 ^ 31
end

local function folding(operation)
  return function(x, ...)
    x = tobit(x)
    for i = 1, select("#", ...) do x = operation(x, tobit((select(i, ...)))) end
    return tobit(x)
  end
end

local function shifting(operation)
  return function(x, places) return tobit(operation(tobit(x), tobit(places) % 32)) end
end

bit = {
  tobit = tobit,
  band = folding(bit32.band), bor = folding(bit32.bor), bxor = folding(bit32.bxor),
  lshift = shifting(bit32.lshift), rshift = shifting(bit32.rshift), arshift = shifting(bit32.arshift),
  rol = shifting(bit32.lrotate), ror = shifting(bit32.rrotate),
}

function bit.bnot(x) return -1 - tobit(x) end

function bit.bswap(x)
  local swapped = 0
  for place = 0, 24, 8 do swapped = swapped * 256 + bit32.extract(tobit(x), place, 8) end
  return tobit(swapped)
end

function bit.tohex(x, digits)
  digits, x = digits or 8, tobit(x) % 2 ^ 32
  local halves = {}
  for i, half in ipairs({ floor(x / 65536), x % 65536 }) do
    halves[i] = (digits < 0 and "%04X" or "%04x"):format(half)
  end
  return concat(halves):sub(9 - math.min(math.abs(digits), 8))
end

function math.log10(x) return log(x, 10) end

function coroutine.isyieldable() return not select(2, coroutine.running()) end

function table.getn(list) return #list end

function table.maxn(list)
  local most = 0
  for key in next, list, nil do
    if type(key) == "number" and key > most then most = key end
  end
  return most
end

local function visiting(entries)
  return function(list, visit)
    for key, value in entries(list) do
      local result = visit(key, value)
      if result ~= nil then return result end
    end
  end
end
table.foreach, table.foreachi = visiting(pairs), visiting(ipairs)

function table.move(from, first, last, start, to)
  to = to or from
  local is_onward = to ~= from or start <= first
  for i = is_onward and first or last, is_onward and last or first, is_onward and 1 or -1 do
    to[start + i - first] = from[i]
  end
  return to
end

unpack = table.unpack
_VERSION = "Lua 5.1"
_G.bit32, rawlen, table.pack, table.unpack = nil, nil, nil, nil
