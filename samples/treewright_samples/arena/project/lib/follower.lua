-- The project's type "follow_base" has no scripts, so the host binds it. The arena runs this file and
-- hands the result to each agent, as your game would:  Follower.new(creature, { actions = bindings })
local follow_base = {}

function follow_base.precondition(self)
  return self.leader ~= nil
end

function follow_base.on_enter(self, _, state)
  state.leader = self.leader
  self:say("Coming!")
end

function follow_base.behavior(self, args, state)
  local gap = self:distance_to(state.leader)
  if gap <= args.distance then
    self:stop_moving(state.leader)
    self:face(state.leader)
  elseif self:move_to(state.leader, gap > args.distance + 1 and "run" or "walk") == "failure" then
    return "failure"
  end
  return "running"
end

function follow_base.on_exit(self, _, state)
  self:stop_moving(state.leader)
end

return { follow_base = follow_base }
