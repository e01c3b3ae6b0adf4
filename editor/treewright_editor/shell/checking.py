"""Runs the checks off the window's thread, once the edits have paused."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from treewright.files import Library
from treewright.problems import Problem, Severity
from treewright.project import Project
from treewright.worlds.declared import Declared, each_setting
from treewright_editor.document import Change, Document, Workspace
from treewright_editor.document.checking import Checked
from treewright_editor.shell.background import Background

if TYPE_CHECKING:
    from treewright.simulation.settings_check import CheckedSettings
    from treewright_editor.document.survey import Report, Survey

_DELAY_MS = 200
# Longer, so that the tree in front goes first.
_PROJECT_DELAY_MS = 400
# A long check shows what it has found this often.
_SLICE_SECONDS = 0.5


class TreeCheck:
    """Keeps the current tree's problems up to date."""

    def __init__(self, workspace: Workspace, background: Background) -> None:
        self._workspace = workspace
        self._background = background
        self._busy = self._stopped = False
        self._timer = QTimer(background, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.start)
        workspace.checker.wanted.connect(self._timer.start)

    def stop(self) -> None:
        self._stopped = True

    def start(self) -> None:
        if not (self._busy or self._stopped) and (job := self._workspace.checker.job()):
            self._busy = True
            self._background.run(job, self._finish)

    def _finish(self, job: Future[Checked]) -> None:
        self._busy = False
        if not self._stopped:
            self._workspace.checker.accept(job.result())


def _check_world(
    project: Project, library: Library, trials: dict[Path, str | None]
) -> tuple[CheckedSettings, list[Problem]]:
    """The settings, and the trials, each with its text if the editor holds it."""
    from treewright.experiments.trial_check import check_trial_file
    from treewright.simulation.settings_check import inspect_settings

    usual = inspect_settings(project, library=library)
    return usual, [
        problem
        for path, text in trials.items()
        for problem in check_trial_file(library, path, library.key(path), text, usual=usual)
    ]


class WorldCheck(QObject):
    """Keeps the world's declarations, and the problems of its settings and trials, up to date."""

    changed = Signal()
    finished = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.problems: list[Problem] = []
        self.trial_problems: list[Problem] = []
        self.declared: Declared = {}
        self._trials: list[Path] = []
        self._busy = False
        # A worker of its own: a project's world may hang for a minute, and backups must not wait.
        self._background = Background(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._start)
        for cause in (workspace.project_opened, workspace.project_changed, workspace.files_changed):
            cause.connect(self.invalidate)
        workspace.checker.outdated.connect(self._follow_trees)
        workspace.text_edited.connect(self.invalidate)
        workspace.files_changed.connect(self._list_trials)
        self._list_trials()

    def _list_trials(self) -> None:
        self._trials = self._workspace.trial_paths()

    def _follow_trees(self) -> None:
        """Only trials, and settings that name rows or give parameters, depend on trees and rosters."""
        settings = each_setting(self.declared, self._workspace.project.settings)
        if self._trials or any(each.value and each.spec.type in ("row", "params") for each in settings):
            self.invalidate()

    @property
    def is_due(self) -> bool:
        return self._busy or self._timer.isActive()

    def invalidate(self, *_: object) -> None:
        self._timer.start()

    def _start(self) -> None:
        if self._busy or self._workspace.history.is_recording:
            self.invalidate()
        elif not self._workspace.project.world and not self._trials:
            self.trial_problems = []
            self._publish([], {})
        else:
            self._busy, project = True, copy.copy(self._workspace.project)
            project.drivers, project.settings = dict(project.drivers), dict(project.settings)
            library = self._workspace.library_snapshot()
            texts = self._workspace.texts.values()
            held = {each.path: each.content for each in texts if each.path in self._trials}
            trials = {path: held.get(path) for path in self._trials}
            self._background.run(partial(_check_world, project, library, trials), self._finish)

    def _finish(self, job: Future[tuple[CheckedSettings, list[Problem]]]) -> None:
        self._busy = False
        if not self._timer.isActive():
            settings, self.trial_problems = job.result()
            self._publish(*settings)

    def _publish(self, problems: list[Problem], declared: Declared) -> None:
        if (problems, declared) != (self.problems, self.declared):
            self.problems, self.declared = problems, declared
            self.changed.emit()
        self.finished.emit()


