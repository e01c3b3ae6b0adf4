"""Slow work that must not hold up the window: off its thread, or after it has appeared."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

T = TypeVar("T")
_POLL_MS = 10


class Background(QObject):
    """One worker thread. Its jobs run in order, and must read only copies of what the window edits."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(max_workers=1)
        self._jobs: deque[tuple[Future[Any], Callable[[Future[Any]], object]]] = deque()
        # The worker sends no signal: that would crash if the window were being destroyed just then.
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._deliver)

    def run(self, work: Callable[[], T], then: Callable[[Future[T]], object]) -> None:
        """`then` gets the finished job, on the window's thread."""
        self._jobs.append((self._pool.submit(work), then))
        self._poll.start()

    def wait(self) -> None:
        self._pool.submit(lambda: None).result()
        self._deliver()

    def _deliver(self) -> None:
        while self._jobs and self._jobs[0][0].done():
            job, then = self._jobs.popleft()
            then(job)
        if not self._jobs:
            self._poll.stop()


class _FirstPaint(QTimer):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            self.start(0)
        return False


def after_first_paint(window: QWidget, work: Callable[[], object]) -> None:
    """Or after a second, for a window that starts minimised or on another desktop."""
    timer = _FirstPaint(window, singleShot=True)
    timer.timeout.connect(lambda: window.removeEventFilter(timer))
    timer.timeout.connect(work)
    window.installEventFilter(timer)
    timer.start(1000)
