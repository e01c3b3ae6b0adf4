-- What the editor is told of trees and agents.
local JSON = require("json")
local json, list, quote, text_of = JSON.value, JSON.list, JSON.quote, JSON.text_of
local concat, format, sub = table.concat, string.format, string.sub
local owners = require("owners")

local function say(self, kind, fields, ...)
  local peer = self.peer
  if not peer then return end
  local line = '{"type":"' .. kind .. '",' .. format(fields, ...) .. "}\n"
  peer.outbox[#peer.outbox + 1], peer.backlog = line, peer.backlog + #line
end

local function complain(self, message) say(self, "problem", '"message":%s', quote(text_of(message))) end
local function place(tree, id) return tostring(tree) .. "\n" .. tostring(id) end

local function chart_of(self, Tree)
  local chart = self.charts[Tree]
  if not chart then
    self.revisions = self.revisions + 1
    chart = { revision = self.revisions, key = Tree.nodes[1].tree, nodes = Tree.nodes, places = {}, has = {} }
    for i, node in ipairs(Tree.nodes) do
      chart.places[i] = place(node.tree, node.id)
      chart.has[chart.places[i]] = true
    end
    self.charts[Tree] = chart
  end
  if self.peer and chart.told ~= self.peer.session then
    local nodes = {}
    for i, node in ipairs(Tree.nodes) do
      nodes[i] = format('{"key":%s,"id":%s,"type":%s,"name":%s,"tree":%s,"parent":%d}', quote(node.key),
        quote(node.id), quote(node.type), quote(node.name or ""), quote(node.tree), node.parent or 0)
    end
    chart.told = self.peer.session
    say(self, "tree", '"revision":%d,"tree":%s,"name":%s,"debug":%s,"digest":%s,"nodes":%s', chart.revision,
      quote(chart.key), json(Tree.name), json(Tree.debug == true), quote(Tree.digest or ""), list(nodes))
  end
  return chart
end

-- The blackboard's keys that differ from what the editor was last told.
local function changes(record)
  local parts, old, new = {}, record.told_bb or {}, {}
  for key, value in next, record.agent.bb, nil do
    new[key] = json(value)
    if old[key] ~= new[key] then parts[#parts + 1] = quote(text_of(key)) .. ":" .. new[key] end
  end
  for key in next, old, nil do
    if not new[key] then parts[#parts + 1] = quote(text_of(key)) .. ":null" end
  end
  record.told_bb = new
  return "{" .. concat(parts, ",") .. "}"
end

local function snapshot(self, record)
  local agent = record.agent
  record.told_bb, record.told_owner, record.gap = nil, nil, nil
  say(self, "agent", '"agent":%d,"revision":%d,"frame":%d,"now":%s,"live":%s,"bb":%s,"owner":%s', record.id,
    record.chart.revision, self.frame, json(agent.now), list(agent:live()), changes(record),
    owners.changes(record, self.fields))
end

local function announce(self)
  if not next(self.added) and not self.removed[1] then return end
  local records, added = {}, {}
  for record in next, self.added, nil do records[#records + 1] = record end
  table.sort(records, function(a, b) return a.id < b.id end)
  for i, record in ipairs(records) do
    record.tree, record.chart = record.agent.tree, chart_of(self, record.agent.tree)
    added[i] = format('{"id":%d,"name":%s,"tree":%s,"revision":%d}',
      record.id, json(record.name), quote(record.chart.key), record.chart.revision)
  end
  say(self, "agents", '"added":%s,"removed":%s', list(added), list(self.removed))
  self.added, self.removed = {}, {}
  for _, record in ipairs(records) do
    if self.watched[record.id] then snapshot(self, record) end
  end
end

-- An agent keeps its last failure, traced or not. `told` has the messages sent in this sweep, since a
-- whole crowd often fails alike.
local function tell_failure(self, record, told)
  local failure = record.agent.failure
  if failure == record.failure or self.on_break or self.peer.backlog >= self.backlog then return end
  record.failure = failure
  if type(failure) ~= "table" or told[failure.message] and not self.watched[record.id] then return end
  told[failure.message] = true
  announce(self)
  say(self, "error", '"agent":%d,"frame":%d,%s', record.id, self.frame, sub(json(failure), 2, -2))
end

local function tell_state(self)
  local ids = {}
  for record in next, self.frozen, nil do ids[#ids + 1] = record.id end
  table.sort(ids)
  say(self, "state", '"playing":%s,"frame":%d,"frozen":%s', json(not ids[1]), self.frame, list(ids))
end

return {
  say = say, complain = complain, place = place, chart_of = chart_of, changes = changes,
  snapshot = snapshot, announce = announce, tell_state = tell_state, tell_failure = tell_failure,
}
