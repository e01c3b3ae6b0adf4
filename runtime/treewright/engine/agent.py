"""One creature's run of a tree, as Python sees it."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from treewright.engine.values import LuaValue, Table
from treewright.engine.watch import WATCH, Runner, limit
from treewright.problems import ScriptError, TreeError

if TYPE_CHECKING:
    from treewright.engine.loading import LoadedTree

_SCRIPTS = ("precondition", "behavior", "update", "test", "on_enter", "on_exit")


class Status(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    RUNNING = "running"


_STATUSES = {status.value: status for status in Status}


class Request(NamedTuple):
    name: str
    data: Any


class Agent(LuaValue):
    """Made by `LoadedTree.new`. Given to a script of the same sandbox, it is the Lua agent itself."""

    def __init__(
        self, tree: LoadedTree, owner: Any, actions: Any, shared: Any, options: dict[str, Any]
    ) -> None:
        bridge = tree.sandbox.bridge
        super().__init__(bridge, None)
        self._tree = tree
        self._tick = bridge.lua["tick"]
        self._invoke = bridge.lua["invoke"]
        self.owner = owner
        # The owner goes first, so that the options' references to a dict owner stay references.
        lua_owner, lua_shared = bridge.by_reference(owner), bridge.by_reference(shared)
        table = bridge.to_lua(options)
        table["shared"] = lua_shared
        table["actions"] = self._bind(actions)
        self._value, message, _ = bridge.lua["protected"](tree.lua["new"], lua_owner, table)
        if message is not None:
            raise TreeError(message)

    def _bind(self, actions: Any) -> Any:
        bridge = self._bridge
        table = bridge.to_lua(self._tree.stand_ins.actions)
        for name, action in (actions or {}).items():
            if self._tree.sandbox.lupa.lua_type(action) or callable(action):
                table[name] = self._script(action)
                continue
            read = (
                action.get if isinstance(action, Mapping) else lambda key, it=action: getattr(it, key, None)
            )
            table[name] = bridge.to_lua({key: self._script(read(key)) for key in _SCRIPTS})
        return table

    def _script(self, script: Any) -> Any:
        if script is None or isinstance(script, LuaValue) or self._tree.sandbox.lupa.lua_type(script):
            return self._bridge.to_lua(script)
        return self._bridge.binding(script, weakref.ref(self))

    def _call(self, method: str, *arguments: Any) -> Any:
        result, message, failure = self._invoke(self._open(), method, *map(self._bridge.to_lua, arguments))
        if message is not None:
            self._tree.sandbox.fail(message, failure)
        return result

    def _open(self) -> Any:
        if self._value is None:
            raise ScriptError("the agent is closed")
        return self._value

    @property
    def tree(self) -> LoadedTree:
        return self._tree

    @property
    def bb(self) -> Table:
        return Table(self._bridge, self._open()["bb"])

    @property
    def shared(self) -> Any:
        shared = self._open()["shared"]
        value = self._bridge.to_python(shared)
        is_python = shared is None or self._bridge.lua["shape"](shared)[0] == "object"
        return value if is_python else Table(self._bridge, shared)

    @property
    def dt(self) -> float:
        return float(self._open()["dt"])

    @property
    def now(self) -> float:
        return float(self._open()["now"])

    def tick(self, dt: float | None = None) -> Status:
        """Run the tree once. If a script raises, all live nodes exit and ScriptError is raised."""
        if type(dt) is not float:
            dt = self._bridge.to_lua(dt)
        result = self._watched_tick(dt) if WATCH.on else self._tick(self._open(), dt)
        if type(result) is tuple:
            self._tree.sandbox.fail(*result[1:])
        return _STATUSES[result]

    def _watched_tick(self, dt: float | None) -> Any:
        outer = WATCH.runner[0]
        WATCH.runner.append(Runner("", self._tree))
        try:
            with limit("a tick"):
                return self._tick(self._open(), dt)
        finally:
            WATCH.runner.append(outer)

    def send(self, name: str, data: Any = None, delay: float | None = None) -> None:
        self._call("send", name, data, delay)

    def event(self, name: str) -> Any:
        return self._bridge.to_python(self._call("event", name))

    def events(self, name: str) -> list[Any]:
        return self._bridge.to_python(self._call("events", name)) or []

    def request(self, name: str, data: Any = None) -> None:
        self._call("request", name, data)

    def requests(self) -> list[Request]:
        """Take the requests made since the last call."""
        taken = self._call("requests")
        convert = self._bridge.to_python
        return [Request(it["name"], it.get("data")) for it in convert(taken)] if len(taken) else []

    def random(self, *bounds: int) -> Any:
        return self._call("random", *bounds)

    def stop(self) -> None:
        """Abort all that is live. The next tick starts at the root."""
        self._call("stop")

    def live(self) -> list[int]:
        """The numbers of the live nodes, parents first. Node n is `tree.nodes[n - 1]`."""
        return self._bridge.to_python(self._call("live")) or []

    def save(self, keep: Callable[[Any], bool] | None = None) -> dict[str, Any]:
        """Plain data for the `restore` option. Python objects in it stay references."""
        saved: dict[str, Any] = self._bridge.to_python(self._call("save", keep))
        return saved

    def reload(self, tree: LoadedTree) -> None:
        """Go on under an edited tree, keeping the blackboard and the live nodes that still fit."""
        tree = tree.beside(self._tree)
        try:
            self._call("reload", tree.lua)
        finally:
            # An old on_exit that raises need not undo the reload.
            if self._tree.sandbox.globals["rawequal"](self._open()["tree"], tree.lua):
                self._tree = tree

    def trace(self, hook: Callable[..., str | None] | None) -> None:
        """Call `hook(kind, node, a, b)` for all that happens in a tick; None stops. Needs debug=True."""
        if not self._tree.debug:
            raise TreeError("only a debug export can be traced; load the tree with debug=True")
        adapt = "local hook = ... return function(_, kind, node, a, b) return hook(kind, node, a, b) end"
        self._call("trace", hook and self._tree.sandbox.run(adapt, "trace", self._bridge.to_lua(hook)))

    def close(self) -> None:
        """Let go of the Lua agent. Neither collector can free an owner and an agent that hold each other."""
        self._value = None
