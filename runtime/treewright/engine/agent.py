"""An export loaded into Lua, and the agents that run it, as Python sees them."""

from __future__ import annotations

import copy
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from treewright.engine.sandbox import Sandbox
from treewright.engine.stand_ins import StandIns
from treewright.engine.values import HostOnly, LuaValue, Table
from treewright.engine.watch import TICK_SECONDS, WATCH, limit
from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, TreeError, did_you_mean

T = TypeVar("T")
# Lua reads at least this much source in a second.
_SOURCE_BYTES_A_SECOND = 2_000_000
_A_TICK = Phrase("a tick")
_SCRIPTS = ("precondition", "behavior", "behaviour", "update", "test", "on_enter", "on_exit")


class Status(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    RUNNING = "running"


_STATUSES = {status.value: status for status in Status}


class Request(NamedTuple):
    name: str
    data: Any


class LoadedNode(NamedTuple):
    key: str
    id: str
    type: str
    name: str
    # The path of the file that holds the node, and its parent's number (0 for the root).
    tree: str
    parent: int


class LoadedTree(HostOnly):
    """An export, loaded into a sandbox. `member` picks a tree from an export of several."""

    def __init__(
        self,
        source: str,
        sandbox: Sandbox | None = None,
        stand_ins: StandIns | None = None,
        *,
        file: str = "",
        member: str = "",
        line_owners: Sequence[int] = (),
    ) -> None:
        self.source = source
        self.sandbox = sandbox = sandbox or Sandbox()
        self.stand_ins = stand_ins = stand_ins or StandIns()
        self.file, self.member, self.line_owners = file, member, line_owners
        self.chunk_name = f"export{next(sandbox.chunk_numbers)}"
        self._twins: weakref.WeakKeyDictionary[Sandbox, LoadedTree] = weakref.WeakKeyDictionary()
        environment = stand_ins.environment or sandbox.globals
        modules = sandbox.bridge.to_lua(stand_ins.modules)
        with limit(f"loading {file or 'the tree'}", TICK_SECONDS + len(source) / _SOURCE_BYTES_A_SECOND):
            ok, result = sandbox.host["run_export"](
                source, f"={self.chunk_name}", environment, modules, stand_ins.required_file
            )
        if not ok:
            message = str(sandbox.error(result)).replace(f"{self.chunk_name}:", "line ")
            raise TreeError(Problem(message, file=file))
        self.returned = result
        self._become(self._pick(result))

    def _become(self, tree: Any) -> None:
        self.lua = tree
        self.name: str = self.lua["name"] or ""
        self.debug = bool(self.lua["debug"])
        # Read now for the watchdog, which cannot call into Lua while a script is stuck.
        self.known_nodes = self.nodes if WATCH.on else []

    def sibling(self, member: int | str) -> LoadedTree:
        """Another row of the roster that this one is from, without loading the export again."""
        twin = copy.copy(self)
        for cached in ("nodes", "bound"):
            vars(twin).pop(cached, None)
        twin.member, twin._twins = str(member), weakref.WeakKeyDictionary()
        twin._become(self.returned[member])
        return twin

    def _pick(self, result: Any) -> Any:
        kind = self.sandbox.lupa.lua_type

        def is_tree(value: Any) -> bool:
            return bool(kind(value) == "table" and kind(value["new"]) == "function")

        if is_tree(result):
            return result
        if kind(result) == "table" and is_tree(named := result[self.member]):
            return named
        trees = {str(k): v for k, v in result.items() if is_tree(v)} if kind(result) == "table" else {}
        return choose_tree(trees, self.member, self.file)

    @cached_property
    def nodes(self) -> list[LoadedNode]:
        """Parents first, subtrees expanded. Traces and `live` number them from 1."""
        rows = self.lua["nodes"]
        return [
            LoadedNode(it["key"], it["id"], it["type"], it["name"], it["tree"] or self.file, it["parent"])
            for it in (rows[number] for number in range(1, len(rows) + 1))
        ]

    @cached_property
    def bound(self) -> dict[str, str]:
        """The kind of each type that `actions` must supply."""
        return dict(self.sandbox.bridge.to_python(self.lua["bound"]) or {})

    def new(
        self,
        owner: Any = None,
        *,
        seed: int | None = None,
        blackboard: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
        shared: Any = None,
        actions: Any = None,
        restore: Mapping[str, Any] | None = None,
        decode: Callable[[Any], Any] | None = None,
    ) -> Agent:
        """Start an agent. Raises TreeError if a bound type is missing from `actions`."""
        options = {
            "seed": seed,
            "blackboard": blackboard,
            "params": params,
            "restore": restore,
            "decode": decode,
        }
        return Agent(self, {} if owner is None else owner, actions, shared, options)

    def beside(self, other: LoadedTree) -> LoadedTree:
        """This tree in the other's sandbox, with the other's globals and modules."""
        if other.sandbox is self.sandbox:
            return self
        if other.sandbox not in self._twins:
            self._twins[other.sandbox] = LoadedTree(
                self.source, other.sandbox, other.stand_ins,
                file=self.file, member=self.member, line_owners=self.line_owners,
            )  # fmt: skip
        return self._twins[other.sandbox]


def choose_tree(trees: Mapping[str, T], name: str, file: str) -> T:
    if name in trees:
        return trees[name]
    if not trees:
        message = "it is not a Treewright export"
    elif name:
        message = f'it has no tree "{name}"{did_you_mean(name, trees)}'
    elif len(trees) == 1:
        return next(iter(trees.values()))
    else:
        message = f"it holds several trees; choose one with name=: {', '.join(sorted(trees))}"
    raise TreeError(Problem(message, file=file))


class Turn(NamedTuple):
    """Whose tick it is."""

    name: str
    tree: LoadedTree


# Lets a guarded child's watchdog name the agent that is stuck. It holds one item, and is a deque
# because Lua can call `append` without running any Python code.
CURRENT_TURN: deque[Turn | None] = deque([None], maxlen=1)


class Agent(LuaValue):
    """One creature's run of a tree, made by `LoadedTree.new`. A script that is given it sees a Lua agent."""

    def __init__(
        self, tree: LoadedTree, owner: Any, actions: Any, shared: Any, options: dict[str, Any]
    ) -> None:
        bridge = tree.sandbox.bridge
        super().__init__(bridge, None)
        self._tree = tree
        self._tick = bridge.lua["tick"]
        self._invoke = bridge.lua["invoke"]
        self.owner = owner
        # The trees that a reload in mid-tick is still to move to.
        self._coming: list[LoadedTree] = []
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
            scripts = {key: self._script(read(key)) for key in _SCRIPTS if read(key) is not None}
            # With none of them, its own names let the export point out a near match.
            names = action if isinstance(action, Mapping) else dir(action)
            table[name] = bridge.to_lua(scripts or dict.fromkeys(names, True))
        return table

    def _script(self, script: Any) -> Any:
        if script is None or isinstance(script, LuaValue) or self._tree.sandbox.lupa.lua_type(script):
            return self._bridge.to_lua(script)
        return self._bridge.binding(script, weakref.ref(self))

    def _call(self, method: str, *arguments: Any) -> Any:
        result, message, failure = self._invoke(
            self._lua_agent(), method, *map(self._bridge.to_lua, arguments)
        )
        if message is not None:
            self._tree.sandbox.fail(message, failure)
        return result

    def _lua_agent(self) -> Any:
        if self._value is None:
            raise ScriptError("the agent is closed")
        return self._value

    @property
    def tree(self) -> LoadedTree:
        if self._coming and self._value is not None:
            same, running = self._tree.sandbox.globals["rawequal"], self._value["tree"]
            self._tree = next((it for it in self._coming if same(it.lua, running)), self._tree)
            if not self.busy():
                self._coming.clear()
        return self._tree

    @property
    def bb(self) -> Table:
        return Table(self._bridge, self._lua_agent()["bb"])

    @property
    def shared(self) -> Any:
        shared = self._lua_agent()["shared"]
        value = self._bridge.to_python(shared)
        is_python = shared is None or self._bridge.lua["shape"](shared)[0] == "object"
        return value if is_python else Table(self._bridge, shared)

    @property
    def dt(self) -> float:
        return float(self._lua_agent()["dt"])

    @property
    def now(self) -> float:
        return float(self._lua_agent()["now"])

    def tick(self, dt: float | None = None) -> Status:
        """Run the tree once. If a script raises, all live nodes exit and ScriptError is raised."""
        if type(dt) is not float:
            dt = self._bridge.to_lua(dt)
        result = self._watched_tick(dt) if WATCH.on else self._tick(self._lua_agent(), dt)
        if type(result) is tuple:
            self._tree.sandbox.fail(*result[1:])
        return _STATUSES[result]

    def _watched_tick(self, dt: float | None) -> Any:
        outer = CURRENT_TURN[0]
        CURRENT_TURN.append(Turn("", self.tree))
        try:
            with limit(_A_TICK):
                return self._tick(self._lua_agent(), dt)
        finally:
            CURRENT_TURN.append(outer)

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

    def busy(self) -> bool:
        """Whether it is in mid-tick."""
        # An export from before `busy` has no reload that waits, either.
        return self._lua_agent()["busy"] is not None and bool(self._call("busy"))

    def abandon(self) -> None:
        """End a tick whose Lua coroutine will never be resumed."""
        self._call("abandon")

    def reset(
        self,
        owner: Any = None,
        *,
        seed: int | None = None,
        blackboard: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> None:
        """Abort all that is live, and start as new for this owner."""
        owner = {} if owner is None else owner
        lua_owner = self._bridge.by_reference(owner)
        try:
            self._call("reset", lua_owner, {"seed": seed, "blackboard": blackboard, "params": params})
        except ScriptError:
            # An on_exit that raises does not undo the reset.
            if self._tree.sandbox.globals["rawequal"](self._lua_agent()["owner"], lua_owner):
                self.owner = owner
            raise
        self.owner = owner

    def save(
        self, keep: Callable[[Any], bool] | None = None, *, encode: Callable[[Any], Any] | None = None
    ) -> dict[str, Any]:
        """Plain data for the `restore` option. Python objects stay references, unless `encode` gives data."""
        options = {"keep": keep, "encode": encode} if encode else keep
        saved: dict[str, Any] = self._bridge.to_python(self._call("save", options))
        return saved

    def reload(self, tree: LoadedTree) -> None:
        """Go on under an edited tree, keeping the blackboard and the live nodes that still fit."""
        tree = tree.beside(self.tree)
        self._coming.insert(0, tree)
        self._call("reload", tree.lua)

    def trace(self, hook: Callable[..., str | None] | None) -> None:
        """Call `hook(kind, node, a, b)` for all that happens in a tick; None stops. Needs debug=True."""
        if not self.tree.debug:
            raise TreeError("only a debug export can be traced; load the tree with debug=True")
        adapt = "local hook = ... return function(_, kind, node, a, b) return hook(kind, node, a, b) end"
        self._call("trace", hook and self._tree.sandbox.run(adapt, "trace", self._bridge.to_lua(hook)))

    def close(self) -> None:
        """Let go of the Lua agent. Neither collector can free an owner and an agent that hold each other."""
        self._value = None
