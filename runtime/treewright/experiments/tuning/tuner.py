"""Spends a number of runs on a search, and then on comparing what it found with the start."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from treewright.experiments.knob_edits import trial_setup
from treewright.experiments.knobs import Knobs
from treewright.experiments.results import Results
from treewright.experiments.series import run_setups
from treewright.experiments.trial import Trial
from treewright.experiments.tuning.goals import Range, Target, Values
from treewright.experiments.tuning.outcome import Tuning
from treewright.experiments.tuning.search import Search, least_population
from treewright.experiments.workers import Workers
from treewright.files import Library
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, nearest

DEFAULT_RUNS = 600
_FEWEST_CONFIRMING_SEEDS = 8
_FEWEST_SEEDS = 2
_FEWEST_GENERATIONS = 2
# The last generation has this many times the seeds of the first, as its tries differ less.
_GROWTH = 3
# A measure that only some runs have, such as the time to win, gets this many generations to appear.
_PATIENCE = 4

# Runs each of the values on all of the seeds, as `run_setups` does.
Play = Callable[[list[Values], range, Callable[[list[Results]], None]], list[Results]]


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    confirming: bool
    # Where the search stands.
    values: Values
    # The measure's mean in each generation that had it.
    history: tuple[float, ...]


def least_runs(knobs: int) -> int:
    searching = _FEWEST_GENERATIONS * _FEWEST_SEEDS * least_population(max(1, knobs))
    return max(searching + 2 * _FEWEST_CONFIRMING_SEEDS, searching * 3 // 2)


def tune(
    workers: Workers,
    library: Library,
    trial: Trial,
    ranges: Sequence[Range],
    target: Target,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    trust: bool = False,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Tuning:
    """Makes at most `runs` runs, and changes no file. Raises TreeError."""
    Knobs(library, trial, trust).check({each.knob: each.low for each in ranges})

    def play(tries: list[Values], seeds: range, on_run: Callable[[list[Results]], None]) -> list[Results]:
        setups = [trial_setup(library, trial, each, trust) for each in tries]
        return run_setups(workers, setups, seeds, on_run)

    return Tuner(play, ranges, target, runs, seed, on_progress).run()


class Tuner:
    def __init__(
        self,
        play: Play,
        ranges: Sequence[Range],
        target: Target,
        runs: int,
        seed: int,
        on_progress: Callable[[Progress], None] = lambda progress: None,
    ) -> None:
        _require_workable(ranges, runs)
        self._play, self._target, self._runs, self._on_progress = play, target, runs, on_progress
        self._start = {each.knob: each.start for each in ranges}
        self._search = Search(ranges, target, runs, seed)
        # A third of the runs are kept back: half for the start, and half for the values.
        self._kept_seeds = range(seed, seed + max(_FEWEST_CONFIRMING_SEEDS, runs // 6))
        self._spent = Results()
        self._history: list[float] = []
        self._cancelled = False

    def run(self) -> Tuning:
        before, after = Results(), Results()
        try:
            self._run_generations()
            if not self._cancelled:
                values = self._search.values
                tries = [{}, {} if values == self._start else values]
                before, after = self._try(tries, self._kept_seeds, confirming=True)
        except KeyboardInterrupt:
            self._cancelled = True
        return Tuning(
            self._target,
            self._start,
            self._search.values,
            self._kept_seeds,
            before,
            after,
            self._spent.done,
            self._spent.failures,
            self._cancelled,
        )

    def _run_generations(self) -> None:
        knobs, tries = len(self._start), self._search.population
        budget = self._runs - 2 * len(self._kept_seeds)
        count = min(20 + 4 * knobs, max(_FEWEST_GENERATIONS, budget // (tries * (_FEWEST_SEEDS + 1))))
        shares = [1 + (_GROWTH - 1) * number / (count - 1) for number in range(count)]
        seeds = self._kept_seeds
        for number, share in enumerate(shares):
            spare = (budget - self._spent.done) // tries - _FEWEST_SEEDS * (count - number)
            extra = int(spare * (share / sum(shares[number:])))
            seeds = range(seeds.stop, seeds.stop + _FEWEST_SEEDS + extra)
            results = self._try(self._search.ask(), seeds)
            if self._cancelled:
                return
            if values := [it for each in results for it in each.values(self._target.measure).values()]:
                self._history.append(fmean(values))
            self._require_measure(patient=number + 1 < min(count, _PATIENCE))
            self._search.tell(results, number / (count - 1))

    def _try(self, tries: list[Values], seeds: range, confirming: bool = False) -> list[Results]:
        """Equal tries, as integers give, are run once."""
        distinct = [each for number, each in enumerate(tries) if each not in tries[:number]]
        values, history = self._search.values, tuple(self._history)

        def report(results: list[Results]) -> None:
            done = self._spent.done + sum(each.done for each in results)
            total = self._spent.done + len(distinct) * len(seeds) if confirming else self._runs
            self._on_progress(Progress(done, total, confirming, values, history))

        results = self._play(distinct, seeds, report)
        for each in results:
            self._spent.runs += each.runs
            self._spent.failures += each.failures
            self._cancelled |= each.cancelled
        return [results[distinct.index(each)] for each in tries]

    def _require_measure(self, patient: bool) -> None:
        name, aim, spent = self._target.measure, self._target.aim, self._spent
        if patient and not self._history and not nearest(name, spent.names()):
            return
        if not spent.runs:
            first = spent.failures[0]
            message = Phrase("every run failed, the first at {failure}", failure=str(first))
            raise TreeError(Problem(message))
        if spent.measure(name).is_share and not isinstance(aim, str) and not 0 <= aim <= 1:
            raise TreeError(
                Phrase('"{name}" is a share of the runs, so aim between 0 and 1: 60% is 0.6', name=name)
            )


def _require_workable(ranges: Sequence[Range], runs: int) -> None:
    names = [each.knob for each in ranges]
    if not names:
        raise TreeError(Phrase("choose a knob to vary"))
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise TreeError(Problem(Phrase("this knob is varied twice"), field=repeated))
    if runs < (least := least_runs(len(names))):
        raise TreeError(Phrase("tuning these knobs takes at least {least} runs", least=least))
