"""Plays a series on every core of this machine, or on a Dask cluster, with the same results."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial

from treewright.experiments.results import FailedRun
from treewright.experiments.workers import Workers
from treewright_samples.soccer.matches import playing
from treewright_samples.soccer.matches.results import MatchFailure, MatchResult, Series
from treewright_samples.soccer.matches.squad import Squad
from treewright_samples.soccer.pitch import MATCH_SECONDS

MOST_MATCHES = 100_000


def play_series(
    home: Squad,
    away: Squad,
    matches: int,
    seed: int = 0,
    *,
    jobs: int | None = None,
    scheduler: str = "",
    seconds: float = MATCH_SECONDS,
    on_progress: Callable[[Series], None] = lambda series: None,
    cancel: threading.Event | None = None,
) -> Series:
    """Play until done, cancelled (also by Ctrl+C), or a match fails. Raises ClusterError."""
    series = Series(home.name, away.name, seed, matches)
    with Workers(jobs, scheduler, cancel) as workers:
        teams = workers.parcel("teams", partial(playing.team_files, home, away))
        calls = ((teams, seconds, seed + number) for number in range(matches))
        with closing(workers.each(playing.play, calls)) as outcomes, workers.interruptible():
            for own_seed, outcome in enumerate(outcomes, seed):
                if not isinstance(outcome, MatchResult):
                    failed = outcome if isinstance(outcome, FailedRun) else FailedRun.of(own_seed, outcome)
                    series.failure = _failure(series, failed)
                    break
                series.results.append(outcome)
                on_progress(series)
    series.cancelled = not series.failure and len(series.results) < matches
    return series


def _failure(series: Series, run: FailedRun) -> MatchFailure:
    side = team = ""
    if run.agent:
        at_home = run.agent.startswith("Red") == playing.home_is_red(run.seed)
        side, team = ("home", series.home) if at_home else ("away", series.away)
    return MatchFailure(run.message, run.seed, team, side, run.agent, run.tree, run.node)
