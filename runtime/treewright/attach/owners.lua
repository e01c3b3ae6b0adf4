-- Reading and writing an agent's owner, which may be userdata or keep its fields behind a metatable.
local JSON = require("json")
local json, quote, text_of = JSON.value, JSON.quote, JSON.text_of
local concat, abs = table.concat, math.abs

local UNDECLARED_FIELDS = 100

local function get(owner, key) return owner[key] end
local function put(owner, key, value) owner[key] = value end
local function cause(problem) return (text_of(problem):gsub("^[^\n]-:%(?%d[%d,)-]*: ", "")) end

local function add_own_fields(owner, values, agent)
  local room = UNDECLARED_FIELDS
  for key, value in pairs(owner) do
    if room == 0 then return end
    if type(key) == "string" and type(value) ~= "function" and values[key] == nil and not rawequal(value, agent) then
      values[key], room = value, room - 1
    end
  end
end

-- The owner's fields that differ from what the editor was last told.
local function changes(record, declared)
  local owner, values, parts = record.agent.owner, {}, {}
  for _, key in ipairs(owner ~= nil and declared or {}) do
    local ok, value = pcall(get, owner, key)
    if ok then values[key] = value else values[key] = "<error: " .. cause(value) .. ">" end
  end
  pcall(add_own_fields, owner, values, record.agent)
  local old, new = record.told_owner or {}, {}
  for key, value in next, values, nil do
    -- Most fields are plain and stand still, so those are compared without being written out.
    local kind = type(value)
    local plain = kind == "boolean" or kind == "number" and value == value
    new[key] = value
    if not plain then new[key] = json(value, 1) end
    if old[key] ~= new[key] then parts[#parts + 1] = quote(key) .. ":" .. (plain and json(value) or new[key]) end
  end
  for key in next, old, nil do
    if new[key] == nil then parts[#parts + 1] = quote(key) .. ":null" end
  end
  record.told_owner = new
  return "{" .. concat(parts, ",") .. "}"
end

local function refuse(key, reason) error("self." .. text_of(key) .. " cannot be set: " .. reason, 0) end

-- Raises, with the reason, if the write has no effect. `may_shadow` lets a plain value hide a getter.
local function write(record, key, value, may_shadow)
  local owner = record.agent.owner
  local meta = getmetatable(owner)
  meta = type(meta) == "table" and meta or {}
  local setter = rawget(meta, "__treewright_set")
  if setter then
    local ok, taken, reason = pcall(setter, owner, key, value)
    if not ok then refuse(key, cause(taken)) end
    if taken == false then refuse(key, text_of(reason or "the game refuses it")) end
    if taken then return end
  end
  local readable, old = pcall(get, owner, key)
  if not may_shadow and readable and old ~= nil and type(owner) == "table" and rawget(owner, key) == nil
    and type(rawget(meta, "__index")) == "function" and not rawget(meta, "__newindex") then
    refuse(key, "it has a getter and no setter")
  end
  local ok, problem = pcall(put, owner, key, value)
  if not ok then refuse(key, cause(problem)) end
  local _, now = pcall(get, owner, key)
  if not readable or old == value then return end
  if now == old then refuse(key, "the owner ignores the write, and it is still " .. json(old, 1)) end
  record.written = record.written or {}
  record.written[key] = { old = old, new = now }
end

-- A message about a write that the game has undone. A number that has only drifted since is not undone.
local function undone(record)
  local written = record.written
  record.written = nil
  for key, was in next, written, nil do
    local ok, now = pcall(get, record.agent.owner, key)
    local numbers = type(now) == "number" and type(was.old) == "number" and type(was.new) == "number"
    if ok and (now == was.old or numbers and abs(now - was.old) < abs(now - was.new)) then
      return "self." .. text_of(key) .. " did not last: the game set it to " .. json(now, 1) .. " before the next tick"
    end
  end
end

return { changes = changes, write = write, undone = undone }
