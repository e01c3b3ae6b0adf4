"""The stage: where a world spawns its agents, and where their trees are loaded and reloaded."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from itertools import count
from pathlib import Path
from typing import Any

from treewright.bundle import Bundle
from treewright.compiler import compile_bundle
from treewright.engine import LoadedTree, Sandbox
from treewright.engine.agent import CURRENT_TURN, Agent, LoadedNode, Turn
from treewright.engine.sandbox import place_of
from treewright.engine.stand_ins import StandIns, run_stubs
from treewright.engine.values import HostOnly, LuaValue
from treewright.engine.watch import WATCH, limit
from treewright.model import Node, Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, Project
from treewright.simulation.actors import Failure, StageActor
from treewright.simulation.compiled_trees import Compiled, CompiledTrees
from treewright.simulation.roster_rows import find_row, row_keys
from treewright.worlds import Actor, Row

_LOGS_KEPT = 10_000
_FAILURES_KEPT = 1_000
_TICK = """
local tick, report, mark = ...
local ids, turns = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
local function broken(agent, failure) report(ids[agent], failure.message, failure) end
return { ids = ids, turns = turns, broken = broken, tick = function(agent, dt)
  if mark then mark(turns[agent]) end
  local status, message, failure = tick(agent, dt)
  if message then report(ids[agent], message, failure) end
  if mark then mark(nil) end
  return status or "failure"
end }
"""


@cache
def _any_export() -> str:
    """A world may want a crowd before it has a tree, and every export makes them."""
    return compile_bundle(Bundle("crowd", {"crowd": Tree(Node("idle", "action"))}, Project())).source


def _is_plain_table(value: object) -> bool:
    """A list or a dict that holds none of the world's own objects."""
    if not isinstance(value, dict | list | tuple):
        return False
    items = value.values() if isinstance(value, dict) else value
    return all(isinstance(item, str | int | float | None) or _is_plain_table(item) for item in items)


