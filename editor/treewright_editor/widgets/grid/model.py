"""A source as Qt's model. Sorting and filtering change only which rows are shown, and in what order."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont

from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.grid.cell_values import read_cell, shown_text, truth
from treewright_editor.widgets.grid.source import Cell, Entry, GridSource
from treewright_editor.widgets.typed_values import Mistyped, read_number

Index: TypeAlias = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_LONGEST_SHOWN = 500


def has_check_box(cell: Cell) -> bool:
    is_boolean = cell.spec is not None and cell.spec.type == "boolean" and not cell.spec.many
    return is_boolean and (not cell.text or truth(cell.text) is not None)


def _sort_key(text: str) -> tuple[int, Any]:
    """Numbers come first, and "orc 2" before "orc 10"."""
    try:
        return 0, read_number(text)
    except Mistyped:
        return 1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


class GridModel(QAbstractTableModel):
    def __init__(self, source: GridSource) -> None:
        super().__init__()
        self.source = source
        self.columns = list(source.columns())
        self._count = source.row_count()
        # The source's number of each row that is shown.
        self.rows: Sequence[int] = range(self._count)
        self.sorted_by: tuple[int, bool] | None = None
        self.wanted = ""
        # Qt asks for a cell once for each of its roles.
        self._cell = lru_cache(4096)(source.cell)

    def cell(self, index: Index) -> Cell:
        row, column = self.rows[index.row()], index.column()
        return self._cell(row, column) if row < self.source.row_count() else Cell()

    def is_reshaped(self) -> bool:
        return self._count != self.source.row_count() or self.columns != list(self.source.columns())

    def reread(self) -> None:
        """Rows keep their places, so that one does not jump away while it is edited."""
        self._cell.cache_clear()
        if self.rows and self.columns:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, len(self.columns) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(self.rows) - 1)

    def arrange(self, appended: bool = False) -> None:
        """With `appended`, the new rows come last and are shown, whatever the order and the filter."""
        self.beginResetModel()
        self._cell.cache_clear()
        before, self._count = self._count, self.source.row_count()
        self.columns = list(self.source.columns())
        if self.sorted_by and self.sorted_by[0] >= len(self.columns):
            self.sorted_by = None
        self.rows = [*self.rows, *range(before, self._count)] if appended else self._sorted(self._filtered())
        self.endResetModel()

    def _filtered(self) -> Sequence[int]:
        if not (words := self.wanted.casefold().split()):
            return range(self._count)
        text, columns = self.source.text, range(len(self.columns))
        lines = ("\t".join([text(row, n) for n in columns]).casefold() for row in range(self._count))
        return [row for row, line in enumerate(lines) if all(word in line for word in words)]

    def _sorted(self, rows: Sequence[int]) -> Sequence[int]:
        if self.sorted_by is None:
            return rows
        column, descending = self.sorted_by
        texts = {row: self.source.text(row, column) for row in rows}
        keys = {text: _sort_key(text) for text in set(texts.values())}
        filled = sorted((row for row in rows if texts[row]), key=lambda n: keys[texts[n]], reverse=descending)
        return filled + [row for row in rows if not texts[row]]

    def entries(self, texts: Iterable[tuple[int, int, str]]) -> list[Entry]:
        """Reads texts for places in the view, leaving out those that change nothing. Raises Mistyped."""
        found = []
        for place, column, text in texts:
            is_new = place >= len(self.rows)
            row = self._count + place - len(self.rows) if is_new else self.rows[place]
            cell = Cell(spec=self.columns[column].spec) if is_new else self.source.cell(row, column)
            if cell.read_only or (not text and (cell.origin != "own" or not cell.text)):
                continue
            if text == cell.text and cell.origin == "own":
                continue
            try:
                value = read_cell(text, cell.spec, cell.choices, self.source.table)
            except Mistyped as error:
                if not self.source.keeps_mistyped:
                    title = str(row + 1) if is_new else self.source.row_title(row)
                    message = tr("Not applied. Row {row}, {column}: {cause}")
                    raise Mistyped(
                        message.format(row=title, column=self.columns[column].title, cause=error)
                    ) from None
                value = text
            found.append(Entry(row, column, text if text.strip() else "", value))
        return found

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        # Qt asks this of every selected cell, so whether one may be edited is left to the delegate.
        return _FLAGS

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            cell = self.cell(index)
            text = shown_text(cell.text, cell.spec, self.source.table)
            return "" if has_check_box(cell) else text[:_LONGEST_SHOWN].replace("\n", " ↵ ")
        if role == _Role.AccessibleTextRole:
            cell = self.cell(index)
            return shown_text(cell.text, cell.spec, self.source.table)
        if role == _Role.ToolTipRole:
            cell = self.cell(index)
            origin = {"own": "", "inherited": tr("Inherited"), "default": tr("The default")}[cell.origin]
            return theme.plain_tooltip("\n".join(filter(None, (cell.fault, cell.tip or origin))))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != _Role.DisplayRole or section >= len(self.rows):
                return None
            row = self.rows[section]
            return self.source.row_title(row) if row < self.source.row_count() else ""
        if section >= len(self.columns):
            return None
        if role == _Role.ToolTipRole:
            return theme.plain_tooltip(self.columns[section].tip)
        if role == _Role.FontRole and self.columns[section].is_aside:
            font = QFont()
            font.setItalic(True)
            return font
        return self.columns[section].title if role == _Role.DisplayRole else None


_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
