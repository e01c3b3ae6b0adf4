"""The knobs that a tuning may change, each with its limits and what was found for it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem

from treewright.experiments.knobs import Knob, Knobs
from treewright.experiments.tuning import Range, range_of
from treewright_editor import theme
from treewright_editor.charts.chart import LEFT
from treewright_editor.i18n import tr
from treewright_editor.trials.knob_choice import read_value, usual_limits, value_words
from treewright_editor.widgets.buttons import icon_button

_NAME, _LOW, _HIGH, _NOW, _FOUND, _REMOVE = range(6)


@dataclass(frozen=True)
class _Row:
    knob: Knob
    low: QLineEdit
    high: QLineEdit


class TunedKnobs(QTableWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(0, _REMOVE + 1)
        self.rows: dict[str, _Row] = {}
        self.setAccessibleName(tr("Knobs"))
        self.setHorizontalHeaderLabels(
            [tr("Knob"), tr("Lowest"), tr("Highest"), tr("Before"), tr("Found"), ""]
        )
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(_REMOVE, 32)

    def add(self, knob: Knob) -> None:
        if knob.name in self.rows:
            return
        at = self.rowCount()
        self.insertRow(at)
        low, high = (QLineEdit(value_words(knob, limit)) for limit in usual_limits(knob))
        self.rows[knob.name] = _Row(knob, low, high)
        for column, field, title in ((_LOW, low, tr("Lowest")), (_HIGH, high, tr("Highest"))):
            field.setAccessibleName(f"{knob.name}: {title}")
            # The theme gives fields in tables no border, but these are always open to typing.
            field.setStyleSheet("QLineEdit { border: 1px solid palette(mid); margin: 2px 8px 2px 0; }")
            self.setCellWidget(at, column, field)
        self._write(at, _NAME, knob.name, f"{knob.name}\n{tr(knob.spec.translated(tr).doc)}".strip())
        self._write(at, _NOW, value_words(knob, knob.value))
        self.setCellWidget(at, _REMOVE, icon_button("close", tr("Remove"), lambda: self.remove(knob.name)))
        self.changed.emit()

    def remove(self, name: str) -> None:
        self.removeRow(list(self.rows).index(name))
        del self.rows[name]
        self.changed.emit()

    def ranges(self, knobs: Knobs) -> list[Range]:
        """From the values that the knobs have now. Raises TreeError."""
        ranges = []
        for at, (name, row) in enumerate(self.rows.items()):
            knob = knobs.find(name)
            self._write(at, _NOW, value_words(knob, knob.value))
            limits = (
                read_value(knob, it.text()) if it.text().strip() else None for it in (row.low, row.high)
            )
            ranges.append(range_of(knob, *limits))
        return ranges

    def show_found(self, values: Mapping[str, float]) -> None:
        for at, (name, row) in enumerate(self.rows.items()):
            self._write(at, _FOUND, value_words(row.knob, values.get(name)))

    def _write(self, row: int, column: int, text: str, tip: str = "") -> None:
        item = QTableWidgetItem(text)
        item.setToolTip(theme.plain_tooltip(tip))
        self.setItem(row, column, item)
