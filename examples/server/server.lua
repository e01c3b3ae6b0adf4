-- A server's loop with no engine: three miners at 20 ticks a second. It needs LuaSocket. In this folder:
--
--   treewright export miner.bt.json -o miner.lua --debug
--   treewright probe
--   lua server.lua      (or `lua server.lua PORT`)
--   treewright .        (and attach to the game)
local socket = require("socket")
local Miner = require("miner")

local STEP = 1 / 20

local probe = assert(require("treewright_probe").listen({ name = "Mine", port = tonumber(arg[1]) }))
io.stdout:setvbuf("no")
print("listening on port " .. probe.port)

local miners = {}
for i = 1, 3 do
  local miner = { name = "Miner " .. i, ore = 0 }
  miner.agent = Miner.new(miner, { seed = i })
  miners[i] = miner
  probe:add(miner.agent, miner.name)
end

local due = socket.gettime()
while true do
  probe:poll()
  for _, miner in ipairs(miners) do
    -- An edit may bring a script that raises. The editor shows the error, and the server goes on.
    local ok, problem = pcall(miner.agent.tick, miner.agent, STEP)
    if not ok then print(problem) end
    for _, request in ipairs(miner.agent:requests()) do
      print(miner.name .. ": " .. request.name .. " " .. tostring(request.data))
    end
  end
  due = math.max(due + STEP, socket.gettime())
  socket.sleep(math.max(due - socket.gettime(), 0))
end
