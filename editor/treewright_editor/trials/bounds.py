"""The trial's bounds: where each measure's mean should lie."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from treewright.experiments.trial import Bound
from treewright.problems import Problem
from treewright_editor.i18n import tr
from treewright_editor.trials.setup import TrialSetup
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import LABEL_WIDTH
from treewright_editor.widgets.labels import literal, plain_label, wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.value_inputs import NumberInput


class _Row(QWidget):
    def __init__(self, caption: str, bound: Bound) -> None:
        super().__init__()
        self.minimum, self.maximum = NumberInput(), NumberInput()
        for field, hint in ((self.minimum, tr("at least")), (self.maximum, tr("at most"))):
            field.line.setPlaceholderText(hint)
            field.setAccessibleName(f"{caption}: {hint}")
        self.remove = tool_button("remove", tr("Remove"))
        self.messages = ProblemsLabel()
        label = wrapping_label(caption, "caption")
        label.setFixedWidth(LABEL_WIDTH)
        self.setLayout(vbox(hbox(label, self.minimum, self.maximum, self.remove), self.messages, gap=4))
        self.show_bound(bound)

    def show_bound(self, bound: Bound) -> None:
        self.minimum.show_value(bound.minimum)
        self.maximum.show_value(bound.maximum)
        self.messages.show_problems([])


class BoundsForm(QWidget):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self._setup = setup
        self.rows: dict[str, _Row] = {}
        # The trial's, when the rows last agreed with them. A row that is half filled in is in no trial.
        self._shown: dict[str, Bound] = {}
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self.fill_menu)
        add = tool_button("add", tr("Say where a measure should lie. Run scenarios then checks it."))
        add.setMenu(self.menu)
        self._column = vbox(hbox(plain_label(tr("Bounds"), "section"), None, add), gap=4)
        self.setLayout(self._column)
        setup.replaced.connect(self._drop_unfilled)

    def refresh(self) -> None:
        bounds = self._setup.trial().bounds
        if bounds != self._shown:
            self._shown = bounds
            self._drop_unfilled()
            for name, bound in bounds.items():
                (self.rows.get(name) or self._add_row(name)).show_bound(bound)

    def fill_menu(self) -> None:
        self.menu.clear()
        for name in self._setup.measures:
            if name not in self.rows:
                self.menu.addAction(literal(self._setup.caption(name)), partial(self._begin_row, name))
        if not self._setup.measures:
            self.menu.addAction(tr("Run the trial once to find its measures")).setEnabled(False)

    def _begin_row(self, name: str) -> None:
        self._add_row(name).minimum.setFocus()

    def _add_row(self, name: str) -> _Row:
        row = self.rows[name] = _Row(self._setup.caption(name), Bound())
        for field in (row.minimum, row.maximum):
            field.edited.connect(lambda _value, gesture: self._take(name, gesture))
        row.remove.clicked.connect(lambda: self._remove(name))
        self._column.addWidget(row)
        return row

    def _drop_unfilled(self) -> None:
        for name in self.rows.keys() - self._setup.trial().bounds.keys():
            self._drop_row(name)

    def _drop_row(self, name: str) -> None:
        row = self.rows.pop(name)
        row.hide()
        row.deleteLater()

    def _remove(self, name: str) -> None:
        self._drop_row(name)
        self._write(name, Bound())

    def _take(self, name: str, gesture: Hashable | None) -> None:
        row, fault = self.rows[name], ""
        ends = [end for end in (row.minimum.value, row.maximum.value) if end is not None]
        if name in self._setup.shares and not all(0 <= end <= 1 for end in ends):
            fault = tr("Not applied: a share is from 0 to 1. Type 0.55 or 55%.")
        elif ends != sorted(ends):
            fault = tr("Not applied: the first number is above the second.")
        else:
            self._write(name, Bound(row.minimum.value, row.maximum.value), gesture)
        row.messages.show_problems([Problem(fault)] if fault else [])

    def _write(self, name: str, bound: Bound, gesture: Hashable | None = None) -> None:
        trial = self._setup.trial()
        self._shown = {key: it for key, it in (trial.bounds | {name: bound}).items() if it != Bound()}
        self._setup.edit(replace(trial, bounds=self._shown), merge=gesture)
