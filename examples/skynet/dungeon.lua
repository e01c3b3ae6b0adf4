-- A skynet service whose monsters wait in `skynet.call`, in the middle of their ticks. In this folder:
--
--   treewright export monster.bt.json -o monster.lua --debug
--   treewright probe
--   SKYNET=/path/to/skynet /path/to/skynet/skynet config
--   treewright .        (and attach to the game)
local skynet = require("skynet")
local Monster = require("monster")
local Probe = require("treewright_probe")

local STEP = 5 -- skynet counts in hundredths of a second

local paths

local Body = {}
Body.__index = Body

function Body:find_path(to) return skynet.call(paths, "lua", self.x, to) end
function Body:say(text) skynet.error(self.name .. " " .. text) end

local function setting(name) return tonumber(skynet.getenv(name)) end

-- A crowd ticks its agents in turn, so a monster that waits holds up its own room, and no other.
local function run_room(room, probe)
  local crowd = Monster.crowd({ on_error = function(agent, message) agent.owner:say("failed: " .. message) end })
  for i = 1, setting("monsters_a_room") do
    local body = setmetatable({ name = "Monster " .. room .. "." .. i, x = 0 }, Body)
    crowd:add(Monster.new(body), { every = 0.1 })
  end
  probe:add(crowd, function(agent) return agent.owner.name end)
  local last = skynet.now()
  while true do
    skynet.sleep(STEP)
    local dt = (skynet.now() - last) / 100
    last = skynet.now()
    crowd:tick(dt)
  end
end

skynet.start(function()
  paths = skynet.newservice("paths")
  local probe = assert(Probe.listen({ name = "Dungeon", port = setting("probe_port"), socket = require("probe_socket") }))
  for room = 1, setting("rooms") do skynet.fork(run_room, room, probe) end
  skynet.fork(function()
    skynet.error("listening on port " .. probe.port)
    while true do
      probe:poll()
      skynet.sleep(STEP)
    end
  end)
end)
