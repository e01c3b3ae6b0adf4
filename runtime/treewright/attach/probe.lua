-- The connection to the editor, and what the game calls.
local JSON = require("json")
local json, quote, read = JSON.value, JSON.quote, JSON.read
local reports = require("reports")
local say, complain, tell_state = reports.say, reports.complain, reports.tell_state
local announce, chart_of, tell_failure = reports.announce, reports.chart_of, reports.tell_failure
local tracing = require("tracing")
local catch_up, retrace, thaw = tracing.catch_up, tracing.retrace, tracing.thaw
local commands = require("commands")
local concat, find, format, match, sub = table.concat, string.find, string.format, string.match, string.sub

local GREETING_BYTES, LINE_BYTES, BACKLOG_BYTES, BYTES_A_POLL = 4096, 2 ^ 26, 2 ^ 20, 2 ^ 18
local LINES_A_POLL, STRANGERS, SILENT_SECONDS, FRAMES_A_SWEEP = 64, 4, 15, 16

local Probe = { PROTOCOL = 1 }
Probe.__index = Probe

local function new_peer(link)
  link.inbox, link.unread, link.outbox, link.backlog, link.sending, link.sent = {}, 0, {}, 0, "", 0
  link.lines, link.at, link.session = "", 1, {}
  return link
end

-- Leaves the game as if nobody had ever attached, but for the edits.
local function detach(self)
  self.peer, self.watched, self.breakpoints, self.added, self.removed = nil, {}, {}, {}, {}
  self.fields = nil
  for _, record in next, self.records, nil do
    record.forces, record.written = nil, nil
    thaw(self, record)
    retrace(self, record)
  end
end

local function drop(self, peer)
  if peer == self.peer then detach(self) end
  if peer.close then peer.close() peer.gone = true else new_peer(peer) end
end

local function transmit(self, peer)
  while peer.backlog > 0 do
    if peer.sent == #peer.sending then peer.sending, peer.sent, peer.outbox = concat(peer.outbox), 0, {} end
    local piece = sub(peer.sending, peer.sent + 1, peer.sent + 65536)
    local ok, taken = pcall(peer.send, piece)
    if not ok or taken == false or peer.backlog > self.backlog + LINE_BYTES then return drop(self, peer) end
    taken = type(taken) == "number" and taken or #piece
    peer.sent, peer.backlog = peer.sent + taken, peer.backlog - taken
    if taken < #piece then return end
  end
end

local function dismiss(self, reason)
  say(self, "ended", '"message":"%s"', reason)
  transmit(self, self.peer)
  if self.peer then drop(self, self.peer) end
end

local function greet(self, peer, m)
  local refusal = m.protocol ~= Probe.PROTOCOL and "the game's probe speaks protocol " .. Probe.PROTOCOL
    or self.token and m.token ~= self.token and "the game wants another token"
  if refusal then
    pcall(peer.send, '{"type":"ended","message":' .. quote(refusal) .. "}\n")
    return drop(self, peer)
  end
  if self.peer and self.peer ~= peer then
    dismiss(self, "another editor attached to the game")
  end
  detach(self)
  self.peer, peer.session = peer, {}
  say(self, "hello", '"protocol":%d,"name":%s,"lua":%s,"preview":%s', Probe.PROTOCOL, json(self.name),
    json(rawget(_G, "jit") and "jit" or match(_VERSION, "^Lua (%d.*)") or _VERSION), json(self.on_break ~= nil))
  for _, record in next, self.records, nil do self.added[record], record.failure = true, record.agent.failure end
  announce(self)
  if not self.on_break then tell_state(self) end
end

local function sweep(self, records)
  local told
  for record in next, records, nil do
    local agent = record.agent
    if record.filled > 0 or record.tree ~= agent.tree then catch_up(self, record) end
    if record.failure ~= agent.failure then
      told = told or {}
      tell_failure(self, record, told)
    end
  end
end

