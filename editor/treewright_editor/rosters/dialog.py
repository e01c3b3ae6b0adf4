"""Shows a table's sheets, and asks which columns hold each row's id and tree."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from treewright.file_names import name_fault
from treewright.files import Library
from treewright.files.text import WrongEncoding
from treewright.problems import TreeError
from treewright.project import RosterSpec
from treewright.rosters import Roster, build_roster, read_tables
from treewright.table import Table
from treewright_editor import theme
from treewright_editor.code_pages import encoding_choices
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.rosters.columns import add_parameter_menu, parameters_given
from treewright_editor.rosters.source import column_letters, tree_cell
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import USUAL, hbox, holding, vbox

_SHOWN_ROWS = 60
_SHOWN_COLUMNS = 200


def _folded(text: str) -> str:
    return text.strip().casefold()


class RosterDialog(QDialog):
    def __init__(
        self, parent: QWidget, library: Library, name: str, spec: RosterSpec, taken: Collection[str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Roster from {file}").format(file=Path(spec.file).name))
        self._library, self._given, self._taken = library, spec, taken
        self._tables: list[Table] = []
        self._unreadable = ""
        self._heading = 0
        # None until the columns of ids and trees are chosen.
        self._roster: Roster | None = None
        self.name = QLineEdit(name)
        self.name.setToolTip(tr("The name by which the game requires it"))
        self.encodings, self.sheets = QComboBox(), QComboBox()
        self.ids, self.trees, self.parents = QComboBox(), QComboBox(), QComboBox()
        self.encodings.addItem("UTF-8", "")
        for label, encoding in encoding_choices():
            self.encodings.addItem(label, encoding)
        if self.encodings.findData(spec.encoding) < 0:
            self.encodings.addItem(spec.encoding, spec.encoding)
        self.encodings.setCurrentIndex(self.encodings.findData(spec.encoding))
        self._form, columns = QFormLayout(), QFormLayout()
        for form in (self._form, columns):
            form.setSpacing(USUAL)
        self._form.addRow(tr("Name"), self.name)
        self._form.addRow(tr("Sheet"), self.sheets)
        self._form.addRow(tr("Encoding"), self.encodings)
        self._form.setRowVisible(self.encodings, bool(spec.encoding))
        columns.addRow(tr("Column of ids"), self.ids)
        columns.addRow(tr("Column of trees"), self.trees)
        columns.addRow(tr("Column of parents"), self.parents)
        self.sheet = QTableWidget()
        self.sheet.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.sheet.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.sheet.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.sheet.horizontalHeader().setMaximumSectionSize(240)
        self.verdict = plain_label(wrap=True)
        buttons = QDialogButtonBox()
        self.confirm = buttons.addButton(tr("OK"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        hint = plain_label(tr("If the wrong row is taken for the headings, click the right one."), "caption")
        tying = plain_label(tr("Click a column's letter to choose the parameter that it gives."), "caption")
        top, foot = (
            hbox(holding(self._form), holding(columns)),
            hbox(self.verdict, buttons, grow=self.verdict),
        )
        self.setLayout(vbox(top, hint, tying, self.sheet, foot, margin=USUAL, gap=USUAL, grow=self.sheet))
        self.resize(860, 560)
        self.encodings.activated.connect(self._read)
        self.sheets.activated.connect(self._show_sheet)
        self.sheet.cellClicked.connect(self._take_headings)
        self.sheet.verticalHeader().sectionClicked.connect(self._take_headings)
        self.sheet.horizontalHeader().sectionClicked.connect(self._open_column_menu)
        self.name.textChanged.connect(self._judge)
        for box in (self.ids, self.trees, self.parents):
            box.activated.connect(self._judge)
        self._read()

    @property
    def spec(self) -> RosterSpec:
        return replace(
            self._given,
            sheet=self._table.sheet,
            id=self.ids.currentData() or "",
            tree=self.trees.currentData() or "",
            parent=self.parents.currentData() or "",
            encoding=self.encodings.currentData(),
        )

    @property
    def _table(self) -> Table:
        return self._tables[self.sheets.currentIndex()]

    def _read(self) -> None:
        self._tables = []
        try:
            self._tables = list(
                read_tables(self._library.path(self._given.file), self.encodings.currentData())
            )
        except TreeError as error:
            self._unreadable = tr_problems(error.problems)
            if isinstance(error, WrongEncoding):
                self._unreadable = tr("The file is not in this encoding. Choose another.")
                self._form.setRowVisible(self.encodings, True)
        self.sheets.clear()
        self.sheets.addItems([table.sheet for table in self._tables])
        self._form.setRowVisible(self.sheets, any(table.sheet for table in self._tables))
        if not self._tables:
            self.sheet.setRowCount(0)
            self._judge()
            return
        likeliest = max(
            self._tables, key=lambda each: (each.sheet == self._given.sheet, bool(self._tree_at(each)))
        )
        self.sheets.setCurrentText(likeliest.sheet)
        self._show_sheet()

    def _tree_at(self, table: Table) -> tuple[int, int] | None:
        """The first cell that names one of the project's trees."""
        keys = {tree_cell(self._library.key(path)) for path in self._library.tree_paths()}
        cells = ((n, c, text) for n, row in enumerate(table.rows[:_SHOWN_ROWS]) for c, text in enumerate(row))
        return next(((n, c) for n, c, text in cells if n and tree_cell(text.strip()) in keys), None)

    def _show_sheet(self) -> None:
        table = self._table
        rows, width = table.rows[:_SHOWN_ROWS], min(table.width, _SHOWN_COLUMNS)
        self.sheet.setRowCount(len(rows))
        self.sheet.setColumnCount(width)
        for line in range(len(rows)):
            for column in range(width):
                self.sheet.setItem(line, column, QTableWidgetItem(table.text(line, column)))

        def likelihood(line: int) -> tuple[bool, bool]:
            texts = {_folded(text) for text in rows[line]} - {""}
            return {_folded(self._given.id), _folded(self._given.tree)} <= texts, 2 * len(texts) > width

        self._take_headings(max(range(len(rows)), key=likelihood, default=0))

    def _take_headings(self, line: int) -> None:
        table, self._heading = self._table, line
        headings = {n: text for n in range(table.width) if (text := table.text(line, n).strip())}
        named = {_folded(text): n for n, text in reversed(headings.items())}
        at = self._tree_at(table)
        tree = named.get(_folded(self._given.tree), at[1] if at else None)
        first = next((n for n, text in headings.items() if n != tree and not text.startswith("#")), None)
        for box, column, nothing in (
            (self.ids, named.get(_folded(self._given.id), first), tr("Choose…")),
            (self.trees, tree, tr("Choose…")),
            (self.parents, named.get(_folded(self._given.parent)), tr("None")),
        ):
            box.clear()
            box.addItem(nothing, "")
            for n, text in headings.items():
                box.addItem(f"{column_letters(n)}   {text}", text)
                if n == column:
                    box.setCurrentIndex(box.count() - 1)
        self._judge()

    def _open_column_menu(self, column: int) -> None:
        menu, headings = QMenu(self), self.sheet.horizontalHeader()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self._roster:
            add_parameter_menu(menu, self._roster, column, self._take_columns)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(
                headings.mapToGlobal(QPoint(headings.sectionViewportPosition(column), headings.height()))
            )

    def _take_columns(self, spec: RosterSpec) -> None:
        self._given = replace(self._given, columns=spec.columns)
        self._judge()

    def _judge(self) -> None:
        name = self.name.text().strip()
        is_readable = self._tables and self.spec.id and self.spec.tree and self.spec.id != self.spec.tree
        self._roster = build_roster(self._library, name, self.spec, self._table) if is_readable else None
        if not self._tables:
            refusal = self._unreadable
        elif not name.replace("-", "_").isidentifier():
            refusal = tr("A roster's name is made of letters, digits and _, and starts with no digit.")
        elif fault := name_fault(f"{name}.lua"):
            refusal = tr(fault)
        elif name.casefold() in map(str.casefold, self._taken):
            refusal = tr("There is a roster of that name already.")
        elif not is_readable:
            refusal = tr("Choose the column of ids, and the column of trees.")
        else:
            refusal = ""
        self.confirm.setEnabled(not refusal)
        self.verdict.setText(refusal or self._summary())
        if self._tables:
            self._tint_choices()

    def _summary(self) -> str:
        roster = self._roster
        assert roster
        text = tr("Rows: {rows}   Trees: {trees}   Problems: {problems}")
        counts = text.format(rows=len(roster.rows), trees=len(roster.trees), problems=len(roster.problems))
        return "\n".join(filter(None, [counts, tr_problems(roster.problems[:1])]))

    def _tint_choices(self) -> None:
        chosen = {self.spec.id, self.spec.tree, self.spec.parent} - {""}
        for column in range(self.sheet.columnCount()):
            given = parameters_given(self._roster, column) if self._roster else []
            title = column_letters(column) + (f" → {', '.join(given)}" if given else "")
            self.sheet.setHorizontalHeaderItem(column, QTableWidgetItem(title))
            self.sheet.resizeColumnToContents(column)
            is_chosen = bool(given) or self._table.text(self._heading, column).strip() in chosen
            for line in range(self.sheet.rowCount()):
                strength = 0.12 * (is_chosen and line >= self._heading) + 0.16 * (line == self._heading)
                if item := self.sheet.item(line, column):
                    item.setBackground(theme.tint("accent", strength))
