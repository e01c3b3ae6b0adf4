"""What a roster's tab shows: its grid, and what is wrong with the table as a whole."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from treewright.problems import Problem
from treewright.project import RosterSpec
from treewright.rosters import Roster, cell_of, is_workbook, load_roster
from treewright.table import Table
from treewright.worlds.declared import Declared
from treewright_editor.document import Refused, Workspace
from treewright_editor.document.storage.table_files import TableFile, ViewedFile
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.rosters.columns import add_parameter_menu, world_columns
from treewright_editor.rosters.source import RosterSource
from treewright_editor.widgets.banner import Banner
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.grid import Grid
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import vbox

# Of the triangle in a row's heading. A click beside it only selects the row.
_TRIANGLE_WIDTH = 20


class RosterTab(QWidget):
    """A file has one tab, though a workbook may hold several rosters."""

    # With the roster's name, and the row.
    play_requested = Signal(str, object)
    setup_requested = Signal(str)

    def __init__(
        self, workspace: Workspace, file: TableFile | ViewedFile, declared: Callable[[], Declared]
    ) -> None:
        super().__init__()
        self._workspace = workspace
        self.file = file
        self.names = QComboBox()
        self.names.setToolTip(tr("The rosters in this file"))
        self.names.addItems(workspace.rosters_in(file.key))
        store: Callable[[Table, str], None] | None = self._store if isinstance(file, TableFile) else None
        self.source = RosterSource(
            workspace,
            load_roster(workspace.library, self.name),
            store,
            lambda: world_columns(declared(), workspace.project),
        )
        self.grid = grid = Grid(self.source)
        self.banner = Banner()
        self.play = tool_button("play", tr("Play the row in the preview"), self._play_current, tr("Play row"))
        setup = tool_button("settings", tr("Choose the sheet and the columns…"), self._set_up)
        grid.bar.insertWidget(0, self.names)
        if is_workbook(file.key):
            note = plain_label(tr("Read-only"), role="caption")
            note.setToolTip(tr("Edit the workbook in its own program. It is reloaded here when you save."))
            grid.bar.addWidget(note)
        grid.bar.addWidget(self.play)
        grid.bar.addWidget(setup)
        grid.bar.setContentsMargins(6, 4, 6, 0)
        self.setLayout(vbox(self.banner, grid, grow=grid))
        self.setFocusProxy(grid)
        self._is_stale = False
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._refresh_if_seen)
        self.names.activated.connect(self.refresh)
        self.banner.acted.connect(self._set_up)
        self.banner.dismissed.connect(self.banner.hide)
        grid.current_changed.connect(self._enable_play)
        grid.menu_opening.connect(self._add_to_menu)
        grid.view.horizontalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.view.horizontalHeader().customContextMenuRequested.connect(self._open_heading_menu)
        self._headings = grid.view.verticalHeader().viewport()
        self._headings.installEventFilter(self)
        file.changed.connect(self._on_edit)
        workspace.contents_changed.connect(self._invalidate)
        workspace.files_changed.connect(self._invalidate)
        workspace.closed.connect(self._on_closed)
        self._show_state(self.source.roster)
        grid.view.select(0, 0)

    @property
    def name(self) -> str:
        return self.names.currentText()

    def refresh(self) -> None:
        self._is_stale = False
        names, name = self._workspace.rosters_in(self.file.key), self.name
        if not names:
            self.banner.say(tr("This file is no longer one of the project's rosters."), "warning")
            self.source.read_only = True
            return
        self.names.clear()
        self.names.addItems(names)
        self.names.setCurrentText(name)
        roster = load_roster(self._workspace.library, self.name)
        self.source.show(roster)
        self.grid.refresh()
        self._show_state(roster)

    def choose(self, name: str) -> None:
        self.refresh()
        self.names.setCurrentText(name)
        self.refresh()

    def go_to(self, place: str) -> None:
        """To a cell as a problem names it: C7, or Monsters!C7."""
        sheet, library = place.rpartition("!")[0], self._workspace.library
        names = self._workspace.rosters_in(self.file.key) if sheet else []
        if name := next((n for n in names if load_roster(library, n).table.sheet == sheet), ""):
            self.names.setCurrentText(name)
        self.refresh()
        if cell := cell_of(Problem("", field=place)):
            self.grid.go_to(*self.source.place_of(*cell))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_if_seen()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            point, is_plain = event.position().toPoint(), not event.modifiers()
            is_hit = event.button() == Qt.MouseButton.LeftButton and point.x() < _TRIANGLE_WIDTH
            if is_plain and is_hit and len(self.grid.selected_rows()) == 1:
                self._play_current()
        return False

    def _store(self, table: Table, label: str) -> None:
        assert isinstance(self.file, TableFile)
        with self._workspace.history.step(self.file, label):
            self._workspace.history.apply(self.file, self.file.holding(table))

    def _on_edit(self, _change: object) -> None:
        self._refresh_if_seen()

    def _on_closed(self, file: object) -> None:
        if file is self.file:
            self.file.changed.disconnect(self._on_edit)
            self._workspace.contents_changed.disconnect(self._invalidate)
            self._workspace.files_changed.disconnect(self._invalidate)
            self._is_stale = False

    def _invalidate(self) -> None:
        self._is_stale = True
        self._later.start()

    def _refresh_if_seen(self) -> None:
        if self._is_stale and self.isVisible():
            self.refresh()

    def _show_state(self, roster: Roster) -> None:
        self.names.setVisible(self.names.count() > 1)
        general = [each for each in roster.problems if each.is_error and cell_of(each) is None]
        self.banner.say(tr_problems(general[:3]), "error", tr("Set up…"))
        self._enable_play()

    def _enable_play(self) -> None:
        at = self.grid.current()
        self.play.setEnabled(bool(at and self.source.monster(at[0])))

    def _play_current(self) -> None:
        if (at := self.grid.current()) and (monster := self.source.monster(at[0])):
            self.play_requested.emit(self.name, monster)

    def _set_up(self) -> None:
        self.setup_requested.emit(self.name)

    def _open_heading_menu(self, point: QPoint) -> None:
        headings, menu = self.grid.view.horizontalHeader(), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._add_parameters(menu, headings.logicalIndexAt(point))
        menu.addAction(tr("Choose the sheet and the columns…"), self._set_up)
        menu.popup(headings.mapToGlobal(point))

    def _add_parameters(self, menu: QMenu, column: int) -> None:
        if (found := self.source.table_column(column)) is not None:
            add_parameter_menu(menu, self.source.roster, found, self._declare)

    def _declare(self, spec: RosterSpec) -> None:
        try:
            with self._workspace.edit_project(tr("Set up the roster")) as project:
                project.rosters[self.name] = spec
        except Refused as error:
            self.grid.view.refused.emit(tr(str(error)))
        self.refresh()

    def _add_to_menu(self, menu: QMenu, row: int, column: int) -> None:
        self._add_parameters(menu, column)
        if monster := self.source.monster(row):
            menu.addAction(tr("Play row"), self._play_current)
            if monster.tree:
                path = self._workspace.library.path(monster.tree)
                menu.addAction(tr("Open its tree"), lambda: self._workspace.open(path))
