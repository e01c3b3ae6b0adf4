"""The window's panels: which are on show, and where, for what the user is doing."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QObject, QRect, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from treewright_editor.shell.docking import dock_placing
from treewright_editor.shell.docking.arrangement import ACROSS, AREAS, DOWN, EDITING, Arrangement
from treewright_editor.shell.docking.dock import Dock
from treewright_editor.shell.docking.dock_choices import Choices, read_choices, write_choices
from treewright_editor.shell.docking.dock_tabs import show_each_name_once

_Side = Qt.DockWidgetArea


def _is_dragging_a_line(window: QMainWindow, event: QEvent) -> bool:
    """Qt has no signal for a drag of the line between two docks."""
    on_a_line = window.cursor().shape() in (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)
    return on_a_line and isinstance(event, QMouseEvent) and bool(event.buttons())


class Docks(QObject):
    # The window has another size, for which another arrangement may be better.
    resized = Signal()
    # A panel has begun or ceased to fill the window.
    filling_changed = Signal()

    def __init__(self, window: QMainWindow, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        self._docks: dict[str, Dock] = {}
        self.arrangement = EDITING
        self._choices_by_name: dict[str, Choices] = {}
        # Whether the user has moved or resized a panel of this arrangement.
        self._is_own = False
        # The panels that have nothing to show, and those of them that were asked for all the same.
        self._empty: set[str] = set()
        self._asked_for: set[str] = set()
        # Those that were in front when they stepped aside.
        self._stepped_aside: list[Dock] = []
        # What to come back to, while the window's centre or one panel has the window to itself.
        self._put_away: QByteArray | None = None
        self.filling = ""
        # The widths of the docks that have been hidden.
        self._closed_at: dict[Dock, int] = {}
        # The heights of those that have stepped aside. Qt forgets how they shared a column.
        self._heights_aside: dict[Dock, int] = {}
        self._are_wanted = False
        self._is_placed = False
        self._arranging = False
        self._retitle = QTimer(self, singleShot=True, interval=0)
        self._retitle.timeout.connect(lambda: show_each_name_once(window, self._docks.values()))
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._fit_window)
        window.installEventFilter(self)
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
        dock = self._docks[name] = Dock(name, title, self._window, panel, area, visible)
        self._window.addDockWidget(AREAS[area][0], dock)
        dock.hide()
        dock.visibilityChanged.connect(partial(self._on_seen, dock))
        for moved in (dock.topLevelChanged, dock.dockLocationChanged):
            moved.connect(lambda _where: self._note_users_change())
        dock.closing.connect(partial(self._close, name))
        if self._is_placed:
            self._arrange()
        return dock

    def _on_seen(self, dock: Dock, seen: bool) -> None:
        self._retitle.start()
        if seen and not self._arranging:
            dock.build()

    # Which panels are on show.

    @property
    def _choices(self) -> Choices:
        name = self.arrangement.name
        if name not in self._choices_by_name:
            self._choices_by_name[name] = read_choices(self._settings, name)
        return self._choices_by_name[name]

    def _is_usual(self, name: str) -> bool:
        return self._docks[name].is_usual or name in self.arrangement.opens

    def _belongs_on_show(self, name: str) -> bool:
        has_cause = name not in self._empty or name in self._asked_for
        return has_cause and self._choices.shown.get(name, self._is_usual(name))

    def show(self, name: str, least_height: int = 0) -> None:
        if name == self.filling:
            return
        self.bring_back()
        dock = self._docks[name]
        dock.build()
        dock.least_height = max(dock.least_height, least_height)
        if self._is_usual(name):
            self._choices.shown.pop(name, None)
        else:
            self._choices.shown[name] = True
        self._asked_for.add(name)
        was_hidden = dock.isHidden()
        self._set_visible(dock, True)
        dock.raise_()
        if was_hidden:
            self._size()
        if dock.height() < dock.least_height:
            self._window.resizeDocks([dock], [dock.least_height], DOWN)

    def _close(self, name: str) -> None:
        if name == self.filling:
            # Qt is about to hide it.
            QTimer.singleShot(0, self, self.bring_back)
            return
        # An empty panel only steps aside, and is back when it has something.
        if name not in self._empty or not self._is_usual(name):
            self._choices.shown[name] = False
        self._asked_for.discard(name)
        self._set_visible(self._docks[name], False)

    def toggle(self, name: str) -> None:
        """A dock that is behind another's tab comes to the front first."""
        if self.are_put_away or not self._docks[name].is_in_front:
            self.show(name)
        else:
            self._close(name)

    def set_empty(self, names: Collection[str], are_empty: bool) -> None:
        """Empty panels step aside. They come back, behind any other tab, unless the user has closed them."""
        changed = [name for name in names if name in self._docks and are_empty != (name in self._empty)]
        self._empty ^= set(changed)
        self._asked_for -= set(changed)
        if not (changed and self._is_placed) or self.are_put_away:
            return
        fronts = self._fronts()
        with self._rearranging():
            self._show_if_they_belong(changed)
            for dock in (*reversed(self._stepped_aside), *fronts):
                if not dock.isHidden():
                    dock.raise_()
        gone = [dock for dock in fronts if dock.isHidden()]
        self._stepped_aside = gone + [dock for dock in self._stepped_aside if dock.isHidden()]
        self._size()

    def _show_if_they_belong(self, names: Collection[str]) -> None:
        docked = [dock for dock in self._fronts() if not dock.isFloating()]
        heights = {dock: dock_placing.height_with_tabs(self._window, dock) for dock in docked}
        for name in names:
            self._set_visible(self._docks[name], self._belongs_on_show(name))
        back = {dock: height for dock, height in self._heights_aside.items() if not dock.isHidden()}
        if back:
            self._window.resizeDocks(list(back), list(back.values()), DOWN)
        self._heights_aside = {
            dock: height for dock, height in (self._heights_aside | heights).items() if dock.isHidden()
        }

    def _fronts(self) -> list[Dock]:
        return [dock for dock in self._docks.values() if dock.is_in_front]

    def _set_visible(self, dock: Dock, visible: bool) -> None:
        """A column that comes or goes trades its room with the canvas. Qt would give it to the next dock."""
        if visible != dock.isHidden():
            return
        window, sides = self._window, (_Side.LeftDockWidgetArea, _Side.RightDockWidgetArea)
        docked = [each for each in self._fronts() if not each.isFloating()]
        widths = {each: each.width() for each in docked if window.dockWidgetArea(each) in sides}
        is_alone = not any(each in docked for each in window.tabifiedDockWidgets(dock))
        dock.setVisible(visible)
        if not visible and dock in widths:
            self._closed_at[dock] = widths.pop(dock)
        elif visible and is_alone and not dock.isFloating():
            area, size = dock_placing.area_of(dock, self.arrangement), window.size()
            width = self._closed_at.pop(dock, None) or self.arrangement.widths_in(size).get(area)
            # If it joins a column, the width of those who are there already has the last word.
            widths = ({dock: width} if width and window.dockWidgetArea(dock) in sides else {}) | widths
        if widths:
            window.resizeDocks(list(widths), list(widths.values()), ACROSS)
        self._settle()

    # Where they are.

    def use(self, arrangement: Arrangement) -> None:
        """The panels with the focus or beside the inspector stay in front, and lists of results stay open."""
        if arrangement == self.arrangement:
            return
        was, focus = self.arrangement, self._window.focusWidget()
        is_another = arrangement.name != was.name
        if not is_another and (self._is_own or arrangement.areas == was.areas):
            self.arrangement = arrangement
            self._size()
            return
        fronts = [dock for dock in self._fronts() if dock.area == "right"]
        fronts += [dock for dock in self._fronts() if focus and dock.isAncestorOf(focus)]
        if is_another:
            self._leave()
            if self.filling:
                self.bring_back()
        occasional = {
            name: self._choices.shown.get(name, False) for name in self._docks if not self._is_usual(name)
        }
        self.arrangement = arrangement
        self._choices.shown |= {name: shown for name, shown in occasional.items() if not self._is_usual(name)}
        if self.are_put_away or not self._is_placed:
            self._is_placed = False
            return
        self._arrange()
        for dock in fronts:
            if not dock.isHidden():
                dock.raise_()
        self._settle()
        if focus and focus.isVisible():
            focus.setFocus()

    def detach(self, name: str, place: QRect) -> None:
        dock = self._docks[name]
        self._set_visible(dock, False)
        dock.setFloating(True)
        dock.show()
        dock.setGeometry(place)

    def _leave(self) -> None:
        if self._is_placed and self._is_own:
            self._choices.state = self._put_away or self._state()

    def _state(self) -> QByteArray:
        """With the panels that have stepped aside back for a moment, so that their heights are in it."""
        aside = [name for name in self._empty if self._docks[name] in self._heights_aside]
        self.set_empty(aside, False)
        state = self._window.saveState()
        self.set_empty(aside, True)
        return state

    def _note_users_change(self) -> None:
        """From now on this arrangement is kept as it is."""
        self._retitle.start()
        if self._is_placed and not (self._arranging or self.are_put_away):
            self._is_own = True

    def reset(self) -> None:
        """Forgets what the user has made of the arrangement on show."""
        self.bring_back()
        self._choices_by_name[self.arrangement.name] = Choices()
        self._asked_for.clear()
        self._arrange()

    def save(self) -> None:
        self._leave()
        for name, choices in list(self._choices_by_name.items()):
            # The lists below the canvas would be empty at the next start.
            below = [key for key, dock in self._docks.items() if self._is_below(dock, choices)]
            choices.shown = {key: on for key, on in choices.shown.items() if not (on and key in below)}
            write_choices(self._settings, name, choices)

    def _is_below(self, dock: Dock, choices: Choices) -> bool:
        """Whether it is a list that the user has given no other place."""
        if choices.state is None or dock.area != "bottom":
            return dock.area == "bottom"
        is_there = self._window.dockWidgetArea(dock) == _Side.BottomDockWidgetArea and not dock.isFloating()
        return is_there and choices is self._choices

    def _arrange(self) -> None:
        """In an arrangement of the user's own, docks that it does not know have their usual places."""
        choices = self._choices
        self._is_placed, self._is_own = True, choices.state is not None
        self._closed_at, self._heights_aside = {}, {}
        with self._rearranging():
            shown = list(filter(self._belongs_on_show, self._docks))
            dock_placing.place(self._window, self._docks, self.arrangement, shown)
            self._settle()
            dock_placing.size(self._window, self._fronts(), self.arrangement)
            if choices.state is not None:
                self._restore(choices.state)

    def _restore(self, state: QByteArray) -> None:
        choices = self._choices
        self._window.restoreState(state)
        if choices.is_state_alone:
            choices.is_state_alone = False
            for name, dock in self._docks.items():
                if dock.isHidden() if dock.is_usual else dock.isFloating() and not dock.isHidden():
                    choices.shown.setdefault(name, not dock.isHidden())
        self._settle()
        self._show_if_they_belong(self._docks)

    @contextmanager
    def _rearranging(self) -> Iterator[None]:
        """Every dock is on show for a moment on its way behind a tab. Only those in front are built."""
        self._arranging = True
        try:
            yield
            self._settle()
        finally:
            self._arranging = False
        for dock in self._fronts():
            dock.build()

    def _settle(self) -> None:
        show_each_name_once(self._window, self._docks.values())
        if layout := self._window.layout():
            layout.activate()

    def _fit_window(self) -> None:
        self.resized.emit()
        self._size()

    def _size(self) -> None:
        if self._is_placed and not (self.are_put_away or self._is_own):
            dock_placing.size(self._window, self._fronts(), self.arrangement)
            self._settle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refit.start()
        elif event.type() == QEvent.Type.MouseMove and _is_dragging_a_line(self._window, event):
            self._note_users_change()
        return False

    # Giving the window to its centre, or to one panel.

    @property
    def are_put_away(self) -> bool:
        return self._put_away is not None

    def set_wanted(self, wanted: bool) -> None:
        """By the page in the window's centre. Docks that the user put away stay so from tree to tree."""
        if self.filling:
            self.bring_back()
        if not wanted:
            self.put_away()
        elif not self._are_wanted:
            self.bring_back()
        self._are_wanted = wanted

    def put_away(self) -> None:
        if self._is_placed and not self.are_put_away:
            self._put_away = self._window.saveState()
            for dock in self._docks.values():
                dock.hide()

    def fill_window(self, name: str) -> None:
        self.show(name)
        self.put_away()
        self.filling = name
        self._docks[name].show()
        self._show_centre(False)

    def _show_centre(self, shown: bool) -> None:
        if centre := self._window.centralWidget():
            # Disabled, so that no key edits a tree that cannot be seen.
            centre.setEnabled(shown)
            centre.setVisible(shown)
        self._settle()
        self.filling_changed.emit()

    def bring_back(self) -> None:
        state, self._put_away = self._put_away, None
        if self.filling:
            self.filling = ""
            self._show_centre(True)
        if not self._is_placed:
            self._arrange()
        elif state is not None:
            with self._rearranging():
                self._restore(state)
            self._size()
