-- Saving, restoring and reloading. Nodes go by key, so a tree may be edited in between.
-- A reload hands over records in the first format. A save is the same, packed.
local SAVE_FORMAT, PACKED_FORMAT = "treewright-save/1", "treewright-save/2"

local function key_of(rt, index) return rt.nodes[index] and rt.nodes[index].key end

local function record_of(agent, node)
  local rt = agent._rt
  local mark, record = mark_of(agent, node), {}
  local kept = node.keep and agent[node.keep] or nil
  if node.type == "state_machine" then record.resume = key_of(rt, kept) else record.kept = kept end
  local args, params = mark and node.args and agent[node.args], mark and node.params and agent[node.params]
  if args then record.args, record.signature = args, node.signature end
  if params then
    record.params, record.params_signature, record.written = params, node.params_signature, rt.written_names(params)
  end
  if node.done and mark_of(agent, rt.nodes[node.parent]) then record.done = agent[node.done] or nil end
  if mark then
    record.live, record.state = true, node.state and agent[node.state] or nil
    if node.marks_child then
      record.child = node.borrows and agent[node.slot] and node.children[1].key or key_of(rt, mark)
    elseif not node.borrows and mark ~= true then
      record.mark = mark
    end
    local order = node.order and agent[node.order]
    if order then
      record.order, record.due = {}, order.due
      for position = 1, #order do record.order[position] = key_of(rt, order[position]) end
    end
  end
  if next(record) == nil then return nil end
  record.type, record.parent = node.type, key_of(rt, node.parent)
  return record
end

local function record_nodes(agent)
  local rt = agent._rt
  local records = {}
  for index = 1, #rt.nodes do records[rt.nodes[index].key] = record_of(agent, rt.nodes[index]) end
  return records
end

local function default_keys(rt)
  local keys = {}
  for key in next, rt.blackboard(), nil do keys[key] = true end
  return keys
end

local function add_new_defaults(rt, bb, old_keys)
  for key, value in next, rt.blackboard(), nil do
    if not old_keys[key] and bb[key] == nil then bb[key] = value end
  end
end

local function fits(rt, node, record)
  return node and record and record.type == node.type and record.parent == key_of(rt, node.parent)
end

local function arguments_from(rt, node, record)
  if not (record.args and record.live) then return false end
  if record.signature == node.signature and (node.type ~= "subtree" or node.changes_args) then
    for name, value in next, node.changes_args and rt.written and record.args or NO_CHILDREN, nil do
      if not (node.lua and node.lua[name]) then rt.written(value) end
    end
    return record.args
  end
  -- A built-in node evaluates its arguments again when it finds none.
  if not node.every_tick then return false end
  local args = rt.arguments[node.index]()
  for name in next, node.lua or NO_CHILDREN, nil do args[name] = record.args[name] end
  return args
end

local function params_from(rt, node, record)
  if not record.params or record.params_signature ~= node.params_signature then return false end
  for name in next, record.written or NO_CHILDREN, nil do rt.written(record.params[name]) end
  return record.params
end

local function current_child(rt, node, records)
  local key = records[node.key].child
  local child, record = rt.by_key[key], records[key]
  if child and child.parent == node.index and (not record or fits(rt, child, record)) then return child.index end
  return node.type == "state_machine" and node.children[1] and node.children[1].index or 0
end

