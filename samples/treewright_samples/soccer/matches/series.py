"""Plays a series on every core of this machine, or on a Dask cluster, with the same results."""

from __future__ import annotations

import os
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from treewright.phrases import Phrase
from treewright_samples.soccer.matches import playing
from treewright_samples.soccer.matches.results import MATCH_SECONDS, MatchFailure, MatchResult, Series
from treewright_samples.soccer.matches.squad import Squad

MOST_MATCHES = 100_000
CONNECT_SECONDS = 10


class ClusterError(OSError):
    """The cluster cannot be used."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
    """Play until done, cancelled (also by Ctrl+C), or a match fails. Raises ClusterError.

    Results are taken in the order of their seeds, so what is reported never depends on the workers.
    """
    series = Series(home.name, away.name, seed, matches)
    fixture = playing.Fixture(uuid.uuid4().hex, home, away, seconds)
    cancel = cancel or threading.Event()
    venue = _cluster(scheduler, fixture.token) if scheduler else _this_machine(jobs or cores(), fixture.token)
    with venue as executor:
        futures: list[Future[MatchResult | MatchFailure]] = []
        try:
            futures.extend(executor.submit(playing.play, fixture, seed + i) for i in range(matches))
            for number, future in enumerate(futures):
                while not cancel.is_set() and not future.done():
                    wait([future], timeout=0.1)
                if cancel.is_set():
                    series.cancelled = True
                    break
                outcome = _outcome(future, seed + number)
                if isinstance(outcome, MatchFailure):
                    series.failure = outcome
                    break
                series.results.append(outcome)
                on_progress(series)
        except KeyboardInterrupt:
            series.cancelled = True
        finally:
            for future in futures:
                future.cancel()
    return series


def _outcome(future: Future[MatchResult | MatchFailure], seed: int) -> MatchResult | MatchFailure:
    try:
        return future.result()
    except (Exception, CancelledError) as error:
        name = type(error).__name__
        message = Phrase("the worker could not play the match: {name}: {error}", name=name, error=error)
        return MatchFailure(message, seed)


@contextmanager
def _this_machine(jobs: int, token: str) -> Iterator[Executor]:
    # Each thread only waits for its own child process, which is where the trees run.
    with ThreadPoolExecutor(jobs, thread_name_prefix="match") as executor:
        try:
            yield executor
        finally:
            playing.finish(token)


@contextmanager
def _cluster(address: str, token: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError(Phrase('a scheduler needs Dask: pip install "treewright[cluster]"')) from None
    # Made in two steps: a client that fails to connect must still be closed, or it holds up Python's exit.
    client = Client.__new__(Client)
    try:
        client.__init__(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        client.close()
        raise ClusterError(
            Phrase('cannot reach the Dask scheduler at "{address}": {error}', address=address, error=error)
        ) from None
    with client:
        try:
            yield client.get_executor(pure=False)
        finally:
            # A worker that is out of reach has nothing of ours left to end.
            with suppress(OSError, RuntimeError):
                client.run(playing.finish, token, on_error="ignore")
