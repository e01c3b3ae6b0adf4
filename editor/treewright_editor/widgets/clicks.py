"""Help with double clicks."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget


class _SecondClickFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseButtonRelease:
            watched.removeEventFilter(self)
            self.deleteLater()
        return kind == QEvent.Type.MouseButtonDblClick


def ignore_second_click(widget: QWidget) -> None:
    """For a click that may move the panels: the rest of a double click would hit what is there by then."""
    if window := widget.window().windowHandle():
        window.installEventFilter(_SecondClickFilter(window))
