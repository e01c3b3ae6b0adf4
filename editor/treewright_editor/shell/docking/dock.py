"""One dock. Its title bar gives way when it has a tab to show its name."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QWidget

from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import quiet_button
from treewright_editor.widgets.layouts import USUAL, hbox, vbox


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
            # At once, or the window would be laid out with the dock's old least height.
            if (dock := self.parentWidget()) and (layout := dock.layout()):
                layout.activate()

    def sizeHint(self) -> QSize:
        return QSize(0, 0) if self._tabbed else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class _OnDemand(QWidget):
    """Builds a panel when it is first seen, so that hidden ones cost nothing at start."""

    def __init__(self, factory: Callable[[], QWidget]) -> None:
        super().__init__()
        self._factory: Callable[[], QWidget] | None = factory
        self._layout = vbox()
        self.setLayout(self._layout)

    def build(self) -> None:
        factory, self._factory = self._factory, None
        if factory is not None:
            panel = factory()
            self._layout.addWidget(panel)
            self.setFocusProxy(panel)
            panel.show()

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(200, 120))


class Dock(QDockWidget):
    closing = Signal()

    def __init__(
        self,
        name: str,
        title: str,
        window: QWidget,
        panel: QWidget | Callable[[], QWidget],
        area: str,
        is_usual: bool,
    ) -> None:
        super().__init__(title, window)
        # Where it is while editing, and whether it is on show then.
        self.area, self.is_usual = area, is_usual
        self.least_height = 0
        self.setWidget(panel if isinstance(panel, QWidget) else _OnDemand(panel))
        self.setObjectName(name)
        self.title = _Title(self)
        self.setTitleBarWidget(self.title)

    def build(self) -> None:
        if isinstance(holder := self.widget(), _OnDemand):
            holder.build()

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
