-- Sleep, in a crowd. A sleeping agent lacks `now` and `dt`, which its seat works out when they are read. It
-- also lacks its PHASE, which is read before anything is done to an agent: that read wakes it.
local ASLEEP = {}

function ASLEEP.__index(agent, key)
  if key == "now" then return (agent.seat:time()) end
  if key == "dt" then return (select(2, agent.seat:time())) end
  if key ~= PHASE then return agent.seat.class[key] end
  agent:_wake()
  return agent[PHASE]
end

function ASLEEP.__newindex(agent, key, value)
  agent:_wake()
  agent[key] = value
end

function Agent:_next_due()
  local inbox, due = self.inbox or NO_CHILDREN, HUGE
  for position = 1, #inbox do
    if inbox[position].due < due then due = inbox[position].due end
  end
  return due
end

function Agent:_wake()
  local now, dt = self.seat:time()
  setmetatable(self, self.seat.class)
  self[PHASE], self.now, self.dt = self:_next_due() < HUGE and "waiting", now, dt
  self.seat:woken()
end

-- Asked just after a tick. Falls asleep if no tick is needed until after `soonest`, and says when one is.
function Agent:_sleep(soonest)
  local time = self.tree._quiet_until(self)
  if not (time > soonest) then return nil end
  -- A debugger, or the game, may have given it a `tick` or a metatable of its own.
  local class = getmetatable(self)
  if not rawget(class, "tree") or self.tick ~= class.tick then return nil end
  settle(self)
  time = math.min(time, self:_next_due())
  if self.carried or not (time > soonest) then return nil end
  self.seat.class, self[PHASE], self.now, self.dt = class, nil, nil, nil
  setmetatable(self, ASLEEP)
  return time
end

_rt.NEVER = HUGE
function _rt.sooner(one, other) return one < other and one or other end
function _rt.later(one, other) return one > other and one or other end
