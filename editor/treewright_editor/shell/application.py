"""The application object, which macOS tells of files that are opened from Finder or dropped on the Dock."""

from __future__ import annotations

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from treewright_editor.shell.window import Shell

_RETRY_MS = 200


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self._arrived: list[Path] = []
        # The files of one gesture come singly, and may come before there is a window.
        self._soon = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._soon.timeout.connect(self._hand_over)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # macOS also reports the words of the command line, such as Python's script.
        if event.file() and event.file() not in sys.orig_argv:
            self._arrived.append(Path(event.file()))
            self._soon.start()
        return True

    def _hand_over(self) -> None:
        ready = [each for each in Shell.windows if each.isVisible()]
        if self.activeModalWidget() or not ready:
            self._soon.start()
            return
        paths, self._arrived = self._arrived, []
        next((each for each in ready if each.isActiveWindow()), ready[-1]).take_files(paths)
