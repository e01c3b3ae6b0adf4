"""A list of places in the project, which leads to the one that is activated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView

from treewright.model import TREE_SUFFIX
from treewright.problems import Problem
from treewright.refactoring import Hit
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.icons import icon

Index = QModelIndex | QPersistentModelIndex
Entry = Problem | Hit
_NO_PARENT = QModelIndex()
_Role = Qt.ItemDataRole
_LONGEST = 300
_MEASURED = 100
_BOX_WIDTH = 28


class Destination(NamedTuple):
    """Where a problem or a search hit leads."""

    file: str
    node_id: str
    field: str
    line: int


def _text(entry: Entry) -> str:
    return tr(entry.message) if isinstance(entry, Problem) else entry.text


def _where(entry: Entry) -> str:
    file = entry.file.removesuffix(TREE_SUFFIX)
    if entry.line and not entry.field:
        file += f":{entry.line}"
    section, _, number = entry.field.partition(".")
    field = tr("Rule {number}").format(number=number) if section == "always" and number else entry.field
    field += f":{entry.line}" if entry.line > 1 and field else ""
    return " › ".join(filter(None, (file, entry.node_label, field)))


class _Model(QAbstractTableModel):
    entries: Sequence[Entry]
    # Whether each of the first rows is ticked. The rest have no box.
    ticks: list[bool]

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 2

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        entry, is_place = self.entries[index.row()], index.column() == 1
        if role == _Role.DisplayRole:
            return _where(entry) if is_place else " ".join(_text(entry)[:_LONGEST].split())
        if role == _Role.ToolTipRole:
            return theme.plain_tooltip(f"{_text(entry)[: 4 * _LONGEST]}\n{_where(entry)}")
        if role == _Role.ForegroundRole and is_place:
            return theme.colour("caption")
        if role == _Role.DecorationRole and not is_place and isinstance(entry, Problem):
            return icon(entry.severity, entry.severity)
        if role == _Role.CheckStateRole and not is_place and index.row() < len(self.ticks):
            return Qt.CheckState.Checked if self.ticks[index.row()] else Qt.CheckState.Unchecked
        return None


class Results(QTableView):
    ticked = Signal(int)

    def __init__(self, go: Callable[[Destination], None]) -> None:
        super().__init__()
        self._go = go
        self._model = _Model(self)
        self._model.entries, self._model.ticks = [], []
        self.empty_text = ""
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(24, self.fontMetrics().height() + 6))
        self.clicked.connect(self._on_click)

    @property
    def entries(self) -> Sequence[Entry]:
        return self._model.entries

    @property
    def ticks(self) -> list[bool]:
        return self._model.ticks

    def show_entries(self, entries: Sequence[Entry], empty_text: str, ticks: Sequence[bool] = ()) -> None:
        self.empty_text = empty_text
        self._model.ticks = list(ticks)
        if entries != self.entries:
            row, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
            current = self.entries[row] if row >= 0 else None
            self._model.beginResetModel()
            self._model.entries = entries
            self._model.endResetModel()
            if current is not None:
                self.selectRow(next((n for n, entry in enumerate(entries) if entry == current), -1))
            self.verticalScrollBar().setValue(scrolled)
            self._share_width()
        self.viewport().update()

    def activate(self, row: int) -> None:
        entry = self.entries[row]
        self.selectRow(row)
        self._go(Destination(entry.file, entry.node_id, entry.field, entry.line))

    def _toggle(self, row: int) -> None:
        if 0 <= row < len(self.ticks):
            self.ticks[row] = not self.ticks[row]
            self.viewport().update()
            self.ticked.emit(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if at.x() < _BOX_WIDTH and 0 <= self.rowAt(at.y()) < len(self.ticks):
            self._toggle(self.rowAt(at.y()))
        else:
            super().mousePressEvent(event)

    def _on_click(self, index: QModelIndex) -> None:
        if QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
            self.activate(index.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.activate(self.currentIndex().row())
        elif event.key() == Qt.Key.Key_Space and self.ticks:
            for index in self.selectionModel().selectedRows():
                self._toggle(index.row())
        elif event.matches(QKeySequence.StandardKey.Copy):
            chosen = [self.entries[index.row()] for index in self.selectionModel().selectedRows()]
            QApplication.clipboard().setText("\n".join(f"{_where(each)}: {_text(each)}" for each in chosen))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """The messages get whatever room the places do not need."""
        places = [self.fontMetrics().horizontalAdvance(_where(each)) for each in self.entries[:_MEASURED]]
        room = self.viewport().width()
        self.setColumnWidth(0, room - min(max(places, default=0) + 20, room * 38 // 100))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.colour("caption"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(12, 0, -12, 0), flags, self.empty_text)
