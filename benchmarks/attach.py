"""What the probe costs a game: 1,000 of the server example's miners, against their release export."""

from pathlib import Path

from lupa import lua54

from treewright.attach import probe_source
from treewright.exporting import export_bundle
from treewright.files import Library

TREE = Path(__file__).parents[1] / "examples/server/miner.bt.json"
ROUNDS = 7
GAME = """
local Tree, Probe, commands = ...
local probe = Probe and Probe.new({
  send = function() end,
  receive = function() local lines = commands commands = nil return lines end,
  time = function() return 0 end,
})
local agents = {}
for i = 1, 1000 do
  agents[i] = Tree.new({ ore = 0 }, { seed = i })
  if probe then probe:add(agents[i]) end
end
if probe then probe:poll() end
local began = os.clock()
for _ = 1, 100 do
  if probe then probe:poll() end
  for i = 1, #agents do
    agents[i]:tick(0.05)
    agents[i]:requests()
  end
end
return (os.clock() - began) * 10
"""
HELLO = '{"type":"hello","protocol":1}\n'
CASES = {
    "Release export, no probe": None,
    "Debug export, nobody attached": "",
    "Attached, nobody watched": HELLO,
    "Attached, one agent watched": HELLO + '{"type":"watch","agents":[1]}\n',
    "A breakpoint tested on all 1,000": HELLO + '{"type":"breakpoints","breakpoints":'
    '[{"tree":"miner.bt.json","id":"sell","on":"enter","condition":"false"}]}\n',
}


def milliseconds_a_frame(commands):
    lua, has_probe = lua54.LuaRuntime(), commands is not None
    source = export_bundle(Library.for_path(TREE).bundle(TREE), debug=has_probe).source
    return lua.execute(GAME, lua.execute(source), has_probe and lua.execute(probe_source()), commands)


if __name__ == "__main__":
    rounds = [[milliseconds_a_frame(commands) for commands in CASES.values()] for _ in range(ROUNDS)]
    best = [min(column) for column in zip(*rounds, strict=True)]
    print("| Case | ms a frame | Times the release |\n|---|--:|--:|")
    for name, milliseconds in zip(CASES, best, strict=True):
        print(f"| {name} | {milliseconds:.2f} | {milliseconds / best[0]:.2f} |")
