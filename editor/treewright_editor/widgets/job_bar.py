"""A long job on a thread, with its progress and the button that starts and cancels it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from treewright.problems import ScriptError, TreeError
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.widgets.banner import Banner
from treewright_editor.widgets.layouts import hbox, vbox

# Given a function that publishes a copy of the result so far, and the event that cancels it.
Work = Callable[[Callable[[Any], None], threading.Event], Any]


class JobBar(QWidget):
    requested = Signal()
    # `latest` has changed, or the job has begun or ended.
    updated = Signal()

    def __init__(self, label: str) -> None:
        super().__init__()
        self._label = label
        # The job's thread replaces this whole, and the timer shows it.
        self.latest: Any = None
        self.error = ""
        self._shown: object = None
        self._job: Future[Any] | None = None
        self._cancel = threading.Event()
        self._pool = ThreadPoolExecutor(max_workers=1)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        self.problem = Banner()
        self.problem.dismissed.connect(self.problem.hide)
        self.progress = QProgressBar(format="%v / %m")
        self.button = QPushButton(label, autoDefault=False)
        self.button.setProperty("role", "primary")
        self.button.clicked.connect(lambda: self.cancel() if self.is_running else self.requested.emit())
        self._row = hbox(self.progress, None, self.button, gap=8)
        self._row.setStretchFactor(self.progress, 100)
        self.setLayout(vbox(self.problem, self._row, gap=6))
        self.progress.hide()

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def add(self, widget: QWidget) -> None:
        """Beside the button."""
        self._row.insertWidget(self._row.count() - 1, widget)

    def lead(self, widget: QWidget) -> None:
        """Before the progress, taking the spare room."""
        self._row.insertWidget(0, widget, 100)

    def start(self, work: Work) -> None:
        self._stop()
        self._cancel.clear()
        self._job = self._pool.submit(work, lambda news: setattr(self, "latest", news), self._cancel)
        self._timer.start()
        self.show_progress(0, 0)
        self._show()

    def show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)

    def cancel(self) -> None:
        self._cancel.set()

    def clear(self) -> None:
        """Ends the job, and forgets its result."""
        self._stop()
        self._show()

    def _stop(self) -> None:
        self.cancel()
        if self._job is not None:
            wait([self._job])
        self._timer.stop()
        self._job, self.latest, self.error = None, None, ""

    def _poll(self) -> None:
        job = self._job
        if job is None or not job.done():
            if self.latest is not self._shown:
                self._shown = self.latest
                self.updated.emit()
            return
        self._job = None
        self._timer.stop()
        try:
            self.latest = job.result()
        except TreeError as error:
            self.error = tr_problems(error.problems)
        except (ScriptError, OSError) as error:
            self.error = tr(str(error))
        finally:
            self._show()

    def _show(self) -> None:
        self._shown = self.latest
        self.button.setText(tr("Cancel") if self.is_running else self._label)
        self.progress.setVisible(self.is_running)
        self.problem.say(self.error, "error")
        self.updated.emit()
