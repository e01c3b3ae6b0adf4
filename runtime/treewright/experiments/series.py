"""Runs setups from many seeds."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import cycle, tee

from treewright.experiments.playing import play
from treewright.experiments.results import FailedRun, Results, Run
from treewright.experiments.setups import Setup
from treewright.experiments.workers import Workers
from treewright.problems import TreeError
from treewright.simulation.guard import Ended

MOST_RUNS = 100_000


def stream(workers: Workers, runs: Iterable[tuple[Setup, int]]) -> Generator[Run | FailedRun, None, None]:
    """The outcome of each setup and seed, in their order, until cancelled. `runs` is read as needed."""
    sent, asked = tee(runs)
    with closing(workers.each(play, sent)) as outcomes:
        for outcome, (_, seed) in zip(outcomes, asked, strict=False):
            yield _failed(seed, outcome) if isinstance(outcome, Exception) else outcome


def run_setups(
    workers: Workers,
    setups: Sequence[Setup],
    seeds: Sequence[int],
    on_progress: Callable[[list[Results]], None] = lambda results: None,
) -> list[Results]:
    """Every setup on the same seeds, seed by seed, so that they can be compared even if cancelled."""
    results = [Results(len(seeds)) for _ in setups]
    with closing(stream(workers, ((setup, seed) for seed in seeds for setup in setups))) as outcomes:
        try:
            for outcome, own in zip(outcomes, cycle(results)):
                own.add(outcome)
                on_progress(results)
        except KeyboardInterrupt:
            workers.cancel.set()
    return results


def run_setup(
    workers: Workers,
    setup: Setup,
    seeds: Sequence[int],
    on_progress: Callable[[Results], None] = lambda results: None,
) -> Results:
    return run_setups(workers, [setup], seeds, lambda results: on_progress(results[0]))[0]


def _failed(seed: int, error: Exception) -> FailedRun:
    if isinstance(error, Ended):
        return FailedRun(seed, str(error), error.agent_name, error.file, error.node_id)
    if isinstance(error, TreeError):
        return FailedRun(seed, str(error), tree=error.problems[0].file, node=error.problems[0].node_id)
    return FailedRun(seed, str(error), node=getattr(error, "node_id", ""))
