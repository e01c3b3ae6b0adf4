-- What the editor may ask.
local JSON = require("json")
local json, list, quote = JSON.value, JSON.list, JSON.quote
local owners = require("owners")
local reports = require("reports")
local say, complain, tell_state = reports.say, reports.complain, reports.tell_state
local place, snapshot = reports.place, reports.snapshot
local tracing = require("tracing")
local adjust, catch_up, evaluate = tracing.adjust, tracing.catch_up, tracing.evaluate
local freeze, thaw = tracing.freeze, tracing.thaw
local concat, find = table.concat, string.find

local commands = { ping = function() end }

local function need(value, message) return value or error(message, 0) end
local function record_of(self, m) return need(self.by_id[m.agent or 0], "there is no agent " .. tostring(m.agent)) end

local function compile(self, source, name)
  return need(self.load, "this game cannot compile Lua: it has no `load`, and gave its probe none")(source, name)
end

local function expression(self, source)
  local names = "local self, bb, shared, now, dt = ... "
  local chunk, problem = compile(self, names .. "return " .. source, "=expression")
  return need(chunk or compile(self, names .. source, "=expression"), problem)
end

local function value_of(self, m, key, record)
  if m.lua then return (evaluate(expression(self, m.lua), record.agent)) end
  return m[key]
end

function commands.watch(self, m)
  local old, new = self.watched, {}
  for _, id in ipairs(m.agents) do new[id] = true end
  local told, fields = self.fields and concat(self.fields, "\n"), m.fields
  need(fields == nil or type(fields) == "table", "fields should be a list of names")
  for _, key in ipairs(fields or {}) do need(type(key) == "string", "fields should be a list of names") end
  if told ~= (fields and concat(fields, "\n")) then old = {} end
  self.watched, self.fields = new, fields
  for _, id in ipairs(m.agents) do
    local record = self.by_id[id]
    if record and not old[id] then
      snapshot(self, record)
      if not record.agent.tree.debug then complain(self, record.name .. " runs an export made without --debug") end
    end
  end
end

function commands.breakpoints(self, m)
  local all, moments = {}, { enter = true, success = true, failure = true, abort = true }
  for _, point in ipairs(m.breakpoints) do
    local where, ok, condition = place(point.tree, point.id), true, nil
    need(moments[point.on], 'a breakpoint is "on" enter, success, failure or abort')
    if find(point.condition or "", "%S") then ok, condition = pcall(expression, self, point.condition) end
    if ok then
      all[where] = all[where] or {}
      table.insert(all[where], { on = point.on, agent = point.agent, condition = condition })
    else
      complain(self, "a breakpoint's condition is not Lua: " .. condition)
    end
  end
  self.breakpoints = all
end

function commands.set(self, m)
  local record, scope = record_of(self, m), m.scope or "bb"
  local target = (scope == "bb" or scope == "owner" or scope == "shared") and record.agent[scope]
  need(target, "this agent has no " .. tostring(scope))
  local key, value = need(m.key, "set needs a key"), value_of(self, m, "value", record)
  if scope == "owner" then owners.write(record, key, value, self.on_break ~= nil) else target[key] = value end
  if not self.watched[record.id] then record.written = nil end -- its next tick will not be seen
  snapshot(self, record)
end

function commands.send(self, m)
  local record = record_of(self, m)
  need(type(m.name) == "string" and type(m.delay or 0) == "number", "an event needs a name, and a number as delay")
  record.agent:send(m.name, value_of(self, m, "data", record), m.delay)
end

function commands.force(self, m)
  local record, where = record_of(self, m), place(m.tree, m.id)
  need(not m.status or record.chart.has[where], record.name .. " has no node " .. tostring(m.id))
  need(not m.status or m.status == "success" or m.status == "failure", "only success or failure can be forced")
  record.forces = record.forces or {}
  record.forces[where] = m.status and { status = m.status, hold = m.hold }
end

function commands.pause(self)
  for id in next, self.watched, nil do
    if self.by_id[id] then freeze(self, self.by_id[id]) end
  end
  tell_state(self)
end

function commands.play(self)
  for _, record in next, self.records, nil do thaw(self, record) end
  tell_state(self)
end

function commands.step(self)
  for record in next, self.frozen, nil do
    thaw(self, record)
    record.stepping = true
  end
end

-- Raises if the agent would refuse the tree.
local function try_on(agent, Tree)
  need(Tree.hot_fix.format == agent.tree.hot_fix.format, "the edit's export is too new for the game's")
  Tree.hot_fix.check(agent.actions)
  need(agent.busy or not agent[1] or agent[1] == "waiting",
    "an agent is in mid-tick, and its export is too old to wait for the tick's end")
end

-- Moves all of a tree's agents, or none and gives the reason. One in mid-tick moves when that tick ends.
local function move_all(self, key, Tree)
  local moving = {}
  for agent, record in pairs(self.records) do
    if record.chart.key == key then
      local ok, refusal = pcall(try_on, agent, Tree)
      if not ok then return refusal end
      moving[#moving + 1] = record
    end
  end
  -- An on_exit may yield below, and agents that the game adds meanwhile need the edit too.
  for _, record in ipairs(moving) do
    if record.agent.tree ~= Tree then self.replaced[record.agent.tree] = Tree end
  end
  for _, record in ipairs(moving) do
    local ok, problem = adjust(self, record, "reload", Tree)
    if not ok then complain(self, problem) end
    catch_up(self, record)
  end
end

function commands.reload(self, m)
  need(type(m.serial) == "number" and find(json(m.serial), "^%d+$"), "the serial should be a whole number")
  local keys, problems = {}, {}
  for _, edit in ipairs(m.trees) do
    need(type(edit.tree) == "string" and type(edit.source) == "string", "an edit needs a tree and a source")
    local ok, Tree = pcall(function() return need(compile(self, edit.source, "=" .. edit.tree))() end)
    local problem = not ok and Tree or (type(Tree) ~= "table" or not Tree.hot_fix) and "that is not an export"
      or move_all(self, edit.tree, Tree)
    if problem then problems[#problems + 1] = JSON.text_of(problem) else keys[#keys + 1] = quote(edit.tree) end
  end
  if keys[1] then say(self, "reloaded", '"serial":%s,"trees":%s', json(m.serial), list(keys)) end
  if problems[1] then
    say(self, "rejected", '"serial":%s,"message":%s,"problems":[]', json(m.serial), quote(concat(problems, "\n")))
  end
end

return commands
