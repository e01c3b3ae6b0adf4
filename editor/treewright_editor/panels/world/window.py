"""A window of its own, as the tables are far wider than a dock."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QColorDialog, QMenu, QPushButton, QTabWidget, QWidget

from treewright.worlds.declared import Declared, Table
from treewright_editor import icons
from treewright_editor.i18n import tr
from treewright_editor.panels.world.form import SettingsForm
from treewright_editor.panels.world.tables import SettingsTable
from treewright_editor.panels.world.values import Offers
from treewright_editor.shell import Shell
from treewright_editor.translations.argument_labels import spelled_out
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import is_within
from treewright_editor.widgets.grid import Entry, Grid
from treewright_editor.widgets.labels import literal, plain_label
from treewright_editor.widgets.layouts import hbox, vbox

# Given the declarations, a table's name, and a record's old and new names.
Rename = Callable[[Declared, str, str, str], None]
# Of the main window, so that its preview stays in sight.
_WIDTH_SHARE, _HEIGHT_SHARE = 0.72, 0.66


class SettingsWindow(QWidget):
    def __init__(self, shell: Shell, rename: Rename) -> None:
        super().__init__(shell, Qt.WindowType.Dialog)
        self._shell, self._rename = shell, rename
        self.setWindowTitle(tr("World settings"))
        self.resize(round(shell.width() * _WIDTH_SHARE), round(shell.height() * _HEIGHT_SHARE))
        self.move(shell.geometry().left(), shell.geometry().bottom() - self.height() - 40)
        self.addActions(
            [shell.commands.action(name) for name in ("edit.undo", "edit.redo", "file.save", "run.play")]
        )
        self._declared: Declared = {}
        self.tabs = QTabWidget(documentMode=True)
        self.form: SettingsForm | None = None
        self.tables: dict[str, tuple[SettingsTable, Grid]] = {}
        self.messages = ProblemsLabel()
        self.close_button = QPushButton(tr("Close"))
        self.close_button.clicked.connect(self.close)
        self.setLayout(
            vbox(self.tabs, self.messages, hbox(None, self.close_button), margin=8, gap=6, grow=self.tabs)
        )
        for cause in (shell.project_changed, shell.problems_changed, shell.workspace.files_changed):
            cause.connect(self._refresh_if_visible)
        shell.workspace.project_opened.connect(self.hide)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A cell or a field that has a use for Escape takes it first.
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def _refresh_if_visible(self, *_: object) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        check = self._shell.world_check
        offers = Offers(self._shell.workspace, check.declared)
        if offers.declared != self._declared:
            self._build(offers)
        problems = [each for each in check.problems if each.field.startswith("settings")]
        for name, (table, grid) in self.tables.items():
            own = [each for each in problems if is_within(each.field, f"settings.{name}")]
            table.read(offers, own)
            grid.refresh()
            mark = "error" if any(each.is_error for each in own) else "warning"
            self.tabs.setTabIcon(self.tabs.indexOf(grid), icons.icon(mark, mark) if own else QIcon())
        if self.form:
            self.form.read(offers, problems)
        self.messages.show_problems(problems)

    def _build(self, offers: Offers) -> None:
        self._declared, self.form, self.tables = offers.declared, None, {}
        while page := self.tabs.widget(0):
            self.tabs.removeTab(0)
            page.deleteLater()
        workspace = self._shell.workspace
        for name, spec in offers.declared.items():
            if isinstance(spec, Table):
                table = SettingsTable(workspace, name, offers, partial(self._rename, offers.declared, name))
                grid = Grid(table)
                grid.bar.addWidget(plain_label(tr(spec.doc), "caption"))
                grid.menu_opening.connect(partial(self._offer_colours, table, spec))
                self.tables[name] = table, grid
                self.tabs.addTab(grid, literal(tr(spelled_out(name))))
        if len(self.tables) < len(offers.declared):
            self.form = SettingsForm(workspace, offers)
            self.tabs.addTab(self.form, tr("General"))

    def _offer_colours(self, table: SettingsTable, spec: Table, menu: QMenu, row: int, column: int) -> None:
        def choose() -> None:
            colour = QColorDialog.getColor(QColor(table.text(row, column)), self)
            if colour.isValid():
                table.set_cells([Entry(row, column, colour.name(), colour.name())], tr("Edit world settings"))

        if (key := table.places[column].key) and spec.columns[key].type == "colour":
            menu.addAction(tr("Choose a colour…"), choose)

    def open_at(self, field: str = "") -> None:
        """`field` is a problem's place, such as "settings.spawns.2.kind"."""
        self.show()
        self.raise_()
        self.activateWindow()
        for name, (table, grid) in self.tables.items():
            if is_within(field, f"settings.{name}"):
                self.tabs.setCurrentWidget(grid)
                if cell := table.cell_at(field):
                    grid.go_to(*cell)
                return
        if self.form and self.form.form.focus(field.removeprefix("settings.")):
            self.tabs.setCurrentWidget(self.form)
