"""What the runs of one setup measured."""

from __future__ import annotations

from dataclasses import dataclass, field

from treewright.experiments import estimates
from treewright.experiments.estimates import Estimate, PairedDifference
from treewright.model import Json
from treewright.phrases import Phrase, joined
from treewright.problems import Problem, ScriptError, TreeError, did_you_mean
from treewright.simulation.guard import Ended


@dataclass(frozen=True)
class Run:
    seed: int
    measures: dict[str, bool | float]
    # In the world's time.
    seconds: float = 0
    # Whether the world's `finished()` ended it, and not the clock.
    finished: bool = False


@dataclass(frozen=True)
class FailedRun:
    """A run that raised, hung or lost its process. What is not known is empty."""

    seed: int
    message: str
    agent: str = ""
    # The file that holds the node, and the node's id.
    tree: str = ""
    node: str = ""
    # The mistakes in the project's files that kept the world from starting, if that is what happened.
    problems: tuple[Problem, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, seed: int, error: Exception) -> FailedRun:
        if isinstance(error, Ended):
            return cls(seed, str(error), error.agent_name, error.file, error.node_id)
        if isinstance(error, TreeError):
            return cls(seed, str(error), tree=error.problems[0].file, node=error.problems[0].node_id)
        return cls(seed, str(error), node=error.node_id if isinstance(error, ScriptError) else "")

    def __str__(self) -> str:
        places = filter(None, [Phrase("seed {seed}", seed=self.seed), self.agent])
        return joined(", ", places) + (":\n" if "\n" in self.message else ": ") + self.message


@dataclass(frozen=True)
class Measure(Estimate):
    # The runs that have it.
    count: int
    # True or false in every run, so that the mean is a share.
    is_share: bool
    # Several runs, all with this one value. A number then has no interval.
    same: bool


@dataclass
class Results:
    planned: int = 0
    # Both in the order of their seeds.
    runs: list[Run] = field(default_factory=list)
    failures: list[FailedRun] = field(default_factory=list)

    def add(self, outcome: Run | FailedRun) -> None:
        if isinstance(outcome, Run):
            self.runs.append(outcome)
        else:
            self.failures.append(outcome)

    def copy(self) -> Results:
        """For another thread, while this one goes on growing."""
        return Results(self.planned, list(self.runs), list(self.failures))

    @property
    def done(self) -> int:
        return len(self.runs) + len(self.failures)

    @property
    def cancelled(self) -> bool:
        """Once the experiment has returned: whether it stopped short."""
        return self.done < self.planned

    @property
    def all_same(self) -> bool:
        """The seed made no difference to any measure, so these runs say no more than one would."""
        first = self.runs[0].measures if len(self.runs) > 1 else {}
        return bool(first) and all(run.measures == first for run in self.runs)

    def names(self) -> list[str]:
        return list({name: None for run in self.runs for name in run.measures})

    def values(self, name: str) -> dict[int, bool | float]:
        """By seed, for the runs that have the measure."""
        return {run.seed: run.measures[name] for run in self.runs if name in run.measures}

    def measure(self, name: str) -> Measure:
        """Raises TreeError, with the near match, if no run has it."""
        values = list(self.values(name).values())
        if not values:
            hint = did_you_mean(name, self.names())
            raise TreeError(Problem(Phrase('no run has the measure "{name}"', name=name) + hint))
        is_share = all(isinstance(value, bool) for value in values)
        same = len(values) > 1 and len(set(values)) == 1
        if is_share:
            found = estimates.proportion(values.count(True), len(values))
        elif same:
            found = Estimate(float(values[0]), None, None)
        else:
            found = estimates.mean([float(value) for value in values])
        return Measure(found.mean, found.low, found.high, len(values), is_share, same)

    def measures(self) -> dict[str, Measure]:
        return {name: self.measure(name) for name in self.names()}

    def gain_over(self, before: Results, name: str) -> PairedDifference | None:
        """These values less those of `before`, seed by seed. None if no seed has the measure in both."""
        ours, theirs = self.values(name), before.values(name)
        pairs = [(value, theirs[seed]) for seed, value in ours.items() if seed in theirs]
        if not pairs:
            return None
        if all(isinstance(value, bool) for pair in pairs for value in pair):
            return estimates.signs([int(new) - int(old) for new, old in pairs])
        return estimates.difference([float(new) - float(old) for new, old in pairs])

    def to_json(self) -> dict[str, Json]:
        measures = self.measures().items()
        return {
            "runs": len(self.runs),
            "measures": {name: {"mean": it.mean, "low": it.low, "high": it.high} for name, it in measures},
        }
