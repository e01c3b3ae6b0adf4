"""The tab bars that Qt gives to stacked docks."""

from __future__ import annotations

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QMainWindow, QTabBar
from shiboken6 import getCppPointer

from treewright_editor.i18n import tr
from treewright_editor.shell.docking.dock import Dock
from treewright_editor.widgets.buttons import quiet_button


class _Closer(QObject):
    """A button at the bar's end, where the tabs leave room for it, that closes the dock in front."""

    def __init__(self, bar: QTabBar, docks: Collection[Dock]) -> None:
        super().__init__(bar)
        self._bar, self._docks = bar, docks
        self._button = quiet_button("close", tr("Close"))
        self._button.setObjectName("closeDock")
        self._button.setParent(bar)
        self._button.clicked.connect(self._close)
        bar.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt has no signal for a change of tabs, but paints after each.
        if event.type() == QEvent.Type.Paint:
            bar, button = self._bar, self._button
            button.resize(button.sizeHint())
            button.move(bar.width() - button.width() - 4, (bar.height() - button.height()) // 2)
            button.setVisible(bar.sizeHint().width() <= button.x())
        return False

    def _close(self) -> None:
        # Qt marks each tab with its dock's address.
        address = self._bar.tabData(self._bar.currentIndex())
        for dock in self._docks:
            if getCppPointer(dock)[0] == address:
                dock.close()


def show_each_name_once(window: QMainWindow, docks: Collection[Dock]) -> None:
    """In a tab, or else in the dock's title bar."""
    for dock in docks:
        tabbed = any(not other.isHidden() for other in window.tabifiedDockWidgets(dock))
        dock.title.set_tabbed(tabbed and not dock.isFloating())
    for bar in window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
        bar.setElideMode(Qt.TextElideMode.ElideNone)
        if bar.findChild(_Closer) is None:
            _Closer(bar, docks)
