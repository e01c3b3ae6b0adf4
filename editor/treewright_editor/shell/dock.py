"""One dock. Its title bar gives way when it has a tab to show its name."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QWidget

from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import quiet_button
from treewright_editor.widgets.layouts import USUAL, hbox


class _Title(QWidget):
    def __init__(self, dock: QDockWidget) -> None:
        super().__init__(dock)
        self.setObjectName("dockTitle")
        self._tabbed = False
        name = QLabel(dock.windowTitle(), textFormat=Qt.TextFormat.PlainText)
        close = quiet_button("close", tr("Close"))
        self.setLayout(hbox(name, close, margin=(9, 3, 4, 3), gap=USUAL, grow=name))
        close.clicked.connect(dock.close)
        dock.windowTitleChanged.connect(name.setText)

    def set_tabbed(self, tabbed: bool) -> None:
        if tabbed != self._tabbed:
            self._tabbed = tabbed
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, 0) if self._tabbed else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class Dock(QDockWidget):
    closing = Signal()

    def __init__(self, name: str, title: str, window: QWidget) -> None:
        super().__init__(title, window)
        self.setObjectName(name)
        self.title = _Title(self)
        self.setTitleBarWidget(self.title)

    @property
    def is_in_front(self) -> bool:
        # Qt keeps the docks that are behind a tab out of sight, at negative coordinates.
        return not self.isHidden() and (self.isFloating() or self.geometry().right() >= 0)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        super().closeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isFloating():
            with QPainter(self) as painter:
                painter.setPen(theme.colour("edge"))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