def _advance(survey: Survey, sweep: Iterator[None], overtaken: Event) -> tuple[Report, bool] | None:
    """What is known after a slice of the sweep, and whether that is all."""
    end = time.monotonic() + _SLICE_SECONDS
    for _ in sweep:
        if overtaken.is_set():
            return None
        if time.monotonic() > end:
            return survey.report(), False
    return survey.report(), True


class ProjectCheck(QObject):
    """Keeps the whole project's problems up to date. It stands aside for as long as edits keep coming."""

    changed = Signal()

    def __init__(self, workspace: Workspace, world: WorldCheck, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._world = world
        # The tree in front comes first, and then what it uses.
        self.problems: list[Problem] = []
        # The worst that each file has, by key.
        self.marks: dict[str, Severity] = {}
        self.is_complete = True
        self._survey: Survey | None = None
        self._report: Report | None = None
        self._is_swept = True
        # The keys of the trees that were edited since the last whole sweep.
        self._edited: set[str] = set()
        self._stopped = False
        self._overtaken = Event()
        self._background = Background(self)
        self._timer = QTimer(self, singleShot=True, interval=_PROJECT_DELAY_MS)
        self._timer.timeout.connect(self._start)
        workspace.project_opened.connect(self._start_afresh)
        for cause in (workspace.checker.outdated, workspace.opened, workspace.closed):
            cause.connect(self.invalidate)
        for cause in (workspace.problems_changed, workspace.front_changed, workspace.text_edited):
            cause.connect(self._publish)
        world.finished.connect(self._publish)
        workspace.edited.connect(self._on_edited)

    def stop(self) -> None:
        self._stopped = True
        self._overtaken.set()

    def invalidate(self, *_: object) -> None:
        self._overtaken.set()
        self._timer.start()
        if self._is_swept:
            self._is_swept = self.is_complete = False
            self.changed.emit()

    def _on_edited(self, document: Document, change: Change) -> None:
        if change.affects_behaviour:
            self._edited.add(self._workspace.key(document))

    def _start_afresh(self) -> None:
        self._survey = self._report = None
        self.invalidate()
        self._publish()

    def _start(self) -> None:
        from treewright_editor.document.survey import Survey

        workspace = self._workspace
        if workspace.history.is_recording:
            self._timer.start()
        elif not self._stopped:
            self._survey = self._survey or Survey()
            self._overtaken = Event()
            also = [
                workspace.path_of(each)
                for each in workspace.loaded
                if (each.is_shown or each.has_moved) and (each.has_own_file or each.path is None)
            ]
            self._continue(self._survey, self._survey.sweep(workspace.library_snapshot(), also))

    def _continue(self, survey: Survey, sweep: Iterator[None]) -> None:
        overtaken = self._overtaken

        def then(job: Future[tuple[Report, bool] | None]) -> None:
            if (result := job.result()) and not overtaken.is_set():
                self._report, self._is_swept = result
                if self._is_swept:
                    self._edited.clear()
                else:
                    self._continue(survey, sweep)
                self._publish()

        self._background.run(partial(_advance, survey, sweep, overtaken), then)

    def _publish(self, *_: object) -> None:
        workspace, document, report = self._workspace, self._workspace.current, self._report
        problems = list(report.problems) if report else []
        if document is not None:
            key, own = workspace.key(document), workspace.problems(document)
            if own and report:
                from treewright.checks.bundles import combined

                own = combined([(key, own)], report.subtrees)
            if key in self._edited:
                # Its own check is the newer one.
                problems = [each for each in problems if each.file != key]
            if not self._is_swept or not document.has_own_file:
                problems = list(dict.fromkeys(own + problems))
            used = set(own)
            problems.sort(key=lambda each: (each.file != key, each not in used))
        elif workspace.front and workspace.front.path:
            key = workspace.key(workspace.front.path)
            problems.sort(key=lambda each: each.file != key)
        problems += self._world.problems
        # A trial also meets the faults of the trees and rosters that it names.
        problems += [each for each in dict.fromkeys(self._world.trial_problems) if each not in problems]
        is_complete = self._is_swept and not self._world.is_due
        if (problems, is_complete) != (self.problems, self.is_complete):
            self.problems, self.is_complete = problems, is_complete
            self.marks = {each.file: each.severity for each in sorted(problems, key=lambda it: it.is_error)}
            self.changed.emit()
