"""The list of a trial's runs, from which one is picked to watch."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt

from treewright.experiments.results import Run
from treewright_editor.i18n import tr
from treewright_editor.trials.wording import show_measure
from treewright_editor.widgets.text_rows import TextRows

# A heading, and a run's value under it.
Column = tuple[str, Callable[[Run], bool | float | None]]


def _cell(value: bool | float | None) -> str:
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    return "" if value is None else show_measure(value)


class RunList(TextRows):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self._columns: Sequence[Column] = ()
        self.setAccessibleName(tr("Runs"))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.show_runs(self.runs, self._columns))

    def show_runs(self, runs: Sequence[Run], columns: Sequence[Column]) -> None:
        header, current = self.horizontalHeader(), self.currentIndex()
        kept = self.runs[current.row()] if current.isValid() else None
        value = columns[min(header.sortIndicatorSection(), len(columns) - 1)][1]
        sign = -1 if header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder else 1
        # Runs without the measure come last either way.
        listed = sorted(runs, key=lambda run: (value(run) is None, sign * (value(run) or 0), run.seed))
        self.runs, self._columns, scrolled = listed, columns, self.verticalScrollBar().value()
        headings = [heading for heading, _ in columns]
        self.show_rows(headings, len(listed), lambda row: [_cell(read(listed[row])) for _, read in columns])
        row = next((row for row, run in enumerate(listed) if run is kept), None)
        if row is not None:
            self.selectRow(row)
            self.verticalScrollBar().setValue(scrolled)
