--- Strolls to a random spot near home.
return {
  caption = "Wander within {radius}",
  args = { radius = { type = "number", default = 70, minimum = 0 } },
  on_enter = function(self, args, state, agent)
    state.east = (2 * agent:random() - 1) * args.radius
    state.south = (2 * agent:random() - 1) * args.radius
  end,
  behavior = function(self, args, state)
    return self:stroll(state.east, state.south)
  end,
}
