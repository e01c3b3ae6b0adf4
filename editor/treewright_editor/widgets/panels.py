"""What docks hold: panels that are refreshed only while they can be seen."""

from __future__ import annotations

from itertools import pairwise

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QLayout, QScrollArea, QVBoxLayout, QWidget

from treewright_editor import theme
from treewright_editor.widgets import field_style

_NESTING = 6


class FormPanel(QScrollArea):
    """A scrolling column of fields."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(240)
        self._restyle()
        theme.signals.changed.connect(self._restyle)
        page = QWidget()
        page.setObjectName("page")
        outer = QVBoxLayout(page)
        outer.setContentsMargins(12, 8, 12, 12)
        self.column = QVBoxLayout()
        self.column.setSpacing(6)
        outer.addLayout(self.column)
        outer.addStretch(1)
        self.setWidget(page)

    def _restyle(self) -> None:
        self.setStyleSheet(field_style.sheet())

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_visible(self, *_: object) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def scroll_to_focus(self) -> None:
        # Rows that have only just appeared have no place until the layout has run.
        QTimer.singleShot(0, self, self._scroll_to_focus)

    def scroll_to(self, widget: QWidget) -> None:
        """Brings as much of it into view as fits, its top first."""
        QTimer.singleShot(0, self, lambda: self._scroll_to(widget))

    def _settle(self) -> None:
        # A request to lay out climbs one widget at a time.
        for _ in range(_NESTING):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _scroll_to(self, widget: QWidget) -> None:
        self._settle()
        bar = self.verticalScrollBar()
        top = widget.mapTo(self.viewport(), QPoint()).y() + bar.value()
        bar.setValue(min(top, max(bar.value(), top + widget.height() + 12 - self.viewport().height())))

    def _scroll_to_focus(self) -> None:
        self._settle()
        if focused := self.focusWidget():
            self.ensureWidgetVisible(focused, 0, 40)

    def focusNextPrevChild(self, forward: bool) -> bool:
        focused, canvas = self.focusWidget(), getattr(main_window(self), "view", None)
        if canvas and self.isVisible() and focused and not focused.isVisible():
            # The field has gone, as after an undo. In the next one, typing would overwrite something else.
            if self.isActiveWindow():
                canvas.activateWindow()
            canvas.setFocus()
            return True
        # Rows are made as they are needed, so the order of making is not the order on screen.
        stops = _tab_stops(self.column)
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(forward)


def main_window(widget: QWidget) -> QWidget:
    """Also for a widget in a floating dock, which is a window of its own."""
    window = widget.window()
    main = window.parentWidget() if isinstance(window, QDockWidget) else None
    return main.window() if main else window


def _tab_stops(layout: QLayout) -> list[QWidget]:
    stops = []
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        widget = item.widget()
        if widget is not None and widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            stops.append(widget)
        elif inner := (widget.layout() if widget is not None and widget.isVisible() else item.layout()):
            stops += _tab_stops(inner)
    return stops


class LivePanel(QWidget):
    """Shows something that changes all the time, at a pace that people can read."""

    def __init__(self, milliseconds: int = 100) -> None:
        super().__init__()
        self._stale = True
        self._rest = QTimer(self, singleShot=True, interval=milliseconds)
        self._rest.timeout.connect(self._catch_up)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = True
        if not self._rest.isActive():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._stale and self.isVisible() and not self.visibleRegion().isEmpty():
            self._stale = False
            self._rest.start()
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._rest.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        # A dock behind another's tab counts as visible, and gets no show event when it comes forward.
        if self._stale and not self._rest.isActive():
            self._rest.start()
