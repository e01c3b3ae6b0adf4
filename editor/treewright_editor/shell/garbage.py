"""Keeps Python's garbage collections out of edits. A full one takes 100 ms or more with a large tree."""

from __future__ import annotations

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

_SWEEP_MS, _LOOK_MS = 250, 3000
# The window is at rest if it worked for less than this between two looks.
_REST_SECONDS = 0.03
# New objects: how many are worth a sweep, and how many only a long piece of work makes between two.
_SOME, _MANY = 700, 200_000
# Objects swept since the last full collection, from which another is due.
_DUE = 70_000
# A window that never rests gets one when its memory has grown by half, and by this many blocks.
_OVERDUE = 500_000
_NEVER = 2**30


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # What is there at the start stays, and need never be looked at again.
        gc.freeze()
        gc.set_threshold(_MANY, gc.get_threshold()[1], _NEVER)
        gc.enable()
        self._worked = time.thread_time()
        self._swept = 0
        self._blocks = sys.getallocatedblocks()
        for interval, work in ((_SWEEP_MS, self.sweep), (_LOOK_MS, self.look)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(work)
            timer.start()

    def sweep(self) -> None:
        """Looks at the new objects only."""
        young, automatic_runs, _ = gc.get_count()
        if young >= _SOME or automatic_runs:
            self._swept += young + automatic_runs * _MANY
            gc.collect(1)

    def look(self) -> None:
        is_due = self._swept >= _DUE and time.thread_time() - self._worked < _REST_SECONDS
        if is_due or sys.getallocatedblocks() - self._blocks > max(self._blocks / 2, _OVERDUE):
            gc.collect()
            self._swept, self._blocks = 0, sys.getallocatedblocks()
        self._worked = time.thread_time()
