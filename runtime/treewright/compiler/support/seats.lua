-- A crowd's seats. Each agent has one, in a shift: the agents that take their turn in the same calls.
-- A shift lists its waking `seats` in the order of joining, and `plain` has the agent of each that needs
-- nothing but a tick with the shift's dt, and `runs` its tree's code. Every other seat keeps the time of its
-- `last` tick itself.
-- The agent may be of another export, so the two know each other only by their methods.
local Seat = {}
Seat.__index = Seat
-- An alarm rings this early, so that rounding never makes it late.
local EARLY = 1e-5

local function joined_sooner(one, other) return one.order < other.order end

-- Whether the shift is taking its turn, and has yet to reach the seat.
local function is_ahead(seat)
  local shift = seat.shift
  if shift.crowd.shift ~= shift then return false end
  local current = shift.visitor or shift.seats[shift.at]
  return not current or current.order < seat.order
end

-- The crowd's time at the seat's last tick, or at the last that it slept through; and that tick's dt.
local function last_turn(seat)
  local shift = seat.shift
  local time, dt, turns = shift.last, shift.dt, shift.turns
  if is_ahead(seat) then time, dt, turns = shift.before, shift.dt_before, turns - 1 end
  if not seat.asleep then return seat.last or time end
  if turns == seat.asleep then return seat.last, seat.dt end
  return time, turns == seat.asleep + 1 and time - seat.last or dt
end

local function single_out(seat)
  seat.last = last_turn(seat)
  if seat.at then seat.shift.plain[seat.at] = false end
end

local function enlist(seat)
  local joining = seat.shift.joining
  seat.listed, joining[#joining + 1] = true, seat
end

-- Drops the seats that sleep or have gone, and merges in those that have joined or woken.
local function tidy(shift)
  local old, joining, seats, plain, count, next_old, next_new = shift.seats, shift.joining, {}, {}, 0, 1, 1
  local runs = {}
  table.sort(joining, joined_sooner)
  for _ = 1, #old + #joining do
    local seat, new = old[next_old], joining[next_new]
    if not seat or new and new.order < seat.order then
      seat, next_new = new, next_new + 1
    else
      next_old = next_old + 1
    end
    if seat.asleep or seat.gone then
      seat.at, seat.listed = false, false
    else
      count = count + 1
      seat.at, seats[count], plain[count] = count, seat, not seat.last and seat.agent
      runs[count] = seat.run or false
    end
  end
  shift.seats, shift.plain, shift.runs, shift.joining, shift.untidy = seats, plain, runs, {}, false
end

-- The crowd's time at which the first of a waking agent's events is due.
local function mail_time(seat)
  local agent = seat.agent
  return agent._next_due and agent:_next_due() - agent.now + last_turn(seat) or HUGE
end

local function ring_by(seat, time)
  local alarms = seat.shift.crowd.alarms
  local at = alarms.places[seat]
  if time - EARLY < (at and alarms.keys[at] or HUGE) then heap_put(alarms, seat, time - EARLY) end
end

-- Only an agent that is not ticked at every call needs an alarm for its events.
local function watch_mail(seat)
  if seat.shift.every > 0 and not (seat.gone or seat.asleep) then ring_by(seat, mail_time(seat)) end
end

-- The crowd's time since the agent's last tick, which its next tick will be given.
function Seat:owed() return self.shift.crowd.now - last_turn(self) end

-- The agent has been sent a letter.
function Seat:posted(letter, delay)
  local last = last_turn(self)
  if delay and delay > 0 then letter.due = letter.due + (self.shift.crowd.now - last) end
  if self.shift.every > 0 then ring_by(self, letter.due - self.agent.now + last) end
end

-- The agent has another tree or another `tick`, so the crowd looks at it anew once it has been ticked.
function Seat:reloaded()
  if self.asleep then self.agent:_wake() end
  single_out(self)
  self.restless = true
end

-- The agent has been reset, so it is owed no time.
function Seat:restarted()
  self:reloaded()
  self.last = self.shift.crowd.now
end

-- The sleeping agent's `now` and `dt`.
function Seat:time()
  local time, dt = last_turn(self)
  return self.now + (time - self.last), dt
end

function Seat:woken()
  local shift = self.shift
  single_out(self)
  self.asleep = false
  if self.listed then return end
  if not is_ahead(self) then return enlist(self) end
  -- It must not miss this turn, so the loop is made to stop at the next seat and look.
  self.listed, shift.plain[shift.at + 1] = true, false
  heap_put(shift.crowd.late, self, self.order)
end

-- Lets the inner loop run the agent's tree, unless a debugger or the game has given it another `tick`.
local function make_plain(seat)
  local agent, shift = seat.agent, seat.shift
  if not agent._parts then return end
  local tick, run = agent._parts()
  if agent.tick ~= tick then return end
  seat.last, seat.run, shift.plain[seat.at], shift.runs[seat.at] = false, run, agent, run
end

-- Falling asleep and waking cost about as much as this many idle ticks.
local SHORTEST_SLEEP = 16

local function tick_seat(crowd, seat)
  if seat.gone or seat.asleep or seat.call == crowd.calls then return end
  local agent, shift, now = seat.agent, seat.shift, crowd.now
  local last = seat.last or shift.before
  if agent._parts and is_busy(agent) then
    seat.last = last
    single_out(seat)
    error(agent.tree.name .. ": the crowd cannot tick an agent that is still inside its own tick", 0)
  end
  local dt = last == shift.before and now == shift.last and shift.dt or now - last
  seat.last, seat.call, seat.restless = now, crowd.calls, false
  agent:tick(dt)
  if seat.gone or seat.restless then return end
  if not (crowd.sleeps and agent.tree and agent.tree._quiet_until) then
    if seat.at and crowd.shift == shift then make_plain(seat) end
    return
  end
  local own_now, own_dt = agent.now, agent.dt
  local time = agent:_sleep(own_now + SHORTEST_SLEEP * shift.dt)
  if not time then return end
  seat.asleep, seat.now, seat.dt, shift.untidy = shift.turns, own_now, own_dt, true
  heap_drop(crowd.alarms, seat)
  ring_by(seat, time - own_now + now)
end
