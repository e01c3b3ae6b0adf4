-- Crowds. The agents of one rate form a lane, whose period has PLACES places for a shift. Each newcomer
-- goes STRIDE places on, which is near the golden section, so that any number of them lie evenly.
local Crowd = {}
Crowd.__index = Crowd
local PLACES, STRIDE = 240, 149

local function is_seconds(value) return type(value) == "number" and value >= 0 and value < HUGE end

local function next_number(crowd)
  crowd.number = crowd.number + 1
  return crowd.number
end

local function new_shift(crowd, every, place)
  return {
    crowd = crowd, every = every, place = place, seats = {}, plain = {}, runs = {}, joining = {},
    at = 0, turns = 0.0, last = crowd.now, before = crowd.now, dt = 0, dt_before = 0,
  }
end

-- How many places have gone by. The fraction keeps their ends away from the times of a steady game's calls.
local function places_passed(lane, now)
  local passed = now / lane.every * PLACES + 0.37
  return passed - passed % 1
end

local function places_until(lane, shift) return (shift.place - lane.passed - 1) % PLACES end

local function find_next_shift(lane)
  lane.next = 1
  for at = 2, #lane do
    if places_until(lane, lane[at]) < places_until(lane, lane[lane.next]) then lane.next = at end
  end
end

local function shift_for(crowd, every)
  if every == 0 then return crowd.always end
  local lane = crowd.rates[every]
  if not lane then
    lane = { every = every, count = 0, place = 0, by_place = {}, vacant = {} }
    lane.passed = places_passed(lane, crowd.now)
    crowd.rates[every] = lane
    table.insert(crowd.lanes, lane)
  end
  lane.count = lane.count + 1
  if lane.vacant[1] then return table.remove(lane.vacant) end
  -- Lanes start at different places, or many small ones would fall in the same call.
  if lane.count == 1 then lane.place = #crowd.lanes * STRIDE end
  lane.place = (lane.place + STRIDE) % PLACES
  if not lane.by_place[lane.place] then
    local shift, at = new_shift(crowd, every, lane.place), 1
    while lane[at] and lane[at].place < lane.place do at = at + 1 end
    table.insert(lane, at, shift)
    lane.by_place[lane.place], lane.next = shift, false
  end
  return lane.by_place[lane.place]
end

local function current_seat(crowd) return crowd.alone or crowd.shift and crowd.shift.seats[crowd.shift.at] end

local function vacate(seat)
  local agent, shift = seat.agent, seat.shift
  local crowd, lane = shift.crowd, shift.crowd.rates[shift.every]
  if seat.asleep then agent:_wake() end
  -- The call is still in this agent's tick, so its abandon() must find the crowd.
  if agent._parts and current_seat(crowd) == seat then agent.left_crowd = crowd end
  single_out(seat)
  heap_drop(crowd.alarms, seat)
  heap_drop(crowd.line, seat)
  seat.gone, shift.untidy, agent.seat, crowd.seats[agent] = true, true, nil, nil
  if not lane then return end
  lane.count = lane.count - 1
  table.insert(lane.vacant, shift)
end