local function obey(self, peer, line)
  local ok, m = pcall(read, line, 1, 64)
  m = ok and type(m) == "table" and m or {}
  if m.type == "hello" then return greet(self, peer, m) end
  -- A web page can post to a local port, so a stranger gets no second line.
  if peer ~= self.peer then return peer.close and drop(self, peer) end
  if not commands[m.type or ""] then return complain(self, "not a known command: " .. sub(line, 1, 80)) end
  if m.type ~= "ping" then sweep(self, self.all) end
  announce(self)
  local done, problem = pcall(commands[m.type], self, m)
  if not done then complain(self, m.type .. ": " .. JSON.text_of(problem)) end
  self.stale = self.stale or m.type ~= "ping"
end

local function serve(self, peer)
  local bytes, lines = 0, 0
  while not peer.gone and lines < LINES_A_POLL do
    local stop = find(peer.lines, "\n", peer.at, true)
    local piece = sub(peer.lines, peer.at, stop or -1)
    if piece ~= "" then peer.inbox[#peer.inbox + 1] = piece end
    peer.unread, peer.at = peer.unread + #piece, peer.at + #piece
    if peer.unread > (peer == self.peer and LINE_BYTES or GREETING_BYTES) then return drop(self, peer) end
    if stop then
      local line = concat(peer.inbox)
      peer.inbox, peer.unread, lines = {}, 0, lines + 1
      obey(self, peer, line)
    else
      if bytes >= BYTES_A_POLL then return end
      local ok, data = pcall(peer.receive)
      if not ok or data == false then return drop(self, peer) end
      if type(data) ~= "string" or data == "" then return end
      peer.lines, peer.at, peer.heard, bytes = data, 1, self.time(), bytes + #data
    end
  end
end

--- send(text) returns how many bytes it took (nothing: all), and receive() a string or nil. Neither
--- may wait, and either returns false once the editor has gone.
function Probe.new(options)
  local self = setmetatable({
    name = options.name or "game", token = options.token, halt = options.halt, sleep = options.sleep,
    on_break = options.on_break, backlog = options.backlog or BACKLOG_BYTES,
    load = options.load or rawget(_G, "loadstring") or load,
    clock = options.clock or os.clock, time = options.time or os.time,
    frame = 0, count = 0, revisions = 0, records = {}, by_id = {}, peers = {},
    all = {}, traced = {}, frozen = {}, -- sets of records
    charts = setmetatable({}, { __mode = "k" }), replaced = setmetatable({}, { __mode = "k" }),
  }, Probe)
  if options.send then self.peers[1] = new_peer({ send = options.send, receive = options.receive }) end
  detach(self)
  return self
end

-- `socket.core`, the C half of LuaSocket, has no `bind`. A host without `require` can load only that half.
local function bind(socket, host, port)
  if socket.bind then return socket.bind(host, port) end
  local server, problem = (find(host, ":", 1, true) and socket.tcp6 or socket.tcp4 or socket.tcp)()
  if not server then return nil, problem end
  server:setoption("reuseaddr", true)
  local ok
  ok, problem = server:bind(host, port)
  if ok then ok, problem = server:listen() end
  if ok then return server end
  server:close()
  return nil, problem
end

--- Waits for the editor on a TCP port, through LuaSocket. Returns nil and a message if it cannot.
function Probe.listen(options)
  options = options or {}
  local socket, host = options.socket or require("socket"), options.host or "127.0.0.1"
  if not (host == "localhost" or host == "::1" or match(host, "^127%.%d+%.%d+%.%d+$")) then
    assert(type(options.token) == "string" and options.token ~= "", "listening beyond loopback needs a token")
  end
  local server, problem = bind(socket, host, options.port or 7447)
  if not server then return nil, format("cannot listen on %s:%s: %s", host, options.port or 7447, problem) end
  server:settimeout(0)
  local self = Probe.new(options)
  self.server, self.port = server, tonumber((select(2, server:getsockname())))
  self.clock, self.sleep = options.clock or socket.gettime, options.sleep or socket.sleep
  return self
end

local function accept(self)
  local client = self.server:accept()
  if not client then return end
  client:settimeout(0)
  client:setoption("tcp-nodelay", true)
  if #self.peers > STRANGERS then drop(self, self.peers[self.peers[1] == self.peer and 2 or 1]) end
  self.peers[#self.peers + 1] = new_peer({
    close = function() client:close() end,
    send = function(text)
      local taken, problem, some = client:send(text)
      return (taken or problem == "timeout") and math.floor(taken or some)
    end,
    receive = function()
      local data, problem, some = client:receive(65536)
      return data or (some ~= "" or problem == "timeout") and some
    end,
  })
