"""Plays runs of one tree on the bench, each from a fresh start, as the scenario runner would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from treewright.engine.sandbox import packaged_lua
from treewright.engine.watch import limit
from treewright.exploring.runs import Course, Fault, Row, Run, Step, Trace
from treewright.files import Library
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.simulation import Simulation
from treewright.simulation.actors import Failure
from treewright.simulation.bench.needs import needs_of
from treewright.simulation.dry_run import DryRun

_A_TICK = Phrase("a tick")
# These share the time that one tick may take.
_TICKS_AT_ONCE = 10


class _QuickBench(DryRun):
    """A bench that starts as its `model` did, shares its offers and keeps no log."""

    def __init__(self, model: DryRun, run: Run, types: Sequence[str]) -> None:
        self._model, self._types = model, types
        super().__init__(model.stage, model._path, run.params, bench=True)
        self.new_tick = self._make["new_tick"]

    def adopt_types(self) -> None:
        self.kinds, self._with_code = self._model.kinds, self._model._with_code
        for name in self._types:
            self._outcomes[name] = self._model._outcomes[name]
            self._bind(name)

    def adopt_tree(self) -> None:
        self.members.adopt_as(self._model.members)
        self.offers = self._model.offers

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
        assert isinstance(self.stage.world, DryRun)
        # The bench as every run finds it. It is only to be read.
        self.bench = self.stage.world
        compiled, tree = self.stage.loaded[path]
        self.bundle, self.key, self.nodes = compiled.bundle, compiled.bundle.main, tree.nodes
        # All that any run has shown.
        self.courses: list[Course] = []
        self._rows: list[Row] = []
        self._types = sorted(needs_of(self.bundle).types & self.bench.kinds.keys())
        source = packaged_lua(__package__, "recorder.lua")
        self._recorder = self.stage.lua(source, "recorder", self._new_row, self._new_course)
        self._run = self._recorder["run"]
        self._failures: list[Failure] = []
        self.stage.on_error = self._failed

    def play(self, run: Run, hook: Any = None) -> Trace:
        """`hook` is a Lua function that hears the whole trace too."""
        if self.on_play:
            self.on_play(run)
        self.stage.clear(run.seed)
        bench = _QuickBench(self.bench, run, self._types)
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
        state, last = "", len(trace.courses) + step.ticks
        while (left := last - len(trace.courses)) > 0:
            with limit(_A_TICK):
                state, *numbers = self._run(
                    bench.actor.lua, bench.new_tick, min(left, _TICKS_AT_ONCE), float(step.dt)
                )
            trace.courses += map(self.courses.__getitem__, numbers)
            failures, self._failures = self._failures, []
            for it in failures:
                kind = "always" if it.rule else "error"
                fault = Fault(kind, it.file, it.id, it.field, it.line, it.message, it.node, it.rule)
                trace.faults.setdefault(fault, len(trace.courses))
            if any(not it.field.startswith("always.") for it in failures):
                return False
        trace.states.append(frozenset(state.splitlines()))
        return True

    def _failed(self, failure: Failure) -> None:
        self._failures.append(failure)
        self._recorder["has_failed"] = True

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
