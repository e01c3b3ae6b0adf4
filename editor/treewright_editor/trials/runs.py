"""The list of a trial's runs, from which one is picked to watch."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from treewright.experiments.results import Run
from treewright_editor.i18n import tr
from treewright_editor.trials.wording import show_measure

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
# A heading, and a run's value under it.
Column = tuple[str, Callable[[Run], bool | float | None]]


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.columns: Sequence[Column] = ()
        self._order = 0, False

    def fill(self, runs: Sequence[Run], columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self.runs, self.columns = list(runs), columns
        column, descending = self._order
        if column < len(columns):
            value, sign = columns[column][1], -1 if descending else 1
            # Runs without the measure come last either way.
            self.runs.sort(key=lambda run: (value(run) is None, sign * (value(run) or 0), run.seed))
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order == Qt.SortOrder.DescendingOrder
        self.fill(self.runs, self.columns)

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.runs)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        return self.columns[section][0] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: _Index, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        value = self.columns[index.column()][1](self.runs[index.row()])
        if isinstance(value, bool):
            return tr("yes") if value else tr("no")
        return "" if value is None else show_measure(value)


class RunList(QTreeView):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True)
        self._model = _Model()
        self.setModel(self._model)
        self.setSortingEnabled(True)
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setAccessibleName(tr("Runs"))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        # On the press, as runs that arrive may move the row before the button is let go.
        self.pressed.connect(self._pick)

    @property
    def runs(self) -> list[Run]:
        return self._model.runs

    def show_runs(self, runs: Sequence[Run], columns: Sequence[Column]) -> None:
        current, scrolled = self.currentIndex(), self.verticalScrollBar().value()
        kept = self.runs[current.row()] if current.isValid() else None
        self._model.fill(runs, columns)
        row = next((row for row, run in enumerate(self.runs) if run is kept), None)
        if row is not None:
            self.setCurrentIndex(self._model.index(row, 0))
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._pick(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(self.runs[index.row()])
