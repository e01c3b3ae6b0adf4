"""Slow work, one job at a time, off the window's thread."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Background(QObject):
    _job_ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(max_workers=1)
        self._jobs: deque[tuple[Future[Any], Callable[[Future[Any]], object]]] = deque()
        self._job_ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], T], then: Callable[[Future[T]], object]) -> None:
        """`then` gets the finished job, on the window's thread."""
        job = self._pool.submit(work)
        self._jobs.append((job, then))
        job.add_done_callback(lambda _job: self._job_ended.emit())

    def wait(self) -> None:
        self._pool.submit(lambda: None).result()
        self._deliver()

    def _deliver(self) -> None:
        while self._jobs and self._jobs[0][0].done():
            job, then = self._jobs.popleft()
            then(job)
