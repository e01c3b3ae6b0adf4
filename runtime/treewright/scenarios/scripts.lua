-- What a scenario does to an agent in Lua, where owners of every kind look alike.
local host = ...
local tools = {}

-- An owner's metatable may take the write, as it takes the debugger's.
local function assign(target, key, value)
  local meta = getmetatable(target)
  local setter = type(meta) == "table" and rawget(meta, "__treewright_set")
  if not (setter and setter(target, key, value)) then target[key] = value end
end

-- "team.play_on" makes the tables on its way.
function tools.set(target, path, value)
  local key
  for name in path:gmatch("[^.]+") do
    if key then
      if type(target[key]) ~= "table" then target[key] = {} end
      target = target[key]
    end
    key = name
  end
  assign(target, key or path, value)
end

function tools.listen(owner, name, called)
  local method = owner[name]
  owner[name] = function(self, ...)
    called(name, ...)
    return method(self, ...)
  end
end

-- Runs an expression or a block with the names that a tree's scripts have.
function tools.run(agent, source, name)
  local head = "local self, bb, shared, now, dt, send, set_field = ... "
  local chunk, problem = host.compile(head .. "return " .. source, name)
  if not chunk then chunk, problem = host.compile(head .. source, name) end
  if not chunk then error(problem, 0) end
  local function send(...) agent:send(...) end
  local function set_field(key, value) assign(agent.owner, key, value) end
  return not not chunk(agent.owner, agent.bb, agent.shared, agent.now, agent.dt, send, set_field)
end

return tools
