-- A Luanti mod: wisps that follow a player or each other, and remember whom when the world is saved.
-- Copy this folder to `mods/wisps`, and in it:
--
--   treewright export wisp.bt.json -o wisp.lua --debug
--   treewright probe
--   treewright .        (and attach to the game)
--
-- In the game, `/spawnentity wisps:wisp` makes one. The probe needs LuaSocket for Lua 5.1, and
-- `secure.trusted_mods = wisps` in minetest.conf; `wisps.probe_port` there changes its port.
local folder = minetest.get_modpath(minetest.get_current_modname())
local Wisp = dofile(folder .. "/wisp.lua") -- a mod has no `require`

local SIGHT, SPEED, NEAR = 16, 2, 2

-- Only a trusted mod can load a C library. The environment that allows it never leaves this block.
local probe, problem = nil, "the mod is not in secure.trusted_mods"
do
  local trusted = minetest.request_insecure_environment()
  local found, socket = false, nil
  if trusted then found, socket = pcall(trusted.require, "socket.core") end
  if found then
    local port = tonumber(minetest.settings:get("wisps.probe_port"))
    probe, problem = dofile(folder .. "/treewright_probe.lua").listen({ name = "Wisps", socket = socket, port = port })
  elseif trusted then
    problem = socket
  end
end
minetest.log("action", probe and "[wisps] listening on port " .. probe.port or "[wisps] no probe: " .. problem)

local storage = minetest.get_mod_storage()
local wisps = {} -- the active ones, by their lasting id
local newcomers = {}

-- An ObjectRef cannot be serialised, so a save holds a player's name or a wisp's id in its place.
local function encode(object)
  if type(object) ~= "userdata" then return nil end
  local entity = object:get_luaentity()
  return { player = object:is_player() and object:get_player_name() or nil, wisp = entity and entity.id }
end

local function decode(saved)
  if saved.player then return minetest.get_player_by_name(saved.player) end
  return wisps[saved.wisp] and wisps[saved.wisp].object
end

local crowd = Wisp.crowd({ on_error = function(_, message) minetest.log("error", "[wisps] " .. message) end })
if probe then probe:add(crowd, function(agent) return "Wisp " .. agent.owner.id end) end

local Body = {
  initial_properties = { visual = "sprite", textures = { "[combine:1x1^[noalpha^[colorize:gold:255" }, glow = 14 },
}

function Body:on_activate(text)
  local stored = minetest.deserialize(text) or {}
  self.id, self.saved = stored.id, stored.saved
  if not self.id then
    self.id = storage:get_int("last_id") + 1
    storage:set_int("last_id", self.id)
  end
  wisps[self.id], newcomers[self] = self, true
end

function Body:get_staticdata()
  return minetest.serialize({ id = self.id, saved = self.agent and self.agent:save({ encode = encode }) or self.saved })
end

function Body:on_deactivate()
  wisps[self.id], newcomers[self] = nil, nil
  if self.agent then crowd:remove(self.agent) end
end

function Body:sees(object)
  local place = object:get_pos() -- nil once the object has gone
  return place ~= nil and vector.distance(self.object:get_pos(), place) <= SIGHT
end

function Body:find_leader()
  local elder
  for _, object in ipairs(minetest.get_objects_inside_radius(self.object:get_pos(), SIGHT)) do
    if object:is_player() then return object end
    local other = object:get_luaentity()
    if other and other.name == self.name and other.id < (elder or self).id then elder = other end
  end
  return elder and elder.object
end

function Body:hover() self.object:set_velocity(vector.zero()) end

function Body:fly_to(object)
  local way = vector.subtract(object:get_pos(), self.object:get_pos())
  if vector.length(way) <= NEAR then return self:hover() end
  self.object:set_velocity(vector.multiply(vector.normalize(way), SPEED))
end

minetest.register_entity("wisps:wisp", Body)

minetest.register_globalstep(function(dt)
  -- Agents are made here, not in on_activate, so that `decode` finds the wisps that were loaded alongside.
  for body in pairs(newcomers) do
    newcomers[body] = nil
    body.agent, body.saved = Wisp.new(body, { restore = body.saved, decode = decode }), nil
    crowd:add(body.agent, { every = 0.2 })
  end
  if probe then probe:poll() end
  crowd:tick(dt)
end)
