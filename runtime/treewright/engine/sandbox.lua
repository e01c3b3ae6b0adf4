-- Runs first in a new Lua state. Removes all that reaches outside it, and returns the few
-- privileged functions that the host keeps for itself.
local write_line, python_object, repeatable = ...

local _G, load, loadstring, setfenv = _G, load, loadstring, setfenv
local error, getmetatable, next, pcall, rawget = error, getmetatable, next, pcall, rawget
local select, setmetatable, tostring, type = select, setmetatable, tostring, type
local byte, concat, find, gsub, sort, sub =
  string.byte, table.concat, string.find, string.gsub, table.sort, string.sub

local host = { clock = os.clock, sethook = debug.sethook, traceback = debug.traceback, loadlib = package.loadlib }
host.registry = debug.getregistry()

local ALLOWED = [[ _G _VERSION assert bit bit32 coroutine error getmetatable ipairs math next pairs pcall
  rawequal rawget rawlen rawset select setmetatable string table tonumber tostring type unpack utf8 xpcall ]]
local allowed = {}
for name in ALLOWED:gmatch("%S+") do allowed[name] = true end
for name in next, _G do
  if not allowed[name] then _G[name] = nil end
end
string.dump = nil
getmetatable("").__metatable = false
getmetatable(python_object).__metatable = false

local SEQUENCES = {
  "^[\194-\223][\128-\191]", "^\224[\160-\191][\128-\191]", "^\237[\128-\159][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]", "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]", "^\244[\128-\143][\128-\191][\128-\191]",
}

local function mend(run)
  for i = 1, #SEQUENCES do
    local _, last = find(run, SEQUENCES[i])
    if last then return sub(run, 1, last) .. gsub(sub(run, last + 1), ".", "?") end
  end
  return (gsub(run, ".", "?"))
end

-- Any value as text that Python can decode.
local function text(value)
  local ok, shown = pcall(tostring, value)
  if not ok or type(shown) ~= "string" then return type(value) end
  return (gsub(shown, "[\128-\255][\128-\191]*", mend))
end
host.text = text

function _G.print(...)
  local parts = { ... }
  for i = 1, select("#", ...) do parts[i] = text(parts[i]) end
  write_line(concat(parts, "\t"))
end

-- Lua seeds its hashes from addresses and the clock, so the order of `next` differs from run to run.
-- Keys that are tables go by the number that the host gave them, or else by their `id` or `name`.
host.serials = setmetatable({}, { __mode = "k" })
if repeatable then
  local native, serials = pairs, host.serials
  local RANK = { number = 1, string = 2, boolean = 3 }

  local function place(key)
    if type(key) == "table" then key = serials[key] or rawget(key, "id") or rawget(key, "name") end
    local rank = RANK[type(key)] or 4
    if rank > 2 then return rank, key == true and 1 or 0 end
    return rank, key
  end

  local function before(a, b)
    local rank_a, value_a = place(a)
    local rank_b, value_b = place(b)
    if rank_a ~= rank_b then return rank_a < rank_b end
    return value_a < value_b
  end

  function _G.pairs(t)
    local meta = getmetatable(t)
    if meta == "python" then t = host.entries(t) end
    if type(t) ~= "table" or type(meta) == "table" and rawget(meta, "__pairs") then return native(t) end
    local keys, count, kind = {}, 0, type((next(t)))
    local alike = kind == "string" or kind == "number"
    for key in next, t do
      count = count + 1
      keys[count] = key
      if type(key) ~= kind then alike = false end
    end
    if alike then sort(keys) else sort(keys, before) end
    local at = 0
    return function()
      while at < count do
        at = at + 1
        local value = rawget(t, keys[at])
        if value ~= nil then return keys[at], value end
      end
    end, t
  end
end

local function copy(library)
  local twin = {}
  for name, value in next, library do twin[name] = value end
  return twin
end

local function copy_globals(globals)
  local env = copy(globals)
  for name, value in next, env do
    if type(value) == "table" then env[name] = copy(value) end
  end
  env._G = env
  return env
end

local pristine = copy_globals(_G)

function host.environment()
  return copy_globals(pristine)
end

local function compile(source, name, env)
  -- Crafted bytecode can corrupt the interpreter.
  if byte(source) == 27 then return nil, "compiled Lua is not accepted" end
  if not setfenv then return load(source, name, "t", env or _G) end
  local chunk, problem = loadstring(source, name)
  if not chunk then return nil, problem end
  return setfenv(chunk, env or _G)
end
host.compile = compile

local function outcome(ok, ...)
  if ok then return true, (...) end
  return false, text((...))
end

-- Puts the globals back as they were before any script ran.
function host.reset_globals()
  setmetatable(_G, nil)
  for name in next, _G do _G[name] = nil end
  for name, value in next, host.environment() do _G[name] = value end
  _G._G = _G
end

-- A host that runs the same sources again and again may set `host.chunks` to a table, which keeps them compiled.
local function compile_once(source, name, env)
  local chunks = (not env or env == _G) and host.chunks
  if not chunks then return compile(source, name, env) end
  local problem
  if not chunks[source] then chunks[source], problem = compile(source, name, env) end
  return chunks[source], problem
end

function host.run(source, name, env, ...)
  local chunk, problem = compile_once(source, name, env)
  if not chunk then return false, text(problem) end
  return outcome(pcall(chunk, ...))
end

-- Stands for a module that nothing supplies, so that only the scripts that use it fail.
local function absent(name)
  local function complain()
    error('the game\'s module "' .. text(name) .. '" is not here; give it a stub', 2)
  end
  return setmetatable({}, { __index = complain, __call = complain })
end

-- An export finds this `require` while it loads. It is gone before any tick.
function host.run_export(source, name, env, modules, find)
  local had = env.require
  local loading = {}
  env.require = function(module)
    if modules[module] then return modules[module] end
    local found, file = find(module)
    if not found then return absent(module) end
    if loading[module] then error('the module "' .. module .. '" requires itself, through others', 2) end
    loading[module] = true
    local ok, result = host.run(found, "=" .. file, env, module)
    loading[module] = nil
    if not ok then error(result, 0) end
    modules[module] = result or true
    return modules[module]
  end
  local ok, result = host.run(source, name, env)
  env.require = had
  return ok, result
end

return host
