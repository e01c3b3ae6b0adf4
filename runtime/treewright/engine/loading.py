"""From a file to a tree that can make agents."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from treewright.engine.agent import Agent
from treewright.engine.sandbox import Sandbox
from treewright.engine.stand_ins import StandIns, run_stubs
from treewright.engine.values import HostOnly
from treewright.engine.watch import SETUP_SECONDS, TICK_SECONDS, WATCH, limit
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import Project

T = TypeVar("T")
# Lua reads at least this much source in a second.
_SOURCE_BYTES_A_SECOND = 2_000_000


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
        self._twins: WeakKeyDictionary[Sandbox, LoadedTree] = WeakKeyDictionary()
        environment = stand_ins.environment or sandbox.globals
        modules = sandbox.bridge.to_lua(stand_ins.modules)
        with limit(f"loading {file or 'the tree'}", TICK_SECONDS + len(source) / _SOURCE_BYTES_A_SECOND):
            ok, result = sandbox.host["run_export"](source, f"={self.chunk_name}", environment, modules)
        if not ok:
            message = str(sandbox.error(result)).replace(f"{self.chunk_name}:", "line ")
            raise TreeError(Problem(message, file=file))
        self.lua = self._pick(result)
        self.name: str = self.lua["name"] or ""
        self.debug = bool(self.lua["debug"])
        # A watchdog cannot ask a Lua that is stuck.
        self.known_nodes = self.nodes if WATCH.on else []

    def _pick(self, result: Any) -> Any:
        kind = self.sandbox.lupa.lua_type

        def is_tree(value: Any) -> bool:
            return bool(kind(value) == "table" and kind(value["new"]) == "function")

        if is_tree(result):
            return result
        trees = {str(k): v for k, v in result.items() if is_tree(v)} if kind(result) == "table" else {}
        return _chosen(trees, self.member, self.file)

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
    ) -> Agent:
        """Start an agent. Raises TreeError if a bound type is missing from `actions`."""
        options = {"seed": seed, "blackboard": blackboard, "params": params, "restore": restore}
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


def _chosen(trees: Mapping[str, T], name: str, file: str) -> T:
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


def load(
    path: str | os.PathLike[str],
    *,
    name: str = "",
    lua: str | None = None,
    debug: bool = False,
    globals: Mapping[str, Any] | None = None,
    modules: Mapping[str, Any] | None = None,
    stubs: bool = False,
) -> LoadedTree:
    """Read a tree, a JSON export or a Lua export into a sandbox of its own. Raises TreeError.

    `globals` and `modules` supply the game's own, and `stubs` runs the project's stubs file first.
    """
    from treewright.files import Library, read_text

    path = Path(path)
    if not path.is_file():
        raise TreeError(Problem("there is no such file", file=str(path)))
    line_owners: Sequence[int] = ()
    if path.suffix.lower() == ".lua":
        source, project = read_text(path), Project()
    else:
        from treewright.exporting import export_bundle

        with limit(f"compiling {path.name}", SETUP_SECONDS):
            bundle = _chosen(Library.for_path(path).bundles(path), name, str(path))
            export = export_bundle(bundle, debug=debug)
        source, project, line_owners = export.source, bundle.project, export.line_owners
    sandbox = Sandbox(lua or project.lua[0])
    stand_ins = run_stubs(sandbox, project) if stubs else StandIns()
    for key, value in (globals or {}).items():
        sandbox.globals[key] = sandbox.bridge.to_lua(value)
    stand_ins.add_modules({key: sandbox.bridge.to_lua(it) for key, it in (modules or {}).items()}, project)
    return LoadedTree(source, sandbox, stand_ins, file=str(path), member=name, line_owners=line_owners)