class LuaStage(HostOnly):
    """What `treewright.worlds.Stage` promises a world. All of its agents share one sandbox."""

    def __init__(
        self,
        compiled_trees: CompiledTrees,
        project: Project,
        seed: int,
        on_log: Callable[[str], None] | None,
        on_error: Callable[[Failure], None] | None,
    ) -> None:
        self.compiled_trees = compiled_trees
        self.library = compiled_trees.library
        self.project = project
        self.seed = seed
        self.random = random.Random(seed)
        self.time = 0.0
        self.actors: dict[int, StageActor] = {}
        self.logs: deque[tuple[float, str]] = deque(maxlen=_LOGS_KEPT)
        self.on_log, self.on_error = on_log, on_error
        self.on_spawn: Callable[[StageActor], None] | None = None
        self.on_remove: Callable[[StageActor], None] | None = None
        self.loaded: dict[Path, tuple[Compiled, LoadedTree]] = {}
        self._failures: dict[tuple[Any, ...], Failure] = {}
        self._stand_ins: dict[Path, StandIns] = {}
        self._paths: dict[str, tuple[str, Path]] = {}
        self._spawned = 0
        # Worlds ask for it with every picture, so the folder is read only after an edit.
        self._tree_keys: list[str] | None = None
        self._row_keys: list[str] | None = None
        self._rows: dict[str, Row] = {}

    def _start_lua(self, version: str) -> None:
        self.sandbox = sandbox = Sandbox(version, output=self.log, repeatable=True)
        mark = CURRENT_TURN.append if WATCH.on else None
        self._ticking = sandbox.run(_TICK, "stage", sandbox.bridge.lua["tick"], self._report, mark)
        self._tick = self._ticking["tick"]
        self._prepare_globals()

    def _prepare_globals(self) -> None:
        self.sandbox.run("math.randomseed((...))", "stage", self.seed % 2**31)
        self._stand_ins = {self.library.folder: run_stubs(self.sandbox, self.project)}

    def clear(self, seed: int) -> None:
        """Drop all agents, trees and globals, with no on_exit. It costs far less than a new stage."""
        for actor in self.actors.values():
            actor.agent.close()
        self.actors, self.loaded, self._failures, self._spawned = {}, {}, {}, 0
        self.seed = seed
        self.random.seed(seed)
        # The exports get the names that they had, by which a traceback is read.
        self.sandbox.chunk_numbers = count(1)
        self.sandbox.host["chunks"] = self.sandbox.host["chunks"] or self.table({})
        self.sandbox.host["reset_globals"]()
        self._prepare_globals()

    @property
    def errors(self) -> list[Failure]:
        return list(self._failures.values())

    def reload(self) -> tuple[list[Path], list[Problem]]:
        """Move the agents to the library's present trees and rows. One with errors runs on as it was."""
        self._tree_keys = self._row_keys = None
        self._rows = {}
        changed, problems = self.compiled_trees.refresh()
        done = []
        for compiled in changed:
            if compiled.path not in self.loaded:
                continue
            old, old_tree = self.loaded[compiled.path]
            try:
                tree = self._load(compiled)
                self._move(compiled.path, tree)
            except TreeError as error:
                self.loaded[compiled.path] = old, old_tree
                self.compiled_trees.revert(old)
                problems += error.problems
            else:
                done.append(compiled.path)
        for actor in list(self.actors.values()):
            try:
                self._follow_row(actor)
            except TreeError as error:
                problems += [problem for problem in error.problems if problem not in problems]
        return done, problems

    def _move(self, path: Path, tree: LoadedTree) -> None:
        for actor in list(self.actors.values()):
            if actor.path == path and actor.lua is not None:
                self._move_actor(actor, tree)

    def _move_actor(self, actor: StageActor, tree: LoadedTree) -> None:
        CURRENT_TURN.append(Turn(actor.name, actor.agent.tree))
        try:
            with limit(Phrase("a reload")):
                actor.agent.reload(tree)
        except ScriptError as error:
            if actor.agent.tree is not tree:
                raise TreeError(Problem(str(error), file=actor.tree)) from None
            self._blame(actor, error)
        finally:
            CURRENT_TURN.append(None)
        self._name_turn(actor)

    def _follow_row(self, actor: StageActor) -> None:
        if actor.row is None or actor.lua is None:
            return
        row = self.row(actor.row.key)
        if (row.tree, row.params) == (actor.row.tree, actor.row.params):
            return
        key, path = self._paths.get(row.tree) or self._find(row.tree)
        tree = self.tree_at(path)
        # A running node has read its arguments already, and might not end for a long time.
        actor.stop()
        given = self._given({**row.params, **(actor.own_params or {})})
        actor.lua["given"], actor.lua["roster_row"] = self.table(given["params"]), given["roster_row"]
        self._move_actor(actor, tree)
        actor.row, actor.tree, actor.path = row, key, path

    def _given(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Options for `new`. Plain data is also given as a row's is, so that it stays as written."""
        data = {name: self.table(value) for name, value in params.items() if _is_plain_table(value)}
        return {"params": {**params, **data}, "roster_row": self.table({"params": data})}

    # What a world may ask of its stage.

    def spawn(
        self,
        name: str,
        tree: str,
        owner: Any,
        *,
        blackboard: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
        shared: Any = None,
        actions: Any = None,
    ) -> StageActor:
        key, path = self._paths.get(tree) or self._find(tree)
        self._spawned += 1
        seed = (self.seed * 1_000_003 + self._spawned) % 2**31
        options = {"seed": seed, "blackboard": blackboard, **(self._given(params) if params else {})}
        agent = Agent(self.tree_at(path), {} if owner is None else owner, actions, shared, options)
        lua = self.sandbox.bridge.to_lua(agent)
        actor = StageActor(self._spawned, name, key, path, agent, lua, self._tick, self._blame)
        self.actors[actor.id] = actor
        self._ticking["ids"][lua] = actor.id
        self._name_turn(actor)
        if self.on_spawn:
            self.on_spawn(actor)
        return actor

    def spawn_row(
        self,
        name: str,
        row: str,
        owner: Any,
        *,
        blackboard: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
        shared: Any = None,
        actions: Any = None,
    ) -> StageActor:
        found = self.row(row)
        given = {**found.params, **(params or {})}
        actor = self.spawn(
            name, found.tree, owner, blackboard=blackboard, params=given, shared=shared, actions=actions
        )
        actor.row, actor.own_params = found, params
        return actor

    def row(self, key: str) -> Row:
        if key not in self._rows:
            self._rows[key] = find_row(self.library, key)
        return self._rows[key]

    def rows(self) -> list[str]:
        if self._row_keys is None:
            self._row_keys = row_keys(self.library)
        return list(self._row_keys)

    def remove(self, actor: Actor) -> None:
        leaving = self.actors.get(actor.id)
        if leaving is None:
            return
        leaving.stop()
        if self.actors.pop(actor.id, None) and self.on_remove:
            self.on_remove(leaving)
        leaving.lua = None
        leaving.agent.close()

    def trees(self) -> list[str]:
        if self._tree_keys is None:
            self._tree_keys = [self.library.key(path) for path in self.library.tree_paths()]
        return list(self._tree_keys)

    def lua(self, source: str, name: str, *arguments: Any) -> Any:
        given = [it if callable(it) and not isinstance(it, LuaValue) else self.table(it) for it in arguments]
        return self.sandbox.run(source, name, self._tick, *given)

    def crowd(self) -> Any:
        return self._new_crowd()

    @cached_property
    def _new_crowd(self) -> Any:
        return self.sandbox.run(_any_export(), "crowd")["crowd"]

    def table(self, data: Any) -> Any:
        return self.sandbox.bridge.to_lua(data)

    def log(self, message: str) -> None:
        self.logs.append((self.time, message))
        if self.on_log:
            self.on_log(message)

    def running_leaf(self, actor: Actor) -> str:
        node = self._deepest_running(actor)
        return node.name if node else ""

    def _deepest_running(self, actor: Actor) -> LoadedNode | None:
        known = self.actors.get(actor.id)
        if known is None or not (live := known.agent.live()):
            return None
        nodes = known.agent.tree.nodes
        depths = {0: 0}
        for number in live:
            depths[number] = depths.get(nodes[number - 1].parent, 0) + 1
        return nodes[max(live, key=depths.__getitem__) - 1]

    # Trees.

    def tree_at(self, path: Path) -> LoadedTree:
        return self.loaded[path][1] if path in self.loaded else self._load(self.compiled_trees.at(path))

    def _find(self, tree: str) -> tuple[str, Path]:
        written = self.project.drivers.get(tree, tree)
        path = self.library.path(written)
        if not path.is_file() and path not in self.library.overlay:
            is_role = written != tree
            hint = did_you_mean(written, [*self.trees(), *([] if is_role else self.project.drivers)])
            message = (
                Phrase(
                    'there is no tree "{tree}"' if is_role else 'there is no tree or driver "{tree}"',
                    tree=written,
                )
                + hint
            )
            raise TreeError(Problem(message, file=PROJECT_FILE, field=f"drivers.{tree}" if is_role else ""))
        inside = path.is_relative_to(self.library.folder)
        self._paths[tree] = self.library.key(path) if inside else str(path), path
        return self._paths[tree]

    def _load(self, compiled: Compiled) -> LoadedTree:
        library = compiled.library
        if library.folder not in self._stand_ins:
            environment = self.sandbox.environment()
            self._stand_ins[library.folder] = run_stubs(self.sandbox, library.project, environment)
        tree = LoadedTree(
            compiled.export.source,
            self.sandbox,
            self._stand_ins[library.folder],
            file=compiled.bundle.main,
            line_owners=compiled.export.line_owners,
        )
        tree.lua["on_broken_rule"] = self._ticking["broken"]
        self.loaded[compiled.path] = compiled, tree
        return tree

    def _name_turn(self, actor: StageActor) -> None:
        if WATCH.on and actor.lua is not None:
            self._ticking["turns"][actor.lua] = Turn(actor.name, actor.agent.tree)

    # Scripts that raise.

    def _blame(self, actor: StageActor, error: ScriptError) -> None:
        self._report(actor.id, str(error), actor.lua and actor.lua["failure"])

    def _report(self, number: int | None, message: str, account: Any) -> None:
        # Raises if the script was only passing on a Ctrl+C, or ran out of memory.
        self.sandbox.error(message)
        actor = self.actors.get(number or 0)
        place = place_of(account)
        if actor and not place.get("file"):
            place["file"] = actor.tree
        if account is not None and account["rule"] and not account["raised"]:
            place["rule"] = account["rule"]
        fresh = Failure(message, number or 0, actor.name if actor else "", self.time, **place)
        key = (fresh.file, fresh.id, fresh.field, fresh.line) if fresh.field else (message,)
        if key in self._failures:
            self._failures[key].count += 1
        elif len(self._failures) < _FAILURES_KEPT:
            self._failures[key] = fresh
        if self.on_error:
            self.on_error(fresh)
