-- The service that monsters wait for. It stands for any slow one, such as a path finder or a database.
local skynet = require("skynet")

skynet.start(function()
  skynet.dispatch("lua", function(_, _, from, to)
    skynet.sleep(5)
    skynet.retpack(from ~= to and { to = to, steps = math.abs(to - from) } or nil)
  end)
end)
