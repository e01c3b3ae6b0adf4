"""A run: the inputs that one fresh agent is given, and what it does with them."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from treewright.model import Json
from treewright.scenarios.model import DEFAULT_DT, Scenario, ScenarioStep


class Change(NamedTuple):
    """`part` and `key` are an offer's. An event's value is its data."""

    part: str
    key: str
    value: Json = None


class Step(NamedTuple):
    """Changes, then ticks of `dt` seconds each. A jump in time is one long tick."""

    changes: tuple[Change, ...] = ()
    ticks: int = 1
    dt: float = DEFAULT_DT


@dataclass(frozen=True, slots=True)
class Run:
    steps: tuple[Step, ...] = ()
    params: Mapping[str, Json] = dataclasses.field(default_factory=dict)
    # For the tree's random choices.
    seed: int = 0
    # Starting values, where the bench's do not suit the scripts.
    opening: tuple[Change, ...] = ()

    def then(self, *steps: Step) -> Run:
        return Run(self.steps + steps, self.params, self.seed, self.opening)

    def scenario(self, tree: str) -> Scenario:
        """The same inputs for the scenario runner, with nothing expected yet."""
        scenario = Scenario(tree=tree, bench=True, seed=self.seed, params=dict(self.params))
        for part, key, value in self.opening:
            getattr(scenario, part)[key] = value
        tick, dt = 1, DEFAULT_DT
        for step in self.steps:
            last = tick + step.ticks - 1
            written = ScenarioStep(tick, last if last > tick else 0, dt=None if step.dt == dt else step.dt)
            for part, key, value in step.changes:
                if part == "events":
                    written.events.append({"name": key} if value is None else {"name": key, "data": value})
                else:
                    getattr(written, part)[key] = value
            scenario.steps.append(written)
            tick, dt = last + 1, step.dt
        return scenario


class Row(NamedTuple):
    """A row of the protocol's trace. Nodes go by number, from 1."""

    kind: str
    node: int
    a: Json = None
    b: Json = None


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    """The way that a tick went. Ticks that went alike share one object, so it serves as a key."""

    rows: tuple[Row, ...]
    # After the tick, parents first.
    live: tuple[int, ...]
    status: str


@dataclass(frozen=True, slots=True)
class Fault:
    """Equal to another if it is of the same kind at the same place."""

    # "error" or "always".
    kind: str
    file: str
    id: str
    field: str
    line: int
    message: str = dataclasses.field(default="", compare=False)
    node: int = dataclasses.field(default=0, compare=False)
    # The text of the rule that turned false.
    rule: str = dataclasses.field(default="", compare=False)


@dataclass(slots=True)
class Trace:
    """A run ends early at a script that raises. A rule that is false does not end it."""

    run: Run
    # One for each tick.
    courses: list[Course]
    # Each with the tick, from 1, at which it first arose.
    faults: dict[Fault, int]
    # After each step that raised no error, the blackboard's entries, roughly.
    states: list[frozenset[str]]

    def by_step(self) -> Iterator[tuple[Step, list[Course]]]:
        at = 0
        for step in self.run.steps:
            if courses := self.courses[at : at + step.ticks]:
                yield step, courses
            at += step.ticks
