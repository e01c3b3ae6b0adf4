"""Explores trees in guarded children, one for each core, so that a tree which never ends stops no other."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue

from treewright.experiments.setups import Setup
from treewright.experiments.workers import cores
from treewright.exploring.explorer import DEFAULT_RUNS, explore
from treewright.exploring.finding import Finding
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
        return bool(self.problems) or any(each.kind.fails for each in self.findings)


@dataclass(slots=True)
class _Job:
    """One tree, and what its child has told so far."""

    target: Target
    made: int = 0
    findings: list[Finding] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    playing: Run | None = None
    is_whole: bool = False
    is_over: bool = False

    def hear(self, news: Run | tuple[int, list[Finding]]) -> None:
        if isinstance(news, Run):
            self.playing = news
        else:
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
        workers = [Worker() for _ in range(jobs or cores())]
        idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            idle.put(worker)
        with ThreadPoolExecutor(len(workers), thread_name_prefix="explore") as executor:
            futures = [executor.submit(self._do, job, idle, cancel) for job in work]
            try:
                while not cancel.is_set() and wait(futures, _LOOK_SECONDS).not_done:
                    if on_progress:
                        made = sum(self._runs if job.is_over else job.made for job in work)
                        on_progress(made, self._runs * len(work))
            except KeyboardInterrupt:
                cancel.set()
            except BaseException:
                cancel.set()
                raise
            finally:
                # Again and again, as a thread may be just about to start a child.
                while True:
                    settled = all(future.done() for future in futures)
                    for worker in workers:
                        worker.close()
                    if settled:
                        break
                    wait(futures, _LOOK_SECONDS)
        for future in futures:
            future.result()
        return _report(library, work, problems)

    def _library(self) -> Library:
        library = self._setup.library()
        if not self._in_project:
            library.project = None
        return library

    def _do(self, job: _Job, idle: SimpleQueue[Worker], cancel: threading.Event) -> None:
        if cancel.is_set():
            return
        worker = idle.get()
        try:
            job.findings = worker.call(self._explore, job.target, on_report=job.hear)
            job.made, job.is_whole = self._runs, True
        except TreeError as error:
            job.problems = error.problems
        except (ScriptError, OSError) as error:
            if isinstance(error, Ended) and cancel.is_set():
                return
            job.problems = [Problem(str(error), file=job.target.key)]
        finally:
            idle.put(worker)
        job.is_over = True

    def _explore(self, target: Target) -> list[Finding]:
        """In the child."""
        library = self._library()
        path = library.path(target.key)
        return explore(library, path, self._runs, self._seed, target.rows, lambda *news: report(news), report)


def _report(library: Library, work: list[_Job], problems: list[Problem]) -> Report:
    found = [each for job in work for each in job.findings]
    return Report(
        findings=found,
        problems=list(dict.fromkeys([*problems, *(each for job in work for each in job.problems)])),
        runs={job.target.key: job.made for job in work},
        cancelled=not all(job.is_over for job in work),
    )
