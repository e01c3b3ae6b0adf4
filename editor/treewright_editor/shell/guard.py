"""What happens to an exception that nothing caught: a message, and the editor goes on."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from treewright_editor.i18n import tr
from treewright_editor.shell.window import Shell

Hook = Callable[[type[BaseException], BaseException, TracebackType | None], object]

# A fault in painting or in a timer comes again and again; each place gets one dialog.
_places_shown: set[tuple[str, int | None]] = set()


def _front_window() -> Shell | None:
    active = QApplication.activeWindow()
    return active if isinstance(active, Shell) else next(reversed(Shell.windows), None)


def hook(otherwise: Hook) -> Hook:
    """A `sys.excepthook` that shows refusals and bad files as messages, and passes on the bugs."""

    def handle(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        shell = _front_window() if threading.current_thread() is threading.main_thread() else None
        if shell is None or not shell.report(error):
            otherwise(kind, error, trace)

    return handle


def show_unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    traceback.print_exception(kind, error, trace)
    shell = _front_window()
    if shell is None:
        return
    summary = f"{kind.__name__}: {error}"
    place = next(((frame.filename, frame.lineno) for frame in reversed(traceback.extract_tb(trace))), ("", 0))
    repeated = place in _places_shown
    _places_shown.add(place)

    def tell() -> None:
        shell.recovery.write()
        if repeated:
            shell.notify(summary, error=True)
            return
        text = tr("Treewright met a fault of its own, and did not finish that action. Your work is kept.")
        details = "".join(traceback.format_exception(kind, error, trace))
        shell.dialogs.error(tr("Unexpected error"), f"{text}\n\n{summary}", details)

    # Later, because a dialog cannot be opened in the middle of painting.
    QTimer.singleShot(0, shell, tell)
