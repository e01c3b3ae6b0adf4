"""Plays ticks on an export, or on the oracle, and gives all that a game could observe."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tests.language.oracle import Oracle

LUAS = ("lua51", "lua52", "lua53", "lua54", "lua55", "luajit21")


class Seen(NamedTuple):
    result: str
    log: list
    requests: list
    blackboard: str
    live: list


@cache
def runtime(name):
    """A Lua that refuses to set a global, and the game in it."""
    lua = import_module(f"lupa.{name}").LuaRuntime()
    lua.execute(
        'setmetatable(_G, { __newindex = function(_, name) error("sets the global " .. name, 2) end })'
    )
    return lua, lua.execute(Path(__file__).with_name("game.lua").read_text(encoding="utf-8"))


class _Player:
    def play(self, tick):
        lua, owner = self.lua, self.owner
        lists = (lua.table_from(values) for values in (tick.flags, tick.picks, tick.numbers))
        owner.begin(owner, *lists, tick.raise_at, tick.stop_at)
        stopped = self.stop() if tick.stop_first else ""
        for event in tick.events:
            self.send(*event)
        result = stopped + self.tick(tick.dt)
        requests = [(name, self.game.show(data)) for name, data in self.requests()]
        return Seen(result, self.take_log(), requests, self.game.show(self.agent.bb), self.live())

    def take_log(self):
        return self.owner.take_log(self.owner).splitlines()


class OraclePlayer(_Player):
    def __init__(self, bundle, seed):
        self.lua = import_module("lupa.lua54").LuaRuntime()
        self.game = self.lua.execute(Path(__file__).with_name("game.lua").read_text(encoding="utf-8"))
        self.owner = self.game.owner()
        self.agent = Oracle(self.lua, bundle, self.owner, seed, self.game.actions)
        self.owner.agent = self.agent.handle
        self.send, self.tick = self.agent.send, self.agent.tick
        self.requests, self.live = self.agent.requests, self.agent.live

    def stop(self):
        return "" if self.agent.stop() else "error, then "


class ExportPlayer(_Player):
    """`saved` is what `save` gave, on any Lua."""

    def __init__(self, source, lua_name, seed, saved=None):
        self.lua, self.game = runtime(lua_name)
        self.error = import_module(f"lupa.{lua_name}").LuaError
        self.owner, self.tree = self.game.owner(), self.lua.execute(source)
        options = self.lua.table(seed=seed, actions=self.game.actions)
        options.restore = saved and self.lua.eval(saved)
        self.agent = self.owner.agent = self.tree.new(self.owner, options)

    def _call(self, method, *given):
        try:
            return self.agent[method](self.agent, *given)
        except self.error as error:
            if "trap" not in str(error):
                raise
            return "error"

    def tick(self, dt):
        return self._call("tick", dt)

    def stop(self):
        return "error, then " if self._call("stop") else ""

    def send(self, *event):
        self._call("send", *event)

    def requests(self):
        return [(request.name, request.data) for request in self._call("requests").values()]

    def live(self):
        return [self.tree.nodes[index].key for index in self._call("live").values()]

    def save(self):
        return self.game.serialise(self._call("save"))

    def reload(self, source):
        self.tree = self.lua.execute(source)
        self._call("reload", self.tree)

    def watch(self):
        self._call("trace", self.lua.eval("function() end"))
