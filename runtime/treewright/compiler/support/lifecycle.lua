-- Ticks that are never resumed, and agents that are used again.
function Agent:busy() return is_busy(self) or false end

function Agent:abandon()
  if not is_busy(self) then return end
  if self.seat then self.seat.shift.crowd:_abandoned(self) end
  if self.left_crowd then self.left_crowd:_abandoned(self) end
  local failure = break_off(self, true)
  if self.reporting then self.reporting = nil; if self.hook then self:hook("done", 0, "failure") end end -- debug
  wrap_up(self, failure)
end

local FORGOTTEN = {
  "inbox", "outbox", "seen", "arrived", "carried", "cooldowns", "limit_keys", "stream", "failure", "owed",
  "broken_rules", -- debug
}
local FIRST_SEED = last_seed

function Agent:reset(owner, options)
  local rt = self._rt
  options = options or NO_CHILDREN
  check_options(rt, "reset", options)
  if options.restore ~= nil then error(rt.Tree.name .. ": reset cannot restore; use new", 2) end
  if options.actions then rt.Tree.hot_fix.check(options.actions) end
  local was_busy = is_busy(self)
  defer(self, { method = "reset", owner, options })
  if was_busy then return self:stop() end
  settle(self)
  local failure = break_off(self, true)
  end_deferred(self)
  for position = 1, #FORGOTTEN do
    if self[FORGOTTEN[position]] then self[FORGOTTEN[position]] = nil end
  end
  -- An agent that was given no seed does not repeat its last life.
  self.seed = options.seed or self.seed > FIRST_SEED and self.seed <= last_seed and new_seed() or self.seed
  self.owner, self.now, self.dt, self.bb = owner, 0, 0, overlay(rt.blackboard(), options.blackboard)
  if options.shared then self.shared = options.shared end
  if options.actions then self.actions = options.actions end
  if options.params then self.given = overlay({}, options.params) end
  equip(self)
  if self.seat then self.seat:restarted() end
  set_params(self)
  wrap_up(self, failure)
end
