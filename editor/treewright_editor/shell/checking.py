"""Runs the checks off the window's thread, once the edits have paused."""

from __future__ import annotations

import copy
from concurrent.futures import Future

from PySide6.QtCore import QObject, QTimer, Signal

from treewright.problems import Problem
from treewright_editor.document import Workspace
from treewright_editor.document.checking import Checked
from treewright_editor.shell.background import Background

_DELAY_MS = 200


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


class WorldCheck(QObject):
    """Keeps the problems of the world's settings up to date, whichever tree is open."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.problems: list[Problem] = []
        self._busy = False
        # A worker of its own: a project's world may hang for a minute, and backups must not wait.
        self._background = Background(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._start)
        for cause in (workspace.project_opened, workspace.project_changed, workspace.files_changed):
            cause.connect(self.invalidate)

    def invalidate(self, *_: object) -> None:
        self._timer.start()

    def _start(self) -> None:
        if self._busy:
            self.invalidate()
        elif not self._workspace.project.world:
            self._publish([])
        else:
            from treewright.simulation.settings_check import check_settings

            self._busy, project = True, copy.copy(self._workspace.project)
            project.drivers, project.settings = dict(project.drivers), dict(project.settings)
            self._background.run(lambda: check_settings(project), self._finish)

    def _finish(self, job: Future[list[Problem]]) -> None:
        self._busy = False
        if not self._timer.isActive():
            self._publish(job.result())

    def _publish(self, problems: list[Problem]) -> None:
        if problems != self.problems:
            self.problems = problems
            self.changed.emit()
