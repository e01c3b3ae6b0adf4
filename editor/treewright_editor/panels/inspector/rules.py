"""A tree's `always` rules, each built from condition rows."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from treewright.problems import Problem
from treewright_editor.i18n import tr
from treewright_editor.scripting.condition_builder import ConditionField
from treewright_editor.scripting.subjects import subjects
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox, holding


class _RuleField(ConditionField):
    def __init__(self) -> None:
        super().__init__("always")
        self.remove_button = tool_button("delete", tr("Remove the rule"))
        self._buttons = holding(hbox(self.switch, self.remove_button))

    def accessory(self) -> QWidget:
        return self._buttons


class RulesInput(FieldInput):
    """Its value is a list of Lua expressions."""

    def __init__(self) -> None:
        super().__init__()
        self.form = Form(self._change)
        self.add_button = tool_button("add", "", self._add, tr("Add rule"))
        purpose = tr("What must be true after every tick. The preview, scenarios and Find bugs test it.")
        self.box.addWidget(wrapping_label(purpose, "caption"))
        self.box.addWidget(self.form)
        self.box.addLayout(hbox(self.add_button, None))

    def inner(self) -> list[FieldInput]:
        return [row.input for row in self.form.rows.values()]

    def display(self, value: list[str]) -> None:
        for number in range(len(self.form.rows) + 1, len(value) + 1):
            label = tr("Rule {number}").format(number=number)
            field = self.form.add(str(number), label, _RuleField(), stacked=True)
            field.remove_button.clicked.connect(partial(self._remove, number - 1))
        self.form.show_values({str(number): rule for number, rule in enumerate(value, 1)}, self.vocabulary)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        return self.form.show_problems(problems, "always.")

    def focus(self, part: str = "", line: int = 0) -> None:
        if not self.form.focus(part, line):
            self.add_button.setFocus()

    def _change(self, number: str, rule: str, gesture: Hashable | None) -> None:
        self.report([*self.value[: int(number) - 1], rule, *self.value[int(number) :]], gesture)

    def _set(self, rules: list[str]) -> None:
        self.display(rules)
        self.report(rules)

    def _add(self) -> None:
        row = subjects(self.vocabulary)[0].first_row(self.vocabulary)
        # A number's first row is "below its minimum", which as a rule would be false at once.
        self._set([*self.value, str(replace(row, comparison=">=") if row.comparison == "<" else row)])
        self.focus(str(len(self.value)))

    def _remove(self, place: int, _checked: bool = False) -> None:
        self.add_button.setFocus()
        self.form.forget()
        self._set([*self.value[:place], *self.value[place + 1 :]])
