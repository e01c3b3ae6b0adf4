"""Where the features' panels go, at first and as the user left them."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QVBoxLayout, QWidget

_Side = Qt.DockWidgetArea
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
# Each area's side, and the area that it splits off from, in an order in which they can be built.
_AREAS: dict[str, tuple[Qt.DockWidgetArea, str, Qt.Orientation]] = {
    "left": (_Side.LeftDockWidgetArea, "", _DOWN),
    "left_lower": (_Side.LeftDockWidgetArea, "left", _DOWN),
    "beside": (_Side.RightDockWidgetArea, "", _ACROSS),
    "right": (_Side.RightDockWidgetArea, "beside", _ACROSS),
    "right_lower": (_Side.RightDockWidgetArea, "right", _DOWN),
    "bottom": (_Side.BottomDockWidgetArea, "", _ACROSS),
}
# Shares of the window's width and height.
_WIDTHS = {"left": 0.135, "beside": 0.25, "right": 0.2}
_HEIGHTS = {"left": 0.56, "left_lower": 0.34, "right": 0.6, "right_lower": 0.3, "bottom": 0.18}


class _OnDemand(QWidget):
    """Builds a panel when it is first seen, so that hidden ones cost nothing at start."""

    def __init__(self, factory: Callable[[], QWidget]) -> None:
        super().__init__()
        self._factory: Callable[[], QWidget] | None = factory
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def build(self) -> None:
        factory, self._factory = self._factory, None
        if factory is not None:
            panel = factory()
            self._layout.addWidget(panel)
            self.setFocusProxy(panel)
            panel.show()

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(200, 120))


class Docks:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._docks: dict[str, QDockWidget] = {}
        self._defaults: dict[str, tuple[str, bool]] = {}
        # The arrangement to come back to, while the welcome page has the window to itself.
        self._put_away: QByteArray | None = None
        self._arranged = False
        window.setDockNestingEnabled(True)
        window.setTabPosition(_Side.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomLeftCorner, _Side.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _Side.RightDockWidgetArea)

    def __getitem__(self, name: str) -> QDockWidget:
        return self._docks[name]

    def add(
        self, name: str, title: str, panel: QWidget | Callable[[], QWidget], area: str, visible: bool
    ) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        dock.setObjectName(name)
        if isinstance(panel, QWidget):
            dock.setWidget(panel)
        else:
            holder = _OnDemand(panel)
            dock.setWidget(holder)
            dock.visibilityChanged.connect(lambda seen: holder.build() if seen else None)
        self._docks[name], self._defaults[name] = dock, (area, visible)
        self._window.addDockWidget(_AREAS[area][0], dock)
        dock.hide()
        if self._arranged:
            self.arrange()
        return dock

    def show(self, name: str) -> None:
        self.bring_back()
        dock = self._docks[name]
        if isinstance(panel := dock.widget(), _OnDemand):
            panel.build()
        dock.show()
        dock.raise_()

    def toggle(self, name: str) -> None:
        """A dock that is behind another's tab comes to the front first."""
        dock = self._docks[name]
        if dock.isHidden() or dock.visibleRegion().isEmpty():
            self.show(name)
        else:
            dock.hide()

    def arrange(self) -> None:
        """The default arrangement."""
        window, self._put_away, self._arranged = self._window, None, True
        by_area = {
            area: [self._docks[name] for name, (its_area, _) in self._defaults.items() if its_area == area]
            for area in _AREAS
        }
        for dock in self._docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        firsts = {area: docks[0] for area, docks in by_area.items() if docks}
        for area, first in firsts.items():
            side, neighbour, orientation = _AREAS[area]
            if neighbour in firsts:
                window.splitDockWidget(firsts[neighbour], first, orientation)
            else:
                window.addDockWidget(side, first)
        for area, first in firsts.items():
            for dock in by_area[area][1:]:
                window.tabifyDockWidget(first, dock)
        fronts: dict[str, QDockWidget] = {}
        for name, (area, visible) in self._defaults.items():
            self._docks[name].setVisible(visible)
            if visible:
                fronts.setdefault(area, self._docks[name]).raise_()
        for shares, whole, orientation in (
            (_WIDTHS, window.width(), _ACROSS),
            (_HEIGHTS, window.height(), _DOWN),
        ):
            sized = [area for area in shares if area in fronts]
            window.resizeDocks(
                [fronts[area] for area in sized], [round(shares[area] * whole) for area in sized], orientation
            )

    def state(self) -> QByteArray | None:
        """None if the docks have never been on show."""
        if self._put_away is not None:
            return self._put_away
        return self._window.saveState() if self._arranged else None

    def remember(self, state: QByteArray) -> None:
        """Takes the arrangement of an earlier run, to be used when the docks are first needed."""
        self._put_away = state

    def put_away(self) -> None:
        if self._arranged and self._put_away is None:
            self._put_away = self._window.saveState()
            for dock in self._docks.values():
                dock.hide()

    def bring_back(self) -> None:
        state = self._put_away
        if not self._arranged:
            # Also under a remembered state, which knows nothing of docks that are new since.
            self.arrange()
        if state is not None:
            self._put_away = None
            self._window.restoreState(state)
