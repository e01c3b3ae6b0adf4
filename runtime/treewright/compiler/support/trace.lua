-- Tracing. A watched agent runs a second copy of the tree, which tells a hook what it does.
local watched_tick
local function ignore() end
Tree.debug = true

function _rt.start_watched(run)
  local function report_and_run(agent, carried)
    agent.refusals = nil
    agent:hook("tick", 0, agent.dt)
    local arrived = agent.seen and agent.arrived or NO_CHILDREN
    for position = 1, #arrived do agent:hook("event", 0, arrived[position].name, arrived[position].data) end
    return run(agent, carried)
  end
  function watched_tick(agent, dt)
    begin_with_mail(agent, checked_dt(dt))
    -- The hook hears the end of this tick before any reload that waits for it.
    agent.reporting = true
    local ok, outcome = pcall(run_slowly, report_and_run, agent)
    agent.reporting = nil
    local hook = agent.hook or ignore
    if not ok then hook(agent, "error", agent.failure and agent.failure.node or 0, outcome) end
    hook(agent, "done", 0, ok and outcome or "error")
    if not ok then
      local failure = agent.failure
      pcall(wrap_up, agent)
      agent.failure = failure
      error(outcome, 0)
    end
    wrap_up(agent)
    return outcome
  end
end

function Agent:trace(hook)
  -- A tick that is under way still needs something to call.
  if hook == ignore then hook = nil end
  if not (hook or self.hook) then return end
  self.hook, self.tick = hook or is_busy(self) and ignore or nil, hook and watched_tick or Agent.tick
  if self.seat then self.seat:reloaded() end
end

function Agent:_read(index, text, ...)
  self:hook("read", index, text, (...))
  return ...
end

-- Reasons. `and` and `or` drop a call's second result, so `refusals` keeps it, the latest first, until
-- the script returns. `at` is a place in the script.
function Agent:_asked(at, value, text)
  if (not value or value == "failure") and type(text) == "string" then
    self.refusals = { at = at, text = text, earlier = self.refusals }
  end
  return value
end

function Agent:_passed(at, value)
  while value and self.refusals and self.refusals.at >= at do self.refusals = self.refusals.earlier end
  return value
end

-- Only watched agents make the text, so a mistake in it must not change what they do.
function Agent:_text(make) return (select(2, pcall(make))) end

function Agent:_gave(index, is_update, ...)
  local value, text = ...
  if type(text) ~= "string" then text = self.refusals and self.refusals.text or nil end
  self.refusals = nil
  if text and text ~= "" and (not value or is_update and value == "failure") then self:hook("reason", index, text) end
  return ...
end
