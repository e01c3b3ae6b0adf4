-- The trace hook, with breakpoints, forced results and times; and freezing an agent.
local JSON = require("json")
local json, list, quote = JSON.value, JSON.list, JSON.quote
local owners = require("owners")
local reports = require("reports")
local say, complain, tell_state = reports.say, reports.complain, reports.tell_state
local announce, changes, format = reports.announce, reports.changes, string.format

local function frozen_tick() return "running" end

local function freeze(self, record)
  if rawget(record.agent, "tick") == frozen_tick then return end
  -- This wakes an agent that sleeps in a crowd, whose time would otherwise go on.
  record.agent:live()
  self.frozen[record], record.own_tick = true, rawget(record.agent, "tick")
  rawset(record.agent, "tick", frozen_tick)
end

local function thaw(self, record)
  -- A reload by the game gives the agent a newer `tick`, which must stay.
  if rawget(record.agent, "tick") == frozen_tick then rawset(record.agent, "tick", record.own_tick) end
  self.frozen[record], record.stepping = nil, nil
end

-- Calls a method that may itself replace the agent's `tick`.
local function adjust(self, record, method, argument)
  local frozen, stepping = self.frozen[record], record.stepping
  thaw(self, record)
  local ok, problem = pcall(record.agent[method], record.agent, argument)
  if frozen then freeze(self, record) end
  record.stepping = stepping
  return ok, problem
end

local function evaluate(chunk, agent) return chunk(agent.owner, agent.bb, agent.shared, agent.now, agent.dt) end

local function test_breakpoints(self, record, breakpoints, node, on)
  for _, point in ipairs(breakpoints) do
    if point.on == on and (point.agent or record.id) == record.id then
      local ok, holds = true, true
      if point.condition then ok, holds = pcall(evaluate, point.condition, record.agent) end
      if ok and holds then record.hit = record.hit or { node, on } end
      if not ok and not point.failed then complain(self, "a breakpoint's condition failed: " .. JSON.text_of(holds)) end
      point.failed = point.failed or not ok
    end
  end
end

local function finish(self, record, status)
  local rows, hit, agent = record.rows, record.hit, record.agent
  if hit then self.watched[record.id] = true end
  if self.watched[record.id] and self.peer and (hit or self.peer.backlog < self.backlog) then
    local trace, times, stopped = {}, {}, status == "stopped"
    for i = 1, record.filled, 4 do
      local a, b = rows[i + 2], rows[i + 3]
      if not record.eager then a, b = json(a), json(b) end
      trace[#trace + 1] = '["' .. rows[i] .. '",' .. rows[i + 1] .. "," .. a .. "," .. b .. "]"
    end
    for node, seconds in next, record.times or times, nil do times[#times + 1] = format("[%d,%.0fe-9]", node, seconds * 1e9) end
    if record.gap then record.told_bb, record.told_owner = nil, nil end
    local owner = self.fields and ',"owner":' .. owners.changes(record, self.fields) or ""
    say(self, "tick", '"agent":%d,"revision":%d,"frame":%d,"now":%s,"dt":%s,"status":"%s","trace":%s,"before":%s,'
      .. '"live":%s,"bb":%s,"times":%s%s%s', record.id, record.chart.revision, self.frame, json(agent.now),
      json(stopped and 0 or agent.dt), status, list(trace), list(record.before or {}),
      list(stopped and {} or agent:live()), changes(record), list(times), owner, record.gap and ',"gap":true' or "")
    record.gap = nil
  else
    record.gap = true
  end
  record.filled, record.hit, record.before, record.times = 0, nil, nil, nil
  if hit then
    local node = record.chart.nodes[hit[1]]
    say(self, "break", '"agent":%d,"revision":%d,"frame":%d,"node":%d,"tree":%s,"id":%s,"on":"%s"',
      record.id, record.chart.revision, self.frame, hit[1], quote(node.tree), quote(node.id), hit[2])
  end
  if self.on_break then
    if hit then self.on_break(record.id) end
  elseif (hit or record.stepping) and self.records[agent] then
    record.stepping = nil
    freeze(self, record)
    tell_state(self)
  end
end

-- Tells the editor of aborts made between ticks, and of a reload that the game made.
local function catch_up(self, record)
  if record.filled > 0 and not record.before then finish(self, record, "stopped") end
  if record.tree ~= record.agent.tree then self.added[record], self.stale = true, true end
  if self.frozen[record] then freeze(self, record) end
end

local function note(record, kind, node, a, b)
  local rows, at = record.rows, record.filled
  -- An unwatched agent's values are written out only if it hits a breakpoint.
  if record.eager then a, b = json(a), json(b) end
  rows[at + 1], rows[at + 2], rows[at + 3], rows[at + 4], record.filled = kind, node, a, b, at + 4
end

local WATCHED_KINDS = { enter = true, result = true, abort = true }
local function hook_for(self, record)
  local clock, started, spent, resumed = self.clock, {}, 0, 0
  return function(agent, kind, node, a, b)
    local times, forced = record.times, nil
    if times then spent = spent + clock() - resumed end -- the time in here is left out
    if kind == "tick" then
      catch_up(self, record)
      announce(self)
      local undone = record.written and owners.undone(record)
      if undone then complain(self, undone) end
      record.eager, record.before, spent = self.watched[record.id], agent:live(), 0
      record.times = record.eager and {}
    elseif kind == "done" then
      return finish(self, record, a)
    else
      note(record, kind, node, a, b)
      if kind == "visit" then
        local force = record.forces and record.forces[record.chart.places[node]]
        started[node], forced = spent, force and force.status
        if force then note(record, "forced", node, forced) end
        if force and not force.hold then record.forces[record.chart.places[node]], self.stale = nil, true end
      elseif WATCHED_KINDS[kind] then
        if times and kind == "result" then times[node] = (times[node] or 0) + spent - (started[node] or spent) end
        local breakpoints = self.breakpoints[record.chart.places[node]]
        if breakpoints and b ~= "reload" then
          test_breakpoints(self, record, breakpoints, node, kind == "result" and a or kind)
        end
      end
    end
    if record.times then resumed = clock() end
    return forced
  end
end

-- Only agents that the editor has a use for are traced. The others run their plain code.
local function retrace(self, record)
  local wanted = self.watched[record.id] or record.stepping or record.forces and next(record.forces)
  for where, breakpoints in next, self.breakpoints, nil do
    for _, point in ipairs(breakpoints) do
      if record.chart.has[where] and (point.agent or record.id) == record.id then wanted = true end
    end
  end
  wanted = wanted and record.agent.tree.debug and self.records[record.agent] and true or nil
  if wanted ~= self.traced[record] then
    local ok = adjust(self, record, "trace", wanted and hook_for(self, record))
    if ok then self.traced[record], record.filled, record.before = wanted, 0, nil else self.stale = true end
  end
end

return {
  freeze = freeze, thaw = thaw, adjust = adjust, evaluate = evaluate, catch_up = catch_up, retrace = retrace,
}
