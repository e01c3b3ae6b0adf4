"""A game in this process, whose probe is given a send and receive pair."""

import json
from importlib import import_module

from tests.engine.making import write_tree
from treewright.attach import probe_source
from treewright.exporting import export_bundle
from treewright.files import Library

_GAME = """
local Probe, Tree, options = ...
local game = { incoming = {}, outgoing = "", room = math.huge, clock = 0, agents = {} }
function options.time() return game.clock end
function options.receive() return not game.cut and table.remove(game.incoming, 1) end
function options.send(text)
  local taken = math.min(#text, game.room)
  game.outgoing = game.outgoing .. text:sub(1, taken)
  return taken
end
game.probe = Probe.new(options)
function game.add(name)
  game.agents[#game.agents + 1] = Tree.new({})
  game.probe:add(game.agents[#game.agents], name)
end
function game.give(text) table.insert(game.incoming, text) end
function game.frames(count)
  for _ = 1, count do
    game.probe:poll()
    for _, agent in ipairs(game.agents) do game.ok, game.status = pcall(agent.tick, agent, 0.25) end
  end
end
function game.take()
  local whole, rest = game.outgoing:match("^(.*\\n)(.*)$")
  game.outgoing = rest or game.outgoing
  return whole or ""
end
return game
"""


def exported(folder, root, debug=True):
    path = write_tree(folder, root)
    return export_bundle(Library.for_path(path).bundle(path), debug=debug).source


def runtime(lua="5.4"):
    return import_module("lupa.luajit21" if lua == "jit" else f"lupa.lua5{lua[2]}").LuaRuntime()


class Game:
    def __init__(self, source, lua="5.4", names=("A", "B"), **options):
        self.runtime = runtime(lua)
        run = self.runtime.execute
        self.lua = run(_GAME, run(probe_source()), run(source), self.runtime.table_from(options))
        for name in names:
            self.lua.add(name)

    def frames(self, count=1):
        self.lua.frames(count)
        return self.heard()

    def heard(self):
        return [json.loads(line) for line in self.lua.take().split("\n") if line]

    def give(self, data):
        self.lua.give(data)
        self.lua.probe.exchange(self.lua.probe)
        return self.heard()

    def send(self, type, /, **fields):
        return self.give(json.dumps({"type": type, **fields}) + "\n")

    def attach(self, *watched):
        return self.send("hello", protocol=1) + self.send("watch", agents=watched)

    def bb(self, key):
        return [agent.bb[key] for agent in self.lua.agents.values()]
