-- The part of LuaSocket that the probe uses, on skynet's sockets. Coroutines do the waiting, so `poll` never yields.
local skynet = require("skynet")
local socket = require("skynet.socket")

local function ignore() end

local function connection(id)
  local arrived, open, crowded = {}, socket.start(id) ~= nil, false
  if not open then return nil end
  -- skynet buffers without limit. Refusing more lets the probe leave out ticks for a slow editor.
  socket.warning(id, function(_, kilobytes) crowded = kilobytes > 0 end)
  skynet.fork(function()
    while open do
      local data = socket.read(id)
      if data then arrived[#arrived + 1] = data else open = false end
    end
  end)
  return {
    settimeout = ignore,
    setoption = ignore,
    send = function(_, text)
      if open and crowded then return nil, "timeout", 0 end
      if open and socket.write(id, text) then return #text end
      return nil, "closed", 0
    end,
    receive = function() return table.remove(arrived, 1), open and "timeout" or "closed", "" end,
    close = function()
      open = false
      skynet.fork(socket.close, id)
    end,
  }
end

local function bind(host, port)
  local ok, id, address, bound_port = pcall(socket.listen, host, port)
  if not ok then return nil, id end
  local waiting = {}
  socket.start(id, function(client)
    local accepted = connection(client)
    waiting[#waiting + 1] = accepted
  end)
  return {
    settimeout = ignore,
    getsockname = function() return address, bound_port end,
    accept = function() return table.remove(waiting, 1) end,
    close = function() skynet.fork(socket.close, id) end,
  }
end

return { bind = bind, gettime = function() return skynet.hpc() / 1e9 end }
