-- A node file: the project lists this folder under "nodes", so the table below is in the palette,
-- and is embedded in the exports that use it. Save a change while the preview runs, and watch the imp.

--- Follows its leader for as long as it has one.
local follow_base = {
  title = "Follow the leader",
  caption = "Stay within {distance} tiles",
  category = "Movement",
  icon = "link",
  translations = {
    zh_CN = { title = "跟随首领", caption = "保持在 {distance} 格以内", category = "移动", doc = "只要有首领，就一直跟着它。" },
  },
  args = {
    distance = {
      type = "number", default = 2, minimum = 1.2, doc = "How near to keep, in tiles.",
      translations = { zh_CN = { title = "距离", doc = "保持多近，以格为单位。" } },
    },
  },
}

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
