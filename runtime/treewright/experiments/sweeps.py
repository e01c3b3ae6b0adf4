"""One trial on the same seeds for each value of a knob, or against each row of a roster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from statistics import quantiles

from treewright.experiments.knob_edits import trial_library
from treewright.experiments.results import Measure, Results
from treewright.experiments.series import run_setups, stream
from treewright.experiments.setups import Setup
from treewright.experiments.trial import Trial
from treewright.experiments.workers import Workers
from treewright.files import Library
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.rosters import load_roster
from treewright.simulation.roster_rows import names_in
from treewright.worlds.info import world_info
from treewright.worlds.matchups import Matchup

# Tukey's fences, in spans of the middle half. Fewer points have no middle half to speak of.
_FENCE = 1.5
_FEWEST_FOR_OUTLIERS = 5


@dataclass(frozen=True)
class Point:
    # The knob's value, or the row as "ROSTER/ID".
    value: Json
    results: Results
    # The row's name, if its table has a column for that.
    name: str = ""

    def measure(self, name: str) -> Measure | None:
        return self.results.measure(name) if self.results.values(name) else None


@dataclass(frozen=True)
class Sweep:
    # The knob, or the roster.
    name: str
    points: list[Point]

    def copy(self) -> Sweep:
        """For another thread, while this one goes on growing. Points that cannot change are shared."""
        points = [
            it if it.results.done == it.results.planned else replace(it, results=it.results.copy())
            for it in self.points
        ]
        return Sweep(self.name, points)

    @property
    def planned(self) -> int:
        return sum(point.results.planned for point in self.points)

    @property
    def done(self) -> int:
        return sum(point.results.done for point in self.points)

    @property
    def cancelled(self) -> bool:
        """Once the sweep has returned: whether it stopped short."""
        return self.done < self.planned

    @property
    def made_no_difference(self) -> bool:
        """Whether every point measured just what the first did, seed by seed."""
        first, *others = (point.results.runs for point in self.points)
        return bool(first and others) and all(runs == first for runs in others)

    def names(self) -> list[str]:
        return list({name: None for point in self.points for name in point.results.names()})

    def measures(self, name: str) -> list[Measure | None]:
        """For each point. Raises TreeError, with the near match, if no run has the measure."""
        found = [point.measure(name) for point in self.points]
        if not any(found):
            hint = did_you_mean(name, self.names())
            raise TreeError(Problem(Phrase('no run has the measure "{name}"', name=name) + hint))
        return found

    def to_json(self) -> dict[str, Json]:
        return {"sweep": [{"value": point.value, **point.results.to_json()} for point in self.points]}


def outliers(measures: Sequence[Measure | None]) -> set[int]:
    """The indices of those far outside the middle half, whose intervals also miss the middle one's."""
    spans = {index: span for index, each in enumerate(measures) if each and (span := span_of(each))}
    means = {index: each.mean for index, each in enumerate(measures) if each and index in spans}
    if len(means) < _FEWEST_FOR_OUTLIERS:
        return set()
    lower, _, upper = quantiles(means.values(), n=4, method="inclusive")
    reach = _FENCE * (upper - lower)
    usual_low, usual_high = spans[sorted(means, key=means.__getitem__)[len(means) // 2]]
    return {
        index
        for index, (low, high) in spans.items()
        if (means[index] < lower - reach and high < usual_low)
        or (means[index] > upper + reach and low > usual_high)
    }


def span_of(measure: Measure) -> tuple[float, float] | None:
    """The interval, or the one value that every run gave. None for a single run's number."""
    if measure.low is not None and measure.high is not None:
        return measure.low, measure.high
    return (measure.mean, measure.mean) if measure.same else None


def sweep_knob(
    workers: Workers,
    library: Library,
    trial: Trial,
    knob: str,
    values: Sequence[Json],
    seeds: Sequence[int],
    trust: bool = False,
    on_progress: Callable[[Sweep], None] = lambda sweep: None,
) -> Sweep:
    """The values are taken on trust: see `Knobs.check`. Raises TreeError."""
    libraries = (trial_library(library, trial, {knob: value}) for value in values)
    setups = [Setup.of(each, trial.seconds, trust=trust) for each in libraries]

    def as_sweep(results: list[Results]) -> Sweep:
        return Sweep(knob, list(map(Point, values, results)))

    return as_sweep(run_setups(workers, setups, seeds, lambda results: on_progress(as_sweep(results))))


def row_settings(library: Library, trial: Trial, row: str) -> dict[str, Json]:
    """The settings, over the trial's, in which its own side meets one of "ROSTER/ID". Raises TreeError."""
    project = library.project
    info = world_info(project.world)
    if info is None or info.matchups is None:
        message = Phrase("this world does not say who fights whom, so it cannot run a whole roster")
        raise TreeError(message)
    usual = info.matchups.read(project, trial.settings) or info.matchups.usual(project)
    return info.matchups.write(project, Matchup(usual.ours, {row: 1}))


def sweep_roster(
    workers: Workers,
    library: Library,
    trial: Trial,
    roster: str,
    seeds: Sequence[int],
    trust: bool = False,
    on_progress: Callable[[Sweep], None] = lambda sweep: None,
) -> Sweep:
    """Row by row, so that a worker compiles each once. Raises TreeError."""
    staged = trial_library(library, trial)
    rows = row_names(staged, roster)
    sweep = Sweep(roster, [Point(row, Results(len(seeds)), name) for row, name in rows.items()])

    setups = (
        Setup.of(staged, trial.seconds, row_settings(library, trial, point.value), trust)
        for point in sweep.points
    )
    runs = ((setup, seed) for setup in setups for seed in seeds)
    with workers.interruptible(), closing(stream(workers, runs)) as outcomes:
        for number, outcome in enumerate(outcomes):
            sweep.points[number // len(seeds)].results.add(outcome)
            on_progress(sweep)
    return sweep


def row_names(library: Library, name: str) -> dict[str, str]:
    """By "ROSTER/ID"; empty for a row that has no name. Raises TreeError."""
    roster = load_roster(library, name)
    if errors := [problem for problem in roster.problems if problem.is_error]:
        raise TreeError(errors)
    if not roster.rows or roster.layout is None:
        raise TreeError(Problem(Phrase('the roster "{name}" has no rows', name=name), file=roster.file))
    return names_in(roster)
