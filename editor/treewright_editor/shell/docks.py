"""Where the features' panels go, at first and as the user left them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtWidgets import QMainWindow, QTabBar, QTabWidget, QVBoxLayout, QWidget

from treewright_editor.shell.dock import Dock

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
# Each column's share of the window's width, and its least and greatest width.
_WIDTHS = {"left": (0.11, 190, 260), "beside": (0.235, 360, 720), "right": (0.175, 310, 420)}
# In a narrower window four columns would leave no canvas, so these areas join others.
_ROOM_FOR_FOUR_COLUMNS = 1500
_WHEN_NARROW = {"right": "beside", "right_lower": "bottom"}
# Shares of the window's height.
_HEIGHTS = {"left": 0.56, "left_lower": 0.34, "right": 0.6, "right_lower": 0.3, "bottom": 0.21}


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
        self._docks: dict[str, Dock] = {}
        self._defaults: dict[str, tuple[str, bool]] = {}
        # The arrangement to come back to, while the welcome page has the window to itself.
        self._put_away: QByteArray | None = None
        # The widths of the docks that the user has closed.
        self._closed_at: dict[Dock, int] = {}
        self._are_wanted = False
        self._arranged = False
        self._arranging = False
        self._retitle = QTimer(window, singleShot=True, interval=0)
        self._retitle.timeout.connect(self._show_each_name_once)
        # Grouped dragging lets a dock be dragged by its tab.
        option = QMainWindow.DockOption
        window.setDockOptions(option.AllowNestedDocks | option.AllowTabbedDocks | option.GroupedDragging)
        window.setTabPosition(_Side.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomLeftCorner, _Side.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, _Side.RightDockWidgetArea)

    def __getitem__(self, name: str) -> Dock:
        return self._docks[name]

    def add(
        self, name: str, title: str, panel: QWidget | Callable[[], QWidget], area: str, visible: bool
    ) -> Dock:
        dock = Dock(name, title, self._window)
        for moved in (dock.visibilityChanged, dock.topLevelChanged, dock.dockLocationChanged):
            moved.connect(lambda _where: self._retitle.start())
        dock.closing.connect(partial(self._hide, name))
        if isinstance(panel, QWidget):
            dock.setWidget(panel)
        else:
            holder = _OnDemand(panel)
            dock.setWidget(holder)
            dock.visibilityChanged.connect(
                lambda seen: holder.build() if seen and not self._arranging else None
            )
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
        widths: dict[Dock, int] = {}
        if dock.isHidden():
            width = self._closed_at.pop(dock, None) or self._first_widths().get(self._defaults[name][0])
            # If it joins a column, the width of those who are there already has the last word.
            widths = ({dock: width} if width and not dock.isFloating() else {}) | self._widths()
        dock.show()
        dock.raise_()
        self._keep(widths)

    def _hide(self, name: str) -> None:
        dock, widths = self._docks[name], self._widths()
        if dock in widths:
            self._closed_at[dock] = widths[dock]
        dock.hide()
        self._keep(widths)

    def _widths(self) -> dict[Dock, int]:
        sides, area_of = (_Side.LeftDockWidgetArea, _Side.RightDockWidgetArea), self._window.dockWidgetArea
        docks = [dock for dock in self._docks.values() if dock.is_in_front and not dock.isFloating()]
        return {dock: dock.width() for dock in docks if area_of(dock) in sides}

    def _keep(self, widths: dict[Dock, int]) -> None:
        """A column that comes or goes trades its room with the canvas. Qt would give it to the next dock."""
        kept = {dock: width for dock, width in widths.items() if not dock.isHidden()}
        if kept:
            self._window.resizeDocks(list(kept), list(kept.values()), _ACROSS)

    def toggle(self, name: str) -> None:
        """A dock that is behind another's tab comes to the front first."""
        dock = self._docks[name]
        if self._put_away is not None or not dock.is_in_front:
            self.show(name)
        else:
            self._hide(name)

    def arrange(self, state: QByteArray | None = None) -> None:
        """The default arrangement, or a remembered one in which new docks have their default places."""
        self._put_away, self._arranged, self._closed_at = None, True, {}
        with self._rearranging():
            self._size(self._place())
            if state is not None:
                self._window.restoreState(state)

    @contextmanager
    def _rearranging(self) -> Iterator[None]:
        """Every dock is on show for a moment on its way behind a tab. Only those in front are built."""
        self._arranging = True
        try:
            yield
        finally:
            self._arranging = False
        self._show_each_name_once()
        if layout := self._window.layout():
            layout.activate()
        for dock in self._docks.values():
            if isinstance(panel := dock.widget(), _OnDemand) and dock.is_in_front:
                panel.build()

    def _place(self) -> dict[str, Dock]:
        """Returns the dock that is in front in each area."""
        window = self._window
        shared = _WHEN_NARROW if window.width() < _ROOM_FOR_FOUR_COLUMNS else {}
        # The blackboard's group never goes before the panels whose area it joins.
        defaults = dict(sorted(self._defaults.items(), key=lambda entry: entry[1][0] == "right_lower"))
        areas = {name: shared.get(area, area) for name, (area, _) in defaults.items()}
        for dock in self._docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        by_area = {area: [self._docks[name] for name in areas if areas[name] == area] for area in _AREAS}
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
        fronts: dict[str, Dock] = {}
        for name, (_, visible) in defaults.items():
            self._docks[name].setVisible(visible)
            if visible:
                fronts.setdefault(areas[name], self._docks[name]).raise_()
        return fronts

    def _first_widths(self) -> dict[str, int]:
        return {
            area: min(max(round(share * self._window.width()), least), most)
            for area, (share, least, most) in _WIDTHS.items()
        }

    def _size(self, fronts: dict[str, Dock]) -> None:
        window, widths = self._window, self._first_widths()
        heights = {area: round(share * window.height()) for area, share in _HEIGHTS.items()}
        for sizes, orientation in ((widths, _ACROSS), (heights, _DOWN)):
            sized = [area for area in sizes if area in fronts]
            window.resizeDocks([fronts[area] for area in sized], [sizes[area] for area in sized], orientation)

    def _show_each_name_once(self) -> None:
        for dock in self._docks.values():
            tabbed = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            dock.title.set_tabbed(tabbed and not dock.isFloating())
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.setElideMode(Qt.TextElideMode.ElideNone)

    def state(self) -> QByteArray | None:
        """None if the docks have never been on show."""
        if self._put_away is not None:
            return self._put_away
        return self._window.saveState() if self._arranged else None

    def remember(self, state: QByteArray) -> None:
        """Takes the arrangement of an earlier run, to be used when the docks are first needed."""
        self._put_away = state

    def set_wanted(self, wanted: bool) -> None:
        """By the page in the window's centre. Docks that the user put away stay so from tree to tree."""
        if not wanted:
            self.put_away()
        elif not self._are_wanted:
            self.bring_back()
        self._are_wanted = wanted

    def put_away(self) -> None:
        if self._arranged and self._put_away is None:
            self._put_away = self._window.saveState()
            for dock in self._docks.values():
                dock.hide()

    def bring_back(self) -> None:
        state, self._put_away = self._put_away, None
        if not self._arranged:
            self.arrange(state)
        elif state is not None:
            with self._rearranging():
                self._window.restoreState(state)
