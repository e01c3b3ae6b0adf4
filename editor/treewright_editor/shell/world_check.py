"""Keeps the problems of the world's settings up to date. They are the project's, whichever tree is open."""

from __future__ import annotations

import copy
from concurrent.futures import Future
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from treewright.problems import Problem
from treewright_editor.shell.background import Background

if TYPE_CHECKING:
    from treewright_editor.shell.window import Shell

_DELAY_MS = 250


class WorldCheck(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self.problems: list[Problem] = []
        self._busy = False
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
            self._shell.problems_changed.emit()


def world_check_of(shell: Shell) -> WorldCheck:
    check = shell.services.get("world_check")
    if not isinstance(check, WorldCheck):
        check = shell.services["world_check"] = WorldCheck(shell)
    return check


def shown_problems(shell: Shell) -> list[Problem]:
    """The current tree's, and the world's, which block no export."""
    own = shell.workspace.problems(shell.document) if shell.document else []
    return own + world_check_of(shell).problems
