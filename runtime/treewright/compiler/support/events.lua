-- Events and requests.
local MOST_REQUESTS = 10000
local WITH_MAIL = { [false] = "waiting", [true] = "mailed" }

function Agent:send(name, data, delay)
  if type(name) ~= "string" then error("send: the event's name is " .. show(name) .. ", not a string", 2) end
  if delay ~= nil and (type(delay) ~= "number" or not (delay > -HUGE and delay < HUGE)) then
    error("send: the delay is " .. show(delay) .. ", not a finite number of seconds", 2)
  end
  if self.owed and delay and delay > 0 then delay = delay + self.owed end
  local inbox = self.inbox or {}
  inbox[#inbox + 1] = { name = name, data = data == nil or data, due = self.now + (delay or 0) }
  self.inbox, self[PHASE] = inbox, WITH_MAIL[self[PHASE]] or self[PHASE]
  if self.seat then self.seat:posted(inbox[#inbox], delay) end
end

-- Forgets what belonged to the last tick only.
local function settle(agent)
  if agent.seen then agent.seen, agent.arrived = false, false end
  if agent.carried and agent.carried.spent then agent.carried = false end
end

-- Says whether the next tick has anything to deliver or forget.
local function deliver(agent)
  settle(agent)
  if agent.carried then agent.carried.spent = true end
  local inbox, waiting = agent.inbox or NO_CHILDREN, 0
  for position = 1, #inbox do
    local letter = inbox[position]
    inbox[position] = nil
    if agent.now + 1e-6 >= letter.due then
      if not agent.seen then agent.seen, agent.arrived = {}, {} end
      agent.seen[letter.name], agent.arrived[#agent.arrived + 1] = letter.data, letter
    else
      waiting = waiting + 1
      inbox[waiting] = letter
    end
  end
  return waiting > 0 or agent.seen or agent.carried
end

function Agent:event(name)
  if self.seen and is_busy(self) then return self.seen[name] end
  return nil
end

function Agent:events(name)
  local found, arrived = {}, self.seen and is_busy(self) and self.arrived or NO_CHILDREN
  for position = 1, #arrived do
    if arrived[position].name == name then found[#found + 1] = arrived[position].data end
  end
  return found
end

function Agent:request(name, data)
  if type(name) ~= "string" then error("request: the name is " .. show(name) .. ", not a string", 2) end
  local outbox = self.outbox
  if not outbox then
    self.outbox = { { name = name, data = data } }
  elseif #outbox < MOST_REQUESTS then
    outbox[#outbox + 1] = { name = name, data = data }
  else
    error("10,000 requests are waiting; the game must take them with agent:requests()", 2)
  end
  if self.hook then self:hook("request", 0, name, data) end -- debug
end

function Agent:requests()
  local outbox = self.outbox
  if not outbox then return {} end
  self.outbox = false
  return outbox
end

-- For a script that uses `send`, `request` and the like as values, and not only calls them.
function _rt.closure(agent, name)
  local closures = agent.closures or {}
  agent.closures = closures
  closures[name] = closures[name] or function(...) return agent[name](agent, ...) end
  return closures[name]
end
