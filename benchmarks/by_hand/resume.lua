-- Work that goes on while ten conditions hold, with ten steps to follow it.
local function tick(self, dt)
  if self.depth >= 1 and self.depth >= 2 and self.depth >= 3 and self.depth >= 4 and self.depth >= 5
    and self.depth >= 6 and self.depth >= 7 and self.depth >= 8 and self.depth >= 9 and self.depth >= 10
  then
    self.n = self.n + 1
    if not self.done then return "running" end
    for _ = 1, 10 do self.n = self.n + 1 end
    return "success"
  end
  return "failure"
end

return { tick = tick, owner = function() return { depth = 10, done = false, n = 0 } end }
