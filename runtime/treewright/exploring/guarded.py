"""Explores trees in guarded children, one for each core, so that a tree which never ends stops no other."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from treewright.experiments.setups import Setup
from treewright.experiments.workers import cores
from treewright.exploring.dismissing import stale_dismissals, with_dismissals
from treewright.exploring.driver import Driver
from treewright.exploring.explorer import DEFAULT_RUNS, explore
from treewright.exploring.finding import Finding, Kind
from treewright.exploring.reporting import once
from treewright.exploring.runaways import runaway_finding
from treewright.exploring.runs import Run
from treewright.exploring.targets import Target, targets_of
from treewright.files import Library
from treewright.problems import Problem, ScriptError, TreeError
from treewright.simulation.guard import Ended, Worker, report

_LOOK_SECONDS = 0.1


@dataclass(slots=True)
class Report:
    # Each fault once, without those that are dismissed.
    findings: list[Finding] = field(default_factory=list)
    dismissed: list[Finding] = field(default_factory=list)
    # Warnings of dismissals that nothing matched.
    stale: list[Problem] = field(default_factory=list)
    # Why a tree or a row could not be explored.
    problems: list[Problem] = field(default_factory=list)
    # The runs that were made, by the tree's key.
    runs: dict[str, int] = field(default_factory=dict)
    cancelled: bool = False

    @property
    def fails(self) -> bool:
        return any(it.is_error for it in self.problems) or any(it.kind.fails for it in self.findings)


@dataclass(slots=True)
class _Job:
    """One tree, and what its child has told so far."""

    target: Target
    made: int = 0
    findings: list[Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_whole: bool = False
    is_over: bool = False

    def hear(self, news: tuple[int, list[Finding]]) -> None:
        self.made, self.findings = news


class Hunt:
    """Takes the library's unsaved edits as they are now, so that `run` may be called on another thread.

    `runs` is for each tree. Raises TreeError if the project cannot be opened.
    """

    def __init__(
        self,
        library: Library,
        trees: Iterable[Path] = (),
        rosters: Iterable[str] = (),
        runs: int = DEFAULT_RUNS,
        seed: int = 0,
    ) -> None:
        self._setup, self._in_project = Setup.of(library, 0), library.in_project
        self._trees, self._rosters, self._runs, self._seed = list(trees), list(rosters), runs, seed

    def run(
        self,
        cancel: threading.Event | None = None,
        on_progress: Callable[[int, int], None] | None = None,
        jobs: int | None = None,
    ) -> Report:
        """`on_progress` is told the runs made and planned. `cancel` and Ctrl+C keep what was found."""
        cancel = cancel or threading.Event()
        library = self._library()
        targets, problems = targets_of(library, self._trees, self._rosters)
        work = list(map(_Job, targets))

        def tell() -> None:
            if on_progress:
                made = sum(self._runs if job.is_over else job.made for job in work)
                on_progress(made, self._runs * len(work))

        _in_children([partial(self._do, job, cancel) for job in work], jobs or cores(), cancel, tell)
        return _report(library, work, problems, set(map(library.key, self._trees)))

    def _library(self) -> Library:
        library = self._setup.library()
        if not self._in_project:
            library.project = None
        return library

    def _do(self, job: _Job, cancel: threading.Event, worker: Worker) -> None:
        try:
            try:
                job.findings = worker.call(self._explore, job.target, on_report=job.hear)
                job.made, job.is_whole = self._runs, True
            except Ended as ended:
                if cancel.is_set() or not (ended.file or job.made):
                    raise
                job.findings.append(self._runaway(job.target, worker, ended, cancel))
                job.made += 1
        except TreeError as error:
            job.problems = error.problems
        except (ScriptError, OSError) as error:
            if cancel.is_set():
                return
            job.problems = [Problem(str(error), file=job.target.key)]
        job.is_over = True

    def _runaway(self, target: Target, worker: Worker, first: Ended, cancel: threading.Event) -> Finding:
        """Hearing of every run would slow all searches, so only one that ran away is repeated that way."""
        last: deque[Run] = deque(maxlen=1)
        try:
            worker.call(self._explore, target, True, on_report=last.append)
        except Ended as ended:
            if last and ended.file == first.file and not cancel.is_set():
                finding = runaway_finding(worker, partial(self._driver, target.key), last[0], ended)
                row = next((name for name, it in target.rows.items() if it == last[0].params), "")
                return replace(finding, row=row)
        raise first

    # In the child.

    def _explore(self, target: Target, tells_runs: bool = False) -> list[Finding]:
        library = self._library()
        path = library.path(target.key)
        search = partial(explore, library, path, self._runs, self._seed, target.rows)
        return search(on_play=report) if tells_runs else search(on_progress=lambda *news: report(news))

    def _driver(self, key: str) -> Driver:
        library = self._library()
        return Driver(library, library.path(key))


def _in_children(
    tasks: list[Callable[[Worker], None]], count: int, cancel: threading.Event, tell: Callable[[], None]
) -> None:
    """Each thread only waits for its child. `tell` is called now and then, on this one."""
    workers = [Worker() for _ in tasks[:count]]
    # A None tells each thread that there is no more.
    waiting = deque([*tasks, *[None] * count])

    def serve(worker: Worker) -> None:
        with worker:
            while not cancel.is_set() and (task := waiting.popleft()):
                task(worker)

    with ThreadPoolExecutor(count, thread_name_prefix="explore") as executor:
        futures = [executor.submit(serve, worker) for worker in workers]
        try:
            while not cancel.is_set() and wait(futures, _LOOK_SECONDS).not_done:
                tell()
        except BaseException as error:
            cancel.set()
            if not isinstance(error, KeyboardInterrupt):
                raise
        finally:
            # More than once, as a thread may be just about to start a child.
            while wait(futures, _LOOK_SECONDS).not_done:
                for worker in workers:
                    worker.close()
    for future in futures:
        future.result()


def _report(library: Library, work: list[_Job], problems: list[Problem], named: set[str]) -> Report:
    found = with_dismissals([it for job in work for it in job.findings if not _is_reached(it, work)], library)
    whole = {key for job in work if job.is_whole for key in job.target.uses}
    whole -= {key for job in work if not job.is_whole for key in job.target.uses}
    single = once(found, library)
    return Report(
        findings=[each for each in single if each.dismissed is None],
        dismissed=[each for each in single if each.dismissed is not None],
        stale=stale_dismissals(found, library, sorted(whole & named)),
        problems=list(dict.fromkeys([*problems, *(each for job in work for each in job.problems)])),
        runs={job.target.key: job.made for job in work},
        cancelled=not all(job.is_over for job in work),
    )


def _is_reached(finding: Finding, work: list[_Job]) -> bool:
    """A subtree's node that one tree has no use for may serve another."""
    return finding.kind is Kind.UNREACHED and any(
        job.is_whole
        and finding.tree in job.target.uses
        and all(finding.identity != each.identity for each in job.findings)
        for job in work
    )
