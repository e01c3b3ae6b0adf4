"""Tells the window which of the panels have nothing to show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

# A tree that is being built has a problem after every other edit, and the panel must not flap.
_CALM_MILLISECONDS = 1500
_BESIDE_A_TREE = ("inspector", "types", "project_settings", "blackboard", "params", "handlers", "palette")


class SteppingAside(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._calm = QTimer(self, singleShot=True, interval=_CALM_MILLISECONDS)
        self._calm.timeout.connect(self._follow_problems)
        shell.project_check.changed.connect(self._calm.start)
        shell.workspace.front_changed.connect(self._follow_front)
        shell.docks.set_empty(["problems"], True)

    def _follow_problems(self) -> None:
        check = self._shell.project_check
        if QGuiApplication.mouseButtons():
            # The canvas must not change under a drag.
            self._calm.start()
        elif check.problems or check.is_complete:
            self._shell.docks.set_empty(["problems"], not check.problems)

    def _follow_front(self, *_: object) -> None:
        """A roster needs the window's whole width."""
        workspace = self._shell.workspace
        is_table = workspace.front is not None and workspace.current is None
        self._shell.docks.set_empty(_BESIDE_A_TREE, is_table)
