-- JSON: any value written within bounds, and the editor's lines read.
local concat, find, format, gsub, match, sub =
  table.concat, string.find, string.format, string.gsub, string.match, string.sub
local next, pcall, rawget, tostring, type = next, pcall, rawget, tostring, type

local VALUE_LEVELS, VALUE_ITEMS, VALUE_CHARACTERS = 4, 100, 500

-- MoonSharp's patterns see only a character's low byte, so one that is wider than a byte can come here.
local function escape(c) return string.char(c:byte()) == c and format("\\u%04x", c:byte()) or c end
local function quote(text) return '"' .. gsub(text, "[^ !#-[%]^-\255]", escape) .. '"' end

-- The game's own __tostring may raise, and that must not reach the game.
local function text_of(value)
  local ok, text = pcall(tostring, value)
  return ok and type(text) == "string" and text or "<" .. type(value) .. ">"
end

local room -- how many more items the value being written may have
local function write(value, levels)
  local kind = type(value)
  if kind == "string" then
    return quote(#value > VALUE_CHARACTERS and sub(value, 1, VALUE_CHARACTERS) .. "..." or value)
  elseif kind == "number" then
    if value - value ~= 0 then return value ~= value and '"nan"' or value > 0 and '"inf"' or '"-inf"' end
    return (gsub(tostring(value), ",", "."))
  elseif kind == "boolean" or kind == "nil" then
    return value == nil and "null" or tostring(value)
  elseif kind == "function" or kind == "thread" or kind ~= "table" and getmetatable(value) == nil then
    return '"<' .. kind .. '>"'
  elseif getmetatable(value) ~= nil then -- one of the game's objects: its name, or else its own fields
    local ok, name = pcall(tostring, value)
    if ok and type(name) == "string" and not find(name, ": 0?x?%x+$") then return write("<" .. name .. ">") end
    if kind ~= "table" then return '"<' .. kind .. '>"' end
    levels = math.min(levels, 1)
  end
  if levels == 0 then return '"<table>"' end
  local keys, parts, listed, cut = {}, {}, true, false
  for key in next, value, nil do
    if #keys >= room then cut = true break end
    keys[#keys + 1] = key
  end
  room = room - #keys
  for i = 1, #keys do listed = listed and rawget(value, i) ~= nil end
  listed = listed and #keys > 0
  for i, key in ipairs(keys) do
    local item = write(rawget(value, listed and i or key), levels - 1)
    parts[i] = listed and item or quote(text_of(key)) .. ":" .. item
  end
  if cut then parts[#parts + 1] = listed and '"..."' or '"...":"..."' end
  return listed and "[" .. concat(parts, ",") .. "]" or "{" .. concat(parts, ",") .. "}"
end

local function json(value, levels)
  room = VALUE_ITEMS
  return write(value, levels or VALUE_LEVELS)
end

local function list(parts) return "[" .. concat(parts, ",") .. "]" end

-- Where strings are UTF-16, as in a Lua written in C#, a character is not spelt in bytes.
local IS_WIDE = pcall(string.char, 256) and string.char(256) ~= string.char(0)

local function character(code)
  if code < 128 or IS_WIDE and code < 65536 then return string.char(code) end
  if IS_WIDE then return string.char(0xD7C0 + math.floor(code / 1024), 0xDC00 + code % 1024) end
  local tail, ceiling = "", 64
  repeat
    tail = string.char(128 + code % 64) .. tail
    code = math.floor(code / 64)
    ceiling = math.floor(ceiling / 2)
  until code < ceiling
  return string.char(256 - 2 * ceiling + code) .. tail
end

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }
local function read_string(text, at)
  local parts = {}
  while true do
    local stop = assert(find(text, '["\\]', at))
    parts[#parts + 1] = sub(text, at, stop - 1)
    if sub(text, stop, stop) == '"' then return concat(parts), stop + 1 end
    local high, low = match(text, "^u([dD][89abAB]%x%x)\\u([dD]%x%x%x)", stop + 1)
    local unit = match(text, "^u(%x%x%x%x)", stop + 1)
    local code = high and (tonumber(high, 16) - 0xD7C0) * 1024 + tonumber(low, 16) % 1024 or unit and tonumber(unit, 16)
    parts[#parts + 1] = code and character(code) or assert(ESCAPES[sub(text, stop + 1, stop + 1)])
    at = stop + (high and 12 or code and 6 or 2)
  end
end

local function read(text, at, levels)
  local first
  first, at = match(text, "^%s*(.)()", at)
  if first == '"' then return read_string(text, at) end
  if first ~= "{" and first ~= "[" then
    local word, after = match(text, "^([%w.+-]+)()", at - 1)
    if word == "null" then return nil, after end
    return word == "true" or word ~= "false" and assert(tonumber(word)), after
  end
  local result, count, close = {}, 0, first == "{" and "}" or "]"
  local mark, after = match(text, "^%s*(.)()", at)
  assert(levels > 0)
  if mark == close then return result, after end
  repeat
    count = count + 1
    local key = count
    if first == "{" then
      key, at = read_string(text, assert(match(text, '^%s*"()', at)))
      at = assert(match(text, "^%s*:()", at))
    end
    result[key], at = read(text, at, levels - 1)
    mark, at = match(text, "^%s*(.)()", at)
  until mark ~= ","
  assert(mark == close)
  return result, at
end

return { value = json, quote = quote, text_of = text_of, list = list, read = read }
