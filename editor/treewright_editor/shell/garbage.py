"""Keeps Python's garbage collections out of edits. A full one takes 100 ms or more with a large tree."""

from __future__ import annotations

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

_SWEEP_MS, _LOOK_MS = 250, 3000
# The window is at rest if it worked for less than this between two looks.
_REST_SECONDS = 0.03
# After this many looks at rest, the user is taken to be away.
_AWAY = 10
# New objects: how many are worth a sweep, how many would make it last milliseconds, and how many only a
# long piece of work makes between two.
_SOME, _TOO_MANY, _MANY = 700, 6000, 200_000
# Objects that have grown old since the last full collection, from which another is due.
_DUE = 70_000
# Once memory has grown by half and by this many blocks (75 MB), a short rest will do; at twice that, none.
_OVERDUE = 1_000_000
_NEVER = 2**30


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.freeze()
        gc.set_threshold(_MANY, gc.get_threshold()[1], _NEVER)
        gc.enable()
        self._worked = time.thread_time()
        self._looks_at_rest = 0
        self._aged = 0
        self._blocks = sys.getallocatedblocks()
        for interval, work in ((_SWEEP_MS, self.sweep), (_LOOK_MS, self.look)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(work)
            timer.start()

    def sweep(self) -> None:
        """Looks at the new objects only. So many as a large edit makes are left to a full collection."""
        young, automatic_runs, _ = gc.get_count()
        young += automatic_runs * _MANY
        if young > _TOO_MANY:
            gc.freeze()
        elif young >= _SOME:
            gc.collect(1)
        else:
            return
        self._aged += young

    def look(self) -> None:
        is_at_rest = time.thread_time() - self._worked < _REST_SECONDS
        self._looks_at_rest = self._looks_at_rest + 1 if is_at_rest else 0
        is_due = self._aged >= _DUE and self._looks_at_rest >= _AWAY
        growth = (sys.getallocatedblocks() - self._blocks) / max(self._blocks / 2, _OVERDUE)
        if is_due or growth > (1 if is_at_rest else 2):
            self.collect()
        self._worked = time.thread_time()

    def collect(self) -> None:
        gc.unfreeze()
        gc.collect()
        self._aged, self._blocks = 0, sys.getallocatedblocks()
