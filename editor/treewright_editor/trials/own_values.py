"""The knobs to which a trial gives values of its own, leaving the project's as they are."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from treewright.experiments.knobs import Knob, Knobs
from treewright.model import Json
from treewright.problems import TreeError
from treewright_editor.i18n import tr
from treewright_editor.panels.world.form import setting_input
from treewright_editor.trials.knob_choice import pick_knob
from treewright_editor.trials.setup import TrialSetup
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import plain_label, wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.value_inputs import ChoiceInput, JsonInput, choice_label


class _Row(QWidget):
    def __init__(self, name: str, knobs: Knobs) -> None:
        super().__init__()
        self.knob: Knob | None = None
        self.field: FieldInput = JsonInput()
        self.messages = ProblemsLabel()
        try:
            self.knob = knobs.find(name)
            spec = self.knob.spec
            if spec.type in ("number", "integer", "boolean", "choice"):
                self.field = setting_input(spec)
            if isinstance(self.field, ChoiceInput):
                self.field.set_options([(choice_label(spec.shown(each)), each) for each in spec.choices])
        except TreeError as error:
            self.messages.show_problems(error.problems)
        self.field.setAccessibleName(name)
        self.field.setFixedWidth(self.fontMetrics().height() * 6)
        self.remove = tool_button("remove", tr("Remove"))
        label = wrapping_label(name, "caption")
        self.setLayout(vbox(hbox(label, self.field, self.remove, grow=label), self.messages, gap=4))


class OwnValuesForm(QWidget):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self._setup = setup
        self.rows: dict[str, _Row] = {}
        self.add = tool_button("add", tr("Give a parameter or a setting another value"), self._offer)
        heading = hbox(plain_label(tr("In this trial only"), "section"), None, self.add)
        self._column = vbox(heading, gap=4)
        self.setLayout(self._column)

    def refresh(self) -> None:
        values = self._setup.trial().set
        if list(values) != list(self.rows):
            for row in self.rows.values():
                row.hide()
                row.deleteLater()
            self.rows = {name: self._new_row(name) for name in values}
        for name, row in self.rows.items():
            row.field.show_value(values[name])

    def _knobs(self) -> Knobs:
        """Without the trial's own values, so that one which is wrong does not hide the rest."""
        return self._setup.knobs(replace(self._setup.trial(), set={}))

    def _new_row(self, name: str) -> _Row:
        row = _Row(name, self._knobs())
        row.field.edited.connect(partial(self._take, name))
        row.remove.clicked.connect(lambda: self._remove(name))
        self._column.addWidget(row)
        return row

    def _offer(self) -> None:
        taken = {row.knob.place for row in self.rows.values() if row.knob}
        pick_knob(self._setup, self, lambda knob: knob.place not in taken, self.add_knob)

    def add_knob(self, knob: Knob) -> None:
        self._write(self._setup.trial().set | {knob.name: knob.value})
        self.rows[knob.name].field.focus()

    def _remove(self, name: str) -> None:
        self._write({key: value for key, value in self._setup.trial().set.items() if key != name})

    def _take(self, name: str, value: Json, gesture: Hashable | None) -> None:
        row = self.rows[name]
        self._write(self._setup.trial().set | {name: value}, gesture)
        if row.knob:
            try:
                row.knob.check(value)
                row.messages.show_problems([])
            except TreeError as error:
                row.messages.show_problems(error.problems)

    def _write(self, values: dict[str, Json], gesture: Hashable | None = None) -> None:
        self._setup.edit(replace(self._setup.trial(), set=values), merge=gesture)
