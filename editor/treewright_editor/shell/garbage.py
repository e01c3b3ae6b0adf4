"""Keeps Python's full garbage collections, which take 100 ms with a large tree, out of the user's way."""

from __future__ import annotations

import gc
import time

from PySide6.QtCore import QObject, QTimer

_LOOK_MS = 3000
# The window is at rest if it worked for less than this between two looks.
_REST_SECONDS = 0.03
# Counted in collections of the middle generation: when a full one is due, and when it waits no longer.
_DUE, _OVERDUE = 10, 500


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # What is there at the start stays, and need never be looked at again.
        gc.freeze()
        gc.set_threshold(*gc.get_threshold()[:2], _OVERDUE)
        gc.enable()
        self._worked = time.thread_time()
        timer = QTimer(self, interval=_LOOK_MS)
        timer.timeout.connect(self.look)
        timer.start()

    def look(self) -> None:
        if time.thread_time() - self._worked < _REST_SECONDS and gc.get_count()[2] >= _DUE:
            gc.collect()
        self._worked = time.thread_time()
