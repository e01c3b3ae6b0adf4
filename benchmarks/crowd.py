"""Ticks a crowd of sleeping agents, beside the same agents each ticked by the game."""

import time
from importlib import import_module

from tables import parser_with_all, print_table

from treewright.bundle import Bundle
from treewright.compiler import compile_bundle
from treewright.model import Lua, Node, Tree
from treewright.project import Project

LUAS = {"5.1": "lua51", "5.4": "lua54", "LuaJIT": "luajit21"}
CALLS = 60
# For each case: the least and most seconds of a wait, and whether a delayed event is waiting.
CASES = {
    "Long waits": (1000, 2000, False),
    "The same, with a delayed event": (1000, 2000, True),
    "Waits of 30 to 90 s": (30, 90, False),
    "Waits of 2 to 6 s": (2, 6, False),
}
PREPARE = """
local Tree, count, least, most, has_event, sleeps = ...
local agents, crowd = {}, Tree.crowd()
for number = 1, count do
  local share = number * 0.6180339887 % 1
  local seconds = least + (most - least) * share
  -- Each starts some way into its wait, so that waits end at a steady rate.
  local owner = { turns = 0, seconds = least >= 1000 and seconds or seconds * (number * 0.7548776662 % 1) }
  local agent = Tree.new(owner, { seed = number })
  agent:tick(0)
  owner.seconds = seconds
  if has_event then agent:send("hit", nil, 500) end
  agents[number] = agent
  if sleeps then crowd:add(agent) end
end
return function(calls)
  for _ = 1, calls do
    if sleeps then
      crowd:tick(1 / 60)
    else
      for number = 1, count do agents[number]:tick(1 / 60) end
    end
  end
end, function()
  local turns = 0
  for number = 1, count do turns = turns + agents[number].owner.turns end
  return turns
end
"""


def idler() -> str:
    hit = Node(
        "hit", "on_event", args={"event": "hit"}, children=[Node("flee", "action", update="self.hit = 1")]
    )
    wait = Node("wait", "wait", args={"seconds": Lua("self.seconds")})
    idle = Node(
        "idle", "sequence", children=[wait, Node("turn", "action", update="self.turns = self.turns + 1")]
    )
    tree = Tree(Node("top", "selector", children=[hit, idle]), "Idler")
    return compile_bundle(Bundle("idler", {"idler": tree}, Project())).source


def measure(module: str, count: int, case: tuple[int, int, bool], sleeps: bool) -> tuple[float, int]:
    """Seconds a call, and how many waits ended."""
    lua = import_module(f"lupa.{module}").LuaRuntime()
    play, turns = lua.execute(PREPARE, lua.execute(idler()), count, *case, sleeps)
    play(3)
    lua.execute("collectgarbage()")
    start = time.process_time()
    play(CALLS)
    return (time.process_time() - start) / CALLS, turns()


def main() -> None:
    parser = parser_with_all(__doc__)
    parser.add_argument("--agents", type=int, default=100_000)
    options = parser.parse_args()
    rows = []
    for title, case in CASES.items():
        for name, module in LUAS.items():
            polled, expected = measure(module, options.agents, case, sleeps=False)
            sleeping, turns = measure(module, options.agents, case, sleeps=True)
            assert turns == expected, f"{turns} waits ended in the crowd, and {expected} without it"
            rows.append(
                {
                    f"{options.agents:,} agents": title,
                    "Lua": name,
                    "Each ticked": f"{polled * 1000:.1f} ms",
                    "In a crowd": f"{sleeping * 1000:.3f} ms",
                    "Share": f"{sleeping / polled:.2%}",
                    "Waits ended": f"{turns:,}",
                }
            )
    print_table(rows, () if options.all else ("Waits ended",), labels=2)


if __name__ == "__main__":
    main()
