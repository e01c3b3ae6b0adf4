"""Keeps each open tree's problems up to date. The slow part can run on another thread."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from treewright.files import Library
from treewright.problems import Problem, TreeError
from treewright_editor.document.changes import Notice
from treewright_editor.document.document import Document
from treewright_editor.document.storage.open_files import OpenFiles


@dataclass(frozen=True, slots=True)
class Checked:
    document: Document
    # Counts the changes to the project, so that a result which an edit has overtaken is known.
    generation: int
    problems: list[Problem]


def _check(document: Document, generation: int, library: Library, path: Path) -> Checked:
    from treewright.checks import check_bundle

    try:
        bundle = library.bundle(path)
        keys = {name: key for key, name in bundle.files.items()}
        problems = [replace(each, file=keys.get(each.file, each.file)) for each in check_bundle(bundle)]
    except TreeError as error:
        problems = error.problems
    return Checked(document, generation, problems)


class Checker:
    def __init__(self, files: OpenFiles, current: Callable[[], Document | None]) -> None:
        self._files = files
        self._current = current
        self._generation = 0
        self._results: dict[Document, Checked] = {}
        # Emitted when there is something to check; the window asks for a `job` after a pause.
        self.wanted = Notice()
        # Emitted when any file may have changed.
        self.outdated = Notice()
        # With the document whose problems have changed.
        self.found = Notice()

    def problems(self, document: Document) -> list[Problem]:
        return self._results[document].problems if document in self._results else []

    def invalidate(self) -> None:
        """Any tree may use the one that changed, so all are checked again when next looked at."""
        self._generation += 1
        self.outdated.emit()
        self.wanted.emit()

    def forget(self, document: Document) -> None:
        self._results.pop(document, None)

    def is_current(self, document: Document) -> bool:
        return document in self._results and self._results[document].generation == self._generation

    def check_now(self, document: Document) -> list[Problem]:
        if not self.is_current(document):
            self._keep(self._job_for(document)())
        return self.problems(document)

    def job(self) -> Callable[[], Checked] | None:
        """The check of the current tree, if one is due. It reads a copy, so any thread may run it."""
        if self._files.history.is_recording:
            # A dialog is open in the middle of a step, which may yet be taken back.
            self.wanted.emit()
            return None
        document = self._current()
        return None if document is None or self.is_current(document) else self._job_for(document)

    def accept(self, result: Checked) -> None:
        if result.generation == self._generation and result.document.is_shown:
            self._keep(result)
        self.wanted.emit()

    def _job_for(self, document: Document) -> Callable[[], Checked]:
        library, path = self._files.library_snapshot(), self._files.path_of(document)
        return partial(_check, document, self._generation, library, path)

    def _keep(self, result: Checked) -> None:
        previous = self._results.get(result.document)
        self._results[result.document] = result
        if previous is None or previous.problems != result.problems:
            self.found.emit(result.document)
