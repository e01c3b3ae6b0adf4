"""Work that a large tree does between the user's actions, so that none of them has to wait for it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer

_PAUSE_MS = 200
_SLICE_SECONDS = 0.003


class IdleWork(QObject):
    """Runs `steps` in slices. `is_busy` says when the window has better things to do."""

    def __init__(
        self, parent: QObject, steps: Callable[[], Iterator[None]], is_busy: Callable[[], bool]
    ) -> None:
        super().__init__(parent)
        self._steps, self._is_busy = steps, is_busy
        self._left: Iterator[None] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)

    @property
    def is_done(self) -> bool:
        return not self._timer.isActive()

    def restart(self) -> None:
        self._left = self._steps()
        self._timer.start(_PAUSE_MS)

    def stop(self) -> None:
        self._timer.stop()

    def _work(self) -> None:
        if self._is_busy():
            self._timer.start(_PAUSE_MS)
            return
        deadline = time.perf_counter() + _SLICE_SECONDS
        for _ in self._left:
            if time.perf_counter() > deadline:
                self._timer.start(1)
                return
