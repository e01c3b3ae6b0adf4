-- The game that random trees play in: an owner that writes down what scripts do, and bound types.
local game = {}

local function show(value)
  if type(value) == "number" then return string.format("%.10g", value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = show(key) .. "=" .. show(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end
game.show = show

local Owner = {}
Owner.__index = Owner

-- The call numbered `raise_at` in a tick raises, and so does every second one after it.
function Owner:note(...)
  local text = ... -- not a parameter of its own, since MoonSharp counts an empty `...` as one nil
  for place = 2, select("#", ...) do text = text .. " " .. show((select(place, ...))) end
  self.log[#self.log + 1], self.calls = text, self.calls + 1
  if self.calls == self.stop_at then self.agent:stop() end
  if self.raise_at and self.calls >= self.raise_at and (self.calls - self.raise_at) % 2 == 0 then
    error("trap")
  end
  return true
end

function Owner:begin(flags, picks, numbers, raise_at, stop_at)
  self.flags, self.picks, self.numbers, self.raise_at, self.stop_at = flags, picks, numbers, raise_at, stop_at
  self.calls = 0
end

function Owner:take_log()
  local log = self.log
  self.log = {}
  return table.concat(log, "\n")
end

function game.owner() return setmetatable({ log = {}, calls = 0 }, Owner) end

game.actions = {
  called = function(self, args, state, agent)
    state.turns = (state.turns or 0) + 1
    args.bag[1][1], args.seen = args.bag[1][1] + 1, (args.seen or 0) + 1
    self:note("called", args, state.turns, agent:event("ping"))
    return self.picks[state.turns % 4 + 1]
  end,
  asked = function(self, args) return self:note("asked", args.n) and self.flags[2] end,
  tabled = {
    precondition = function(self, args, state) return self:note("tabled?", args.n, state) and self.flags[1] end,
    on_enter = function(self, args, state) state.n = args.n self:note("tabled on", state) end,
    behavior = function(self, _, _, agent) agent:send("pong", 5) return self.picks[3] end,
    on_exit = function(self, args, state, _, status) self:note("tabled off", args.n, state, status) end,
  },
  last_only = { update = function(_, _, _, _, children) return children.tick(children.count) end },
}

-- Lua source for a saved agent, so that it can move to another Lua.
function game.serialise(value)
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) == "number" then return string.format("%.17g", value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = "[" .. game.serialise(key) .. "]=" .. game.serialise(item)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

return game
