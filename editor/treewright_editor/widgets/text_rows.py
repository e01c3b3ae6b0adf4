"""A table to pick a row from. Only the rows on show are put into words, so it may have thousands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from treewright_editor import theme

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()


class _Rows(QAbstractTableModel):
    headings: Sequence[str] = ()
    count = 0
    cells: Callable[[int], Sequence[str]]

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_heading = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if is_heading else None

    def data(self, index: _Index, role: int = 0) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self.cells(index.row())[index.column()]
        return text if role == Qt.ItemDataRole.DisplayRole else theme.plain_tooltip(text)


class TextRows(QTableView):
    # By a click, or by Enter.
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.rows = _Rows(self)
        self.setModel(self.rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        self.clicked.connect(lambda index: self.picked.emit(index.row()))

    def show_rows(self, headings: Sequence[str], count: int, cells: Callable[[int], Sequence[str]]) -> None:
        """Stays scrolled as it is, and leaves no row selected."""
        scrolled = self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self.rows.headings, self.rows.count, self.rows.cells = headings, count, cache(cells)
        self.rows.endResetModel()
        self.verticalScrollBar().setValue(scrolled)

    def select(self, row: int) -> None:
        """Without scrolling to it."""
        self.setAutoScroll(False)
        self.selectRow(row)
        self.setAutoScroll(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.picked.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