local function order_from(rt, node, record)
  local order = { due = record.due }
  for position = 1, #record.order do
    local child = rt.by_key[record.order[position]]
    if child and child.parent == node.index then order[#order + 1] = child.index end
  end
  return order
end

local function apply_records(agent, records)
  local rt = agent._rt
  local live = { [0] = true }
  for index = 1, #rt.nodes do
    local node = rt.nodes[index]
    local record = records[node.key]
    if record and record.type == node.type then
      if node.keep then
        local state = rt.by_key[record.resume]
        agent[node.keep] = record.kept or state and state.parent == index and state.index or false
      end
    end
    if live[node.parent] and fits(rt, node, record) then
      if node.done then agent[node.done] = record.done or false end
      live[index] = record.live
    end
    if live[index] then
      local mark = node.marks_child and current_child(rt, node, records) or record.mark or 0
      if node.args then agent[node.args] = arguments_from(rt, node, record) end
      if node.params then agent[node.params] = params_from(rt, node, record) end
      if node.state then agent[node.state] = record.state or {} end
      if node.order and record.order then agent[node.order] = order_from(rt, node, record) end
      if node.slot and not node.borrows then agent[node.slot] = mark end
      live[index] = mark
    end
  end
  for index = 1, #rt.nodes do
    if live[index] and not mark_of(agent, rt.nodes[index]) then
      agent.carried, agent[PHASE], _carrying = agent.carried or {}, "waiting", true
      agent.carried[index] = live[index]
    end
  end
end

-- Whether a table has no methods, so that only a list of references can tell it from decoded data.
local function looks_like_data(value)
  local meta = getmetatable(value)
  return meta == nil or type(meta) == "table" and rawget(meta, "__index") == nil
end

function Agent:save(options)
  local rt = self._rt
  if is_busy(self) then error(rt.Tree.name .. ": an agent cannot be saved inside its own tick", 2) end
  local keep, encode = options, nil
  if type(options) == "table" and getmetatable(options) == nil then
    keep, encode = options.keep, options.encode
    for name in next, options, nil do
      if name ~= "keep" and name ~= "encode" then
        error(rt.Tree.name .. ": save takes `encode` and `keep`, not " .. show(name), 2)
      end
    end
  end
  settle(self)
  local references, owed = {}, self.seat and self.seat:owed() or self.owed or 0
  local whole = {
    format = PACKED_FORMAT, now = self.now, dt = self.dt, seed = self.seed, stream = self.stream,
    bb = self.bb, defaults = default_keys(rt), params = self.given, inbox = self.inbox,
    outbox = self.outbox or nil, cooldowns = self.cooldowns, limit_keys = self.limit_keys,
    nodes = record_nodes(self), owed = owed > 0 and owed or nil,
    -- Shows `restore` which metatable a decoder gives to lists.
    list = { true },
  }
  -- `keep` and `encode` are asked only about the game's values, never about these.
  local own = { [whole] = true }
  local function claim(value) if type(value) == "table" then own[value] = true end end
  for _, part in next, whole, nil do claim(part) end
  for _, letter in next, self.inbox or NO_CHILDREN, nil do claim(letter) end
  for _, request in next, self.outbox or NO_CHILDREN, nil do claim(request) end
  for _, record in next, whole.nodes, nil do
    claim(record)
    for _, part in next, record, nil do claim(part) end
  end
  local saved = pack_save(whole, function(value, is_encoded)
    local role = rawequal(value, self.owner) and "owner" or rawequal(value, self.shared) and "shared"
    if role and encode then return { ["$"] = role } end
    local is_object = role or type(value) ~= "table" or getmetatable(value) ~= nil
    if not is_object and (own[value] or is_encoded) then return nil end
    local stays = is_object or keep and keep(value)
    if encode and not is_encoded and (stays or not keep) then
      local data = encode(value)
      if data and not rawequal(data, value) then return { ["$"] = "object" }, data end
    end
    if not stays then return nil end
    if type(value) == "table" and (role or looks_like_data(value)) then references[#references + 1] = value end
    return value
  end)
  saved.references = references[1] and references
  return saved
end

-- Tells a save's data from the game's objects in it. A decoder may have put metatables on the data.
local function data_test(agent, saved)
  local stays, of_records = {}, getmetatable(saved)
  local of_lists = type(saved.list) == "table" and getmetatable(saved.list) or nil
  local references = type(saved.references) == "table" and saved.references or NO_CHILDREN
  for _, value in next, references, nil do stays[value] = true end
  return function(value)
    if stays[value] or rawequal(value, agent.owner) or rawequal(value, agent.shared) then return false end
    local meta = getmetatable(value)
    return meta == nil or meta == of_records or meta == of_lists or of_records ~= nil and looks_like_data(value)
  end
end

local SAVED_TABLES = { "stream", "bb", "defaults", "params", "inbox", "outbox", "cooldowns", "limit_keys", "nodes" }

local function restore(agent, packed, decode)
  local rt = agent._rt
  local format = type(packed) == "table" and packed.format
  if format ~= SAVE_FORMAT and format ~= PACKED_FORMAT then
    local cause = format and "has the format " .. show(format) .. ", which this export cannot read"
    error(rt.Tree.name .. ": restore " .. (cause or "is not a table from agent:save()"), 3)
  end
  local saved, problem = unpack_save(packed, format == PACKED_FORMAT, agent, data_test(agent, packed), decode)
  if not saved then error(rt.Tree.name .. ": restore " .. problem, 3) end
  if type(saved.now) ~= "number" or type(saved.seed) ~= "number" then
    error(rt.Tree.name .. ": restore is damaged: its `now` or `seed` is not a number", 3)
  end
  -- A store may give its own null for a part that was left out.
  for position = 1, #SAVED_TABLES do
    local part = saved[SAVED_TABLES[position]]
    if type(part) == "userdata" or type(part) == "table" and next(part) == nil then
      saved[SAVED_TABLES[position]] = nil
    end
  end
  agent.now, agent.dt, agent.seed, agent.stream = saved.now, saved.dt, saved.seed, saved.stream
  agent.bb, agent.given, agent.cooldowns = saved.bb or {}, saved.params, saved.cooldowns
  if saved.inbox then agent.inbox, agent[PHASE] = saved.inbox, "waiting" end
  -- Time that a crowd had yet to give it. Its first tick, or the crowd that it joins, takes that over.
  if is_seconds(saved.owed) then agent.owed, agent[PHASE] = saved.owed, "waiting" end
  agent.outbox, agent.limit_keys = saved.outbox, saved.limit_keys
  add_new_defaults(rt, agent.bb, saved.defaults or NO_CHILDREN)
  apply_records(agent, saved.nodes or NO_CHILDREN)
end