end

local function add_crowd(self, crowd, name_of)
  local function follow(agent, has_joined)
    if not has_joined then return self:remove(agent) end
    if not agent.tree then return end
    local name = name_of
    if type(name_of) == "function" then name = name_of(agent) end
    self:add(agent, name)
  end
  for _, agent in ipairs(crowd:agents()) do follow(agent, true) end
  crowd:_follow(self, follow)
end

--- Takes an agent and its name; or a crowd, and a function that names each agent that is in it or joins it.
function Probe:add(agent, name)
  if agent._follow then return add_crowd(self, agent, name) end
  if self.records[agent] then return self.records[agent].id end
  local newest = agent.tree
  while self.replaced[newest] do newest = self.replaced[newest] end
  if newest ~= agent.tree then pcall(agent.reload, agent, newest) end
  self.count = self.count + 1
  local record = { id = self.count, agent = agent, rows = {}, filled = 0, chart = chart_of(self, agent.tree) }
  record.name = tostring(name or agent.tree.name .. " " .. record.id)
  self.records[agent], self.by_id[record.id], self.added[record], self.all[record] = record, record, true, true
  retrace(self, record)
  return record.id
end

function Probe:remove(agent)
  if agent and agent._follow then
    agent:_follow(self, nil)
    for _, member in ipairs(agent:agents()) do self:remove(member) end
  end
  local record = self.records[agent]
  if not record then return end
  if self.peer then
    catch_up(self, record)
    tell_failure(self, record, {})
    self.removed[#self.removed + 1] = record.id
  end
  local was_frozen = self.frozen[record]
  self.records[agent], self.by_id[record.id], self.added[record] = nil, nil, nil
  thaw(self, record)
  retrace(self, record)
  self.all[record], self.traced[record] = nil, nil
  if was_frozen then tell_state(self) end
end

--- Whether an agent is frozen. A game may hold its whole world still meanwhile, and go on drawing.
function Probe:paused() return next(self.frozen) ~= nil end

function Probe:exchange()
  if self.server then accept(self) end
  if self.peer then
    -- Of the other agents the only news is an error or a reload by the game, which can wait a few frames.
    sweep(self, (self.on_break or self.frame % FRAMES_A_SWEEP == 0) and self.all or self.traced)
    sweep(self, self.frozen)
  end
  for i = #self.peers, 1, -1 do
    serve(self, self.peers[i])
    if self.peers[i].gone then table.remove(self.peers, i) end
  end
  if self.peer and self.time() - self.peer.heard > SILENT_SECONDS then
    dismiss(self, "the game heard nothing from the editor for too long")
  end
  if self.peer then announce(self) end
  if self.stale then
    self.stale = false
    for _, record in next, self.records, nil do retrace(self, record) end
  end
  if self.peer then transmit(self, self.peer) end
end

--- Call once a frame. It waits only if the option `halt` is set and an agent is frozen.
function Probe:poll()
  self:exchange()
  while self.halt and self:paused() do
    if self.sleep then self.sleep(0.01) end
    self:exchange()
  end
  self.frame = self.frame + 1
end

function Probe:close()
  for _, peer in ipairs(self.peers) do drop(self, peer) end
  if self.server then self.server:close() end
  self.peers, self.server = {}, nil
end

return Probe
