"""Plays runs of one tree on the bench, each from a fresh start, as the scenario runner would."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from treewright.engine.sandbox import packaged_lua
from treewright.engine.watch import limit
from treewright.exploring.runs import Course, Fault, Row, Run, Step, Trace
from treewright.files import Library
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.simulation import Simulation
from treewright.simulation.bench.needs import Needs, needs_of
from treewright.simulation.dry_run import DryRun
from treewright.simulation.stage import LuaStage

_A_TICK = Phrase("a tick")
# These share the time that one tick may take.
_TICKS_AT_ONCE = 10


class _QuickBench(DryRun):
    """A bench that lists no offers and keeps no log."""

    def __init__(self, stage: LuaStage, path: Path, run: Run, needs: Needs) -> None:
        self._needs = needs
        super().__init__(stage, path, run.params, bench=True)
        self.new_tick = self._make["new_tick"]

    def adopt_tree(self) -> None:
        self.members.adopt(self.stage.loaded[self._path][0].bundle.project, self._needs, True)

    def _called(self, path: str, *arguments: Any) -> None:
        pass

    def close(self) -> None:
        """Lua holds this object's methods, and it holds Lua's tables: neither collector could free them."""
        vars(self.members).clear()
        vars(self).clear()


class Driver:
    """Raises TreeError if the tree cannot start. Nothing here stops an endless script."""

    def __init__(self, library: Library, path: Path, on_play: Callable[[Run], None] | None = None) -> None:
        self.library, self.path, self.on_play = library, path, on_play
        self.stage = Simulation(library, world=partial(DryRun, path=path, bench=True), debug=True)
        compiled, tree = self.stage.loaded[path]
        self.bundle, self.key, self.nodes = compiled.bundle, compiled.bundle.main, tree.nodes
        # All that any run has shown.
        self.courses: list[Course] = []
        self._rows: list[Row] = []
        self._needs = needs_of(self.bundle)
        source = packaged_lua(__package__, "recorder.lua")
        self._recorder = self.stage.lua(source, "recorder", self._new_row, self._new_course)

    @cached_property
    def bench(self) -> DryRun:
        """The bench as every run finds it. It is only to be read."""
        self.stage.clear(0)
        return DryRun(self.stage, self.path, bench=True)

    def play(self, run: Run, hook: Any = None) -> Trace:
        """`hook` is a Lua function that hears the whole trace too."""
        if self.on_play:
            self.on_play(run)
        self.stage.clear(run.seed)
        bench = _QuickBench(self.stage, self.path, run, self._needs)
        trace = Trace(run, [], {}, [])
        try:
            self._recorder["follow"](bench.actor.lua, hook)
            _give(bench, Step(run.opening))
            for step in run.steps:
                _give(bench, step)
                if not self._tick(bench, step, trace):
                    break
        finally:
            bench.close()
        return trace

    def _tick(self, bench: _QuickBench, step: Step, trace: Trace) -> bool:
        """Whether the run can go on."""
        state = ""
        for done in range(0, step.ticks, _TICKS_AT_ONCE):
            ticks = min(_TICKS_AT_ONCE, step.ticks - done)
            with limit(_A_TICK):
                state, *numbers = self._recorder["run"](
                    bench.actor.lua, bench.new_tick, ticks, float(step.dt)
                )
            trace.courses += map(self.courses.__getitem__, numbers)
            if errors := self.stage.errors:
                for it in errors:
                    fault = Fault("error", it.file, it.id, it.field, it.line, it.message, it.node)
                    trace.faults[fault] = len(trace.courses)
                return False
        trace.states.append(frozenset(state.splitlines()))
        return True

    def _new_row(self, kind: str, node: int, a: Json, b: Json) -> str:
        self._rows.append(Row(kind, node, a, b))
        return str(len(self._rows) - 1)

    def _new_course(self, key: str, status: str) -> int:
        rows, live = (tuple(map(int, part.split())) for part in key.split(":"))
        self.courses.append(Course(tuple(map(self._rows.__getitem__, rows)), live, status))
        return len(self.courses) - 1


def _give(bench: DryRun, step: Step) -> None:
    values: dict[str, dict[str, Json]] = {}
    for part, key, value in step.changes:
        if part != "events":
            values.setdefault(part, {})[key] = value
    if values:
        bench.apply(values)
    for part, key, value in step.changes:
        if part == "events":
            bench.actor.send(key, value)
