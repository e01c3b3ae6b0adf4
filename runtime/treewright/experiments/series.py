"""Runs setups from many seeds."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import cycle, tee

from treewright.experiments.playing import play
from treewright.experiments.project_files import pack_copy, pack_readings
from treewright.experiments.results import FailedRun, Results, Run
from treewright.experiments.setups import Setup
from treewright.experiments.workers import Workers
from treewright.problems import TreeError

MOST_RUNS = 100_000
# When no setup starts from any of so many seeds, the fault is the project's and not a seed's.
_SEEDS_TO_START = 5


def stream(workers: Workers, runs: Iterable[tuple[Setup, int]]) -> Generator[Run | FailedRun, None, None]:
    """The outcome of each setup and seed, in their order, until cancelled. `runs` is read as needed.

    Raises TreeError if the world cannot be found, or may not run.
    """
    pack = pack_copy if workers.scheduler else pack_readings
    sent, asked = tee(runs)
    calls = ((workers.parcel(setup.folder, partial(pack, setup)), setup, seed) for setup, seed in sent)
    with closing(workers.each(play, calls)) as answers:
        for answer, (_, seed) in zip(answers, asked, strict=False):
            outcome = FailedRun.of(seed, answer) if isinstance(answer, Exception) else answer
            if isinstance(outcome, FailedRun) and any(each.field == "world" for each in outcome.problems):
                raise TreeError(outcome.problems)
            yield outcome


def run_setups(
    workers: Workers,
    setups: Sequence[Setup],
    seeds: Sequence[int],
    on_progress: Callable[[list[Results]], None] = lambda results: None,
) -> list[Results]:
    """Every setup on the same seeds, seed by seed, so that they can be compared even if cancelled.

    Raises TreeError if mistakes in the project's files keep all of them from starting.
    """
    results = [Results(len(seeds)) for _ in setups]
    runs = ((setup, seed) for seed in seeds for setup in setups)
    with closing(stream(workers, runs)) as outcomes, workers.interruptible():
        for outcome, own in zip(outcomes, cycle(results)):
            own.add(outcome)
            if own is results[-1] and own.done == min(len(seeds), _SEEDS_TO_START):
                _require_a_start(results)
            on_progress(results)
    return results


def run_setup(
    workers: Workers,
    setup: Setup,
    seeds: Sequence[int],
    on_progress: Callable[[Results], None] = lambda results: None,
) -> Results:
    return run_setups(workers, [setup], seeds, lambda results: on_progress(results[0]))[0]


def _require_a_start(results: list[Results]) -> None:
    if all(not each.runs and all(failure.problems for failure in each.failures) for each in results):
        raise TreeError(results[0].failures[0].problems)
