-- Eight modes, with three pieces of work in each.
local function tick(self, dt)
  local mode = self.mode
  if mode == 1 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 2 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 3 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 4 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 5 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 6 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 7 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  elseif mode == 8 then self.n = self.n + 1; self.n = self.n + 1; self.n = self.n + 1
  else return "failure" end
  return "success"
end

return { tick = tick, owner = function(number) return { mode = number % 8 + 1, n = 0 } end }
