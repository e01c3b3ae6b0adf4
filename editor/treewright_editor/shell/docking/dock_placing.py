"""Puts docks where an arrangement says, at its sizes."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMainWindow, QTabBar, QToolBar

from treewright_editor.shell.docking.arrangement import ACROSS, AREAS, DOWN, Arrangement
from treewright_editor.shell.docking.dock import Dock


def column_height(window: QMainWindow) -> int:
    """What the bars at the window's top and bottom leave."""
    bars = (window.menuBar(), window.statusBar(), *window.findChildren(QToolBar, "toolbar"))
    return window.height() - sum(bar.height() for bar in bars if bar.isVisibleTo(window))


def height_with_tabs(window: QMainWindow, dock: Dock) -> int:
    """The height that `resizeDocks` takes."""
    bars = window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    above = dock.pos() - QPoint(0, 1)
    own = (bar for bar in bars if bar.isVisibleTo(window) and bar.geometry().contains(above))
    return dock.height() + sum(bar.height() for bar in own)


def area_of(dock: Dock, arrangement: Arrangement) -> str:
    return arrangement.areas.get(dock.objectName(), dock.area)


def place(
    window: QMainWindow, docks: Mapping[str, Dock], arrangement: Arrangement, shown: Collection[str]
) -> None:
    ordered = [docks[name] for name in dict.fromkeys([*arrangement.areas, *docks]) if name in docks]
    by_area = {area: [dock for dock in ordered if area_of(dock, arrangement) == area] for area in AREAS}
    for dock in ordered:
        dock.setFloating(False)
        window.removeDockWidget(dock)
    firsts = {area: stack[0] for area, stack in by_area.items() if stack}
    for area, first in firsts.items():
        side, neighbour, orientation = AREAS[area]
        if neighbour in firsts:
            window.splitDockWidget(firsts[neighbour], first, orientation)
        else:
            window.addDockWidget(side, first)
    for area, first in firsts.items():
        for dock in by_area[area][1:]:
            window.tabifyDockWidget(first, dock)
    for name, dock in docks.items():
        dock.setVisible(name in shown)
    for stack in by_area.values():
        if front := next((dock for dock in stack if not dock.isHidden()), None):
            front.raise_()


def size(window: QMainWindow, fronts: Collection[Dock], arrangement: Arrangement) -> None:
    """`fronts` has the dock that is in front in each area."""
    by_area = {area_of(dock, arrangement): dock for dock in fronts}
    wanted = arrangement.widths_in(window.size())
    widths = {dock: wanted[area] for area, dock in by_area.items() if area in wanted}
    heights: dict[Dock, int] = {}
    for area, height in arrangement.heights_in(window.size()).items():
        if dock := by_area.get(area):
            heights[dock] = max(height, dock.least_height)
            # Qt shares a column out in proportion, so the dock above needs its height too.
            if above := by_area.get(AREAS[area][1]):
                heights[above] = column_height(window) - heights[dock]
    for sizes, orientation in ((widths, ACROSS), (heights, DOWN)):
        window.resizeDocks(list(sizes), list(sizes.values()), orientation)
