"""Keeps each open tree's problems up to date without holding up the editing."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.files import Library
from treewright.problems import Problem, TreeError
from treewright_editor.courtesy import giving_way
from treewright_editor.document.changes import Notice
from treewright_editor.document.document import Document

if TYPE_CHECKING:
    from treewright_editor.document.workspace import Workspace


@dataclass(eq=False)
class _Job:
    document: Document
    generation: int
    library: Library
    path: Path
    problems: list[Problem] = field(default_factory=list)
    error: Exception | None = None

    def run(self) -> None:
        from treewright.checks import check_bundle

        try:
            bundle = self.library.bundle(self.path)
            keys = {name: key for key, name in bundle.files.items()}
            self.problems = [
                replace(each, file=keys.get(each.file, each.file)) for each in check_bundle(bundle)
            ]
        except TreeError as error:
            self.problems = error.problems
        except Exception as error:
            self.error = error


class Checker:
    """The checks read a copy on another thread, and are abandoned if an edit overtakes them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._generation = 0
        self._results: dict[Document, tuple[int, list[Problem]]] = {}
        self._running: tuple[_Job, threading.Thread] | None = None
        # Emitted when there is something to check; the window calls `start` after a pause.
        self.wanted = Notice()

    def problems(self, document: Document) -> list[Problem]:
        return self._results.get(document, (0, []))[1]

    def invalidate(self) -> None:
        """Any tree may use the one that changed, so all are checked again when next looked at."""
        self._generation += 1
        self.wanted.emit()

    def forget(self, document: Document) -> None:
        self._results.pop(document, None)

    def is_current(self, document: Document) -> bool:
        return document in self._results and self._results[document][0] == self._generation

    def check_now(self, document: Document) -> list[Problem]:
        if not self.is_current(document):
            job = self._job(document)
            job.run()
            self._accept(job)
        return self.problems(document)

    def start(self, when_done: Callable[[], object]) -> None:
        """`when_done` is called on the worker's thread, and must have `finish` called on this one."""
        document = self._workspace.current
        if self._running is not None or document is None or self.is_current(document):
            return
        if self._workspace.history.is_recording:
            # A dialog is open in the middle of a step, which may yet be taken back.
            self.wanted.emit()
            return
        job = self._job(document)

        def work() -> None:
            with giving_way(lambda: job.generation == self._generation):
                job.run()
            when_done()

        self._running = job, threading.Thread(target=work, name="checks", daemon=True)
        self._running[1].start()

    def finish(self) -> None:
        """Waits for the running check, if there is one, and publishes its result."""
        if self._running is None:
            return
        (job, thread), self._running = self._running, None
        thread.join()
        if job.generation == self._generation and job.document in self._workspace.documents:
            self._accept(job)
        self.wanted.emit()

    def _job(self, document: Document) -> _Job:
        workspace = self._workspace
        return _Job(document, self._generation, workspace.library_snapshot(), workspace.path_of(document))

    def _accept(self, job: _Job) -> None:
        previous = self._results.get(job.document)
        self._results[job.document] = job.generation, job.problems
        if job.error is not None:
            raise job.error
        if previous is None or previous[1] != job.problems:
            self._workspace.problems_changed.emit(job.document)