local function due_shifts(crowd)
  local due, lanes, kept = { crowd.always }, crowd.lanes, 0
  for position = 1, #lanes do
    local lane = lanes[position]
    lanes[position] = nil
    if lane.count == 0 then
      crowd.rates[lane.every] = nil
    else
      kept = kept + 1
      lanes[kept] = lane
      if not lane.next then find_next_shift(lane) end
      local passed = places_passed(lane, crowd.now)
      local span = passed - lane.passed
      for _ = 1, #lane do
        if places_until(lane, lane[lane.next]) >= span then break end
        due[#due + 1] = lane[lane.next]
        lane.next = lane.next % #lane + 1
      end
      lane.passed = passed
      if span >= PLACES then lane.next = false end
    end
  end
  return due
end

-- Wakes those whose alarm has rung, and gives those that an event calls out of turn.
local function ring_alarms(crowd)
  local rung, called = {}, {}
  while crowd.alarms.size > 0 and crowd.alarms.keys[1] <= crowd.now do
    rung[#rung + 1] = heap_take(crowd.alarms, HUGE)
  end
  for position = 1, #rung do
    local seat = rung[position]
    if seat.asleep then seat.agent:_wake() end
    if seat.shift.every > 0 and mail_time(seat) <= crowd.now + 1e-6 then
      single_out(seat)
      called[#called + 1] = seat
    end
    watch_mail(seat)
  end
  table.sort(called, joined_sooner)
  return called
end

local function report_error(crowd, agent, message)
  if crowd.on_error then
    crowd.reporting = true
    local ok, problem = pcall(crowd.on_error, agent, message)
    crowd.reporting = false
    if ok then return end
    message = problem
  end
  crowd.problem = crowd.problem or message
end

local function tick_alone(crowd, seat)
  crowd.alone = seat
  local ok, message = pcall(tick_seat, crowd, seat)
  crowd.alone = false
  if not ok then report_error(crowd, seat.agent, message) end
end

-- Ticks those that were woken during their shift's turn, and come before the seat numbered `order`.
local function tick_late(crowd, shift, order)
  while true do
    local seat = heap_take(crowd.late, order)
    if not seat then break end
    shift.visitor = seat
    enlist(seat)
    tick_alone(crowd, seat)
  end
  shift.visitor = false
end

local function attend(crowd, shift, at)
  local seat = shift.seats[at]
  if crowd.late.size > 0 then tick_late(crowd, shift, seat.order) end
  shift.at = at
  if crowd.late.size > 0 then shift.plain[at + 1] = false end
  tick_seat(crowd, seat)
end

local function conclude_for(agent, ok, outcome)
  local _, _, _, conclude = agent._parts()
  conclude(agent, ok, outcome)
end

-- The inner loop. It does what `agent:tick` does for an agent with no mail, but for the xpcall, which is
-- the whole shift's. `crowd.bare` is false during every other call, as those clean up after themselves.
local function tick_rest(crowd, shift)
  local plain, runs, dt = shift.plain, shift.runs, shift.dt
  crowd.bare = true
  for at = shift.at + 1, #shift.seats do
    local agent = plain[at]
    if agent and not agent[1] then
      shift.at = at
      agent[1] = true
      agent.dt = dt
      agent.now = agent.now + dt
      runs[at](agent)
      if agent[1] == true then
        agent[1] = false
      else
        crowd.bare = false
        conclude_for(agent, true)
        crowd.bare = true
      end
    else
      crowd.bare = false
      if agent and agent[1] == "waiting" then
        shift.at = at
        agent:tick(dt)
      else
        attend(crowd, shift, at)
      end
      crowd.bare = true
    end
  end
end

-- The two functions for that xpcall, which in Lua 5.1 passes no arguments.
local function loop_and_handler(crowd)
  local function loop() tick_rest(crowd, crowd.shift) end
  local function handler(cause)
    if not crowd.bare then return cause end
    local _, _, locate = crowd.shift.seats[crowd.shift.at].agent._parts()
    return locate(cause)
  end
  return loop, handler
end

-- After an error the loop starts again, behind `shift.at`.
local function tick_shift(crowd, shift)
  while true do
    local ok, message = xpcall(crowd.loop, crowd.handler)
    if ok then return end
    local agent = shift.seats[shift.at].agent
    if crowd.bare then ok, message = pcall(conclude_for, agent, false, message) end
    if not ok then report_error(crowd, agent, message) end
  end
end

-- With a budget, whoever has gone longest without a tick is first in line.
local function wait_in_line(crowd, seat)
  if not (seat.gone or crowd.line.places[seat]) then heap_put(crowd.line, seat, seat.ticket or seat.order) end
end

local function take_turn(crowd, shift, dt)
  if shift.untidy or shift.joining[1] then tidy(shift) end
  shift.before = shift.last
  shift.dt_before = shift.dt
  shift.dt = shift.last == crowd.before and dt or crowd.now - shift.last
  shift.last, shift.at = crowd.now, 0
  shift.turns = shift.turns + 1
  local seats = shift.seats
  if crowd.budget then
    for at = 1, #seats do wait_in_line(crowd, seats[at]) end
  elseif seats[1] then
    crowd.shift = shift
    tick_shift(crowd, shift)
    if crowd.late.size > 0 then tick_late(crowd, shift, HUGE) end
    crowd.shift = false
  end
end

local function serve_line(crowd)
  local clock, spent = crowd.clock, 0
  local start = clock and clock()
  while crowd.line.size > 0 and spent < crowd.budget do
    local seat = heap_take(crowd.line, HUGE)
    seat.ticket = next_number(crowd)
    tick_alone(crowd, seat)
    spent = clock and clock() - start or spent + 1
  end
end

function Crowd:tick(dt)
  if dt == nil then dt = 0 end
  if not is_seconds(dt) then error("crowd: dt is " .. show(dt) .. ", not a finite number of 0 or more seconds", 2) end
  if self.ticking then error("crowd: a crowd cannot be ticked inside its own tick", 2) end
  self.before = self.now
  self.now = self.now + dt
  self.calls = self.calls + 1
  self.ticking, self.problem = true, false
  local called, due = ring_alarms(self), due_shifts(self)
  for position = 1, #due do take_turn(self, due[position], dt) end
  for position = 1, #called do
    if self.budget then wait_in_line(self, called[position]) else tick_alone(self, called[position]) end
  end
  if self.budget then serve_line(self) end
  self.ticking = false
  if self.problem then error(self.problem, 0) end
end

function Crowd:busy() return self.ticking end

-- Those whose turn had not come keep their time for the next.
local function end_call(crowd)
  local shift = crowd.shift
  if shift then
    for _, other in next, crowd.seats, nil do
      if other.shift == shift and other.asleep then other.agent:_wake() end
      if other.shift == shift then single_out(other) end
    end
    while crowd.late.size > 0 do enlist(heap_take(crowd.late, HUGE)) end
    shift.visitor = false
  end
  crowd.ticking, crowd.shift, crowd.alone, crowd.reporting = false, false, false, false
end

function Crowd:abandon()
  local seat = current_seat(self)
  end_call(self)
  if seat and seat.agent.abandon then seat.agent:abandon() end
end

-- An agent's tick is being abandoned. If this crowd began that tick, its call is lost too.
function Crowd:_abandoned(agent)
  local seat = current_seat(self)
  if seat and seat.agent == agent and not self.reporting then end_call(self) end
end

local function tell_followers(crowd, agent, has_joined)
  for _, follower in next, crowd.followers, nil do follower(agent, has_joined) end
end

function Crowd:add(agent, options)
  if type(agent) ~= "table" or not agent.tick then error("crowd: add takes an agent, not " .. show(agent), 2) end
  if options ~= nil and type(options) ~= "table" then
    error("crowd: the options of add must be a table, such as { every = 0.1 }", 2)
  end
  local every, old = (options or NO_CHILDREN).every or 0, agent.seat
  if not is_seconds(every) then
    error("crowd: `every` is " .. show(every) .. ", not a finite number of 0 or more seconds", 2)
  end
  if every < 1e-6 then every = 0 end
  local is_member = self.seats[agent]
  if is_member and old.shift.every == every then return end
  if is_member then vacate(old) elseif old then old.shift.crowd:remove(agent) end
  local owed = agent._parts and agent.owed
  if owed then agent.owed = nil end
  local seat = setmetatable({
    agent = agent, shift = shift_for(self, every), order = next_number(self), call = self.calls,
    last = is_member and old.last or self.now - (owed or 0),
  }, Seat)
  agent.seat, self.seats[agent] = seat, seat
  enlist(seat)
  watch_mail(seat)
  if not is_member then tell_followers(self, agent, true) end
end

function Crowd:remove(agent)
  if not self.seats[agent] then return end
  vacate(self.seats[agent])
  tell_followers(self, agent, false)
end

-- For the probe: `follower(agent, has_joined)` hears of each that joins or leaves. Nil ends that.
function Crowd:_follow(key, follower) self.followers[key] = follower end

function Crowd:agents()
  local found = {}
  for _, seat in next, self.seats, nil do found[#found + 1] = seat end
  table.sort(found, joined_sooner)
  for position = 1, #found do found[position] = found[position].agent end
  return found
end

local CROWD_OPTIONS = { on_error = true, budget = true, clock = true, sleep = true }

local function new_crowd(options)
  options = options or NO_CHILDREN
  if type(options) ~= "table" or options.crowd then
    error("crowd: call it with a dot and a table of options, as in Tree.crowd({})", 2)
  end
  for name in next, options, nil do
    if not CROWD_OPTIONS[name] then
      error("crowd: the options are `on_error`, `budget`, `clock` and `sleep`, not " .. show(name), 2)
    end
  end
  for _, name in ipairs({ "on_error", "clock" }) do
    if options[name] and type(options[name]) ~= "function" and type(options[name]) ~= "userdata" then
      error("crowd: the option `" .. name .. "` is " .. show(options[name]) .. ", not a function", 2)
    end
  end
  local budget = options.budget
  if budget and not (type(budget) == "number" and budget > 0) then
    error("crowd: the budget is " .. show(budget) .. ", not a number above 0", 2)
  end
  if budget and not options.clock and budget < HUGE and budget % 1 ~= 0 then
    error("crowd: the budget is " .. show(budget) .. ", not a whole number of ticks; for a time, give a `clock` too", 2)
  end
  -- The counts are floats, since some hosts' integers end at 2^31.
  local crowd = setmetatable({
    on_error = options.on_error, budget = budget, clock = options.clock, sleeps = options.sleep ~= false,
    now = 0.0, calls = 0.0, number = 0.0, ticking = false, seats = {}, lanes = {}, rates = {},
    alarms = new_heap(), late = new_heap(), line = new_heap(), followers = {},
  }, Crowd)
  crowd.always = new_shift(crowd, 0, 0)
  crowd.loop, crowd.handler = loop_and_handler(crowd)
  return crowd
end
