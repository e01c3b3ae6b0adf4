"""A scenario as plain data. The fields are the file's keys."""

from __future__ import annotations

from dataclasses import dataclass, field

from treewright.model import Json

DEFAULT_DT = 0.1
# How a key of `outcomes` starts, unless it names a bound type.
METHOD, LEAF = "self:", "node:"

Values = dict[str, Json]


@dataclass(slots=True)
class Expectation:
    # At some tick of the step.
    runs: tuple[str, ...] = ()
    results: dict[str, str] = field(default_factory=dict)
    requests: list[Values] = field(default_factory=list)
    calls: list[Values] = field(default_factory=list)
    # At none of its ticks.
    skips: tuple[str, ...] = ()
    no_requests: tuple[str, ...] = ()
    # Errors and false rules fail any scenario; this lets a step expect that alone.
    no_errors: bool = False
    # After its last tick.
    running: tuple[str, ...] = ()
    status: str = ""
    blackboard: Values = field(default_factory=dict)
    check: str = ""


@dataclass(slots=True)
class ScenarioStep:
    """What is given just before `tick`, and what is expected from then to `until`."""

    tick: int
    until: int = 0
    note: str = ""
    agent: str | int = ""
    dt: float | None = None
    params: Values = field(default_factory=dict)
    owner: Values = field(default_factory=dict)
    blackboard: Values = field(default_factory=dict)
    shared: Values = field(default_factory=dict)
    outcomes: Values = field(default_factory=dict)
    events: list[Values] = field(default_factory=list)
    inputs: list[Values] = field(default_factory=list)
    force: list[Values] = field(default_factory=list)
    lua: str = ""
    expect: Expectation = field(default_factory=Expectation)

    @property
    def last(self) -> int:
        return self.until or self.tick


@dataclass(slots=True)
class Scenario:
    """Runs `tree` alone, or with no `tree` the project's world, in which it follows `agent`."""

    name: str = ""
    note: str = ""
    tree: str = ""
    # Whether the owner starts as it does on the bench.
    bench: bool = False
    agent: str | int = ""
    seed: int = 0
    dt: float | None = None
    settings: Values = field(default_factory=dict)
    params: Values = field(default_factory=dict)
    owner: Values = field(default_factory=dict)
    blackboard: Values = field(default_factory=dict)
    shared: Values = field(default_factory=dict)
    outcomes: Values = field(default_factory=dict)
    steps: list[ScenarioStep] = field(default_factory=list)

    @property
    def start(self) -> ScenarioStep:
        """The starting values, as a step before all others."""
        return ScenarioStep(
            1, dt=self.dt, owner=self.owner, blackboard=self.blackboard, shared=self.shared,
            outcomes=self.outcomes,
        )  # fmt: skip


@dataclass(frozen=True, slots=True)
class FailurePlace:
    # Counted from 1; 0 is the start.
    step: int = 0
    # The key of the tree, and the place in it, if a node is at fault.
    file: str = ""
    node_id: str = ""
    field: str = ""
    line: int = 0
