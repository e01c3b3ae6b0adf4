"""A condition built from drop-down rows, or written in Lua where rows will not do."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from treewright.problems import Problem
from treewright_editor.i18n import tr
from treewright_editor.scripting.condition_row import RowInput
from treewright_editor.scripting.conditions import Condition, ConditionRow, read_condition
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.scripting.subjects import subjects
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.input import FieldInput

_MOST_ROWS = 12


class ConditionBuilder(FieldInput):
    """Its value is a Condition."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[RowInput] = []
        self._rows_box = QVBoxLayout()
        self.add_button = tool_button("add", "", self._add, tr("Add condition"))
        self.joint = DropDown()
        self.joint.addItem(tr("All must hold"), "and")
        self.joint.addItem(tr("Any may hold"), "or")
        self.joint.activated.connect(self._join)
        self.joint.hide()
        footer = QHBoxLayout()
        footer.addWidget(self.add_button)
        footer.addStretch(1)
        footer.addWidget(self.joint, 3)
        self.box.addLayout(self._rows_box)
        self.box.addLayout(footer)

    def inner(self) -> list[FieldInput]:
        return [*self.rows]

    def display(self, value: Condition) -> None:
        while len(self.rows) < len(value.rows):
            row = RowInput()
            row.set_vocabulary(self.vocabulary)
            row.edited.connect(partial(self._change, len(self.rows)))
            row.remove_button.clicked.connect(partial(self._remove, len(self.rows)))
            self.rows.append(row)
            self._rows_box.addWidget(row)
        for number, row in enumerate(self.rows):
            row.setVisible(number < len(value.rows))
            if number < len(value.rows):
                row.show_value(value.rows[number])
            else:
                row.forget()
        self.joint.setCurrentIndex(self.joint.findData(value.joint))
        self.joint.setVisible(len(value.rows) > 1)

    def focus(self, part: str = "", line: int = 0) -> None:
        (self.rows[0].subject if self.value.rows else self.add_button).setFocus()

    def _set_rows(self, rows: list[ConditionRow], gesture: Hashable | None = None) -> None:
        condition = replace(self.value, rows=tuple(rows))
        self.display(condition)
        self.report(condition, gesture)

    def _add(self) -> None:
        self._set_rows([*self.value.rows, subjects(self.vocabulary)[0].first_row(self.vocabulary)])
        self.rows[len(self.value.rows) - 1].subject.setFocus()

    def _change(self, number: int, row: ConditionRow, gesture: Hashable | None) -> None:
        self._set_rows([*self.value.rows[:number], row, *self.value.rows[number + 1 :]], gesture)

    def _remove(self, number: int, _checked: bool = False) -> None:
        self.add_button.setFocus()
        self._set_rows([*self.value.rows[:number], *self.value.rows[number + 1 :]])

    def _join(self) -> None:
        self.report(replace(self.value, joint=self.joint.currentData()))


class ConditionField(FieldInput):
    """Its value is Lua text, which only an edit ever rewrites."""

    def __init__(self, role: str = "precondition") -> None:
        super().__init__()
        self.builder = ConditionBuilder()
        self.script = ScriptField(role, "self.hp < 20")
        self.switch = QToolButton()
        self.switch.setText("Lua")
        self.switch.setCheckable(True)
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.switch.clicked.connect(self._switched)
        self.builder.edited.connect(self._built)
        self.script.edited.connect(self._written)
        self.box.addWidget(self.builder)
        self.box.addWidget(self.script)
        self._in_lua: bool | None = None
        # Whoever last asked for Lua, or for rows, probably wants the same on the next node.
        self._prefers_lua = False

    def inner(self) -> list[FieldInput]:
        return [self.builder, self.script]

    def accessory(self) -> QWidget:
        return self.switch

    def forget(self) -> None:
        super().forget()
        self._in_lua = None

    def display(self, value: str) -> None:
        condition = self._offer_rows(value)
        wanted = self._prefers_lua if self._in_lua is None else self._in_lua
        in_lua = wanted or condition is None
        if in_lua:
            self.script.show_value(value)
        else:
            self.builder.show_value(condition)
        self.switch.setChecked(in_lua)
        self.script.setVisible(in_lua)
        self.builder.setVisible(not in_lua)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        if self.switch.isChecked():
            return self.script.show_problems(problems)
        return [replace(problem, line=0) for problem in problems]

    def focus(self, part: str = "", line: int = 0) -> None:
        (self.script if self.switch.isChecked() else self.builder).focus(part, line)

    def _offer_rows(self, source: str) -> Condition | None:
        condition = read_condition(source)
        if condition is not None and len(condition.rows) > _MOST_ROWS:
            condition = None
        self.switch.setEnabled(condition is not None)
        self.switch.setToolTip(
            tr("Switch between rows and Lua") if condition else tr("Rows cannot show this Lua")
        )
        return condition

    def _switched(self, in_lua: bool) -> None:
        self._prefers_lua = self._in_lua = in_lua
        self.display(self.value)
        self.focus()

    def _built(self, condition: Condition, gesture: Hashable | None) -> None:
        self._in_lua = False
        self.report(str(condition), gesture)

    def _written(self, source: str, gesture: Hashable | None) -> None:
        self._in_lua = True
        self._offer_rows(source)
        self.report(source, gesture)
