"""A column of labelled inputs, each tied to a place in the model."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.vocabulary import ScriptVocabulary

Write: TypeAlias = Callable[[str, Any, Hashable | None], None]
AnInput = TypeVar("AnInput", bound=FieldInput)
LABEL_WIDTH = 84


def is_within(field: str, key: str) -> bool:
    return field == key or field.startswith(key + ".")


class FormRow(QWidget):
    def __init__(self, label: str, editor: FieldInput, tip: str, stacked: bool) -> None:
        super().__init__()
        self.input = editor
        self.label = wrapping_label(label, "section" if stacked else "caption")
        self.label.setToolTip(theme.plain_tooltip(tip))
        self.messages = ProblemsLabel()
        editor.setAccessibleName(label)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 6 if stacked else 0, 0, 0)
        box.setSpacing(4)
        if stacked:
            heading = hbox()
            heading.addWidget(self.label, 1)
            if accessory := editor.accessory():
                heading.addWidget(accessory)
            box.addLayout(heading)
            box.addWidget(editor)
        else:
            line = hbox(self.label, editor) if label else hbox(editor)
            self.label.setFixedWidth(LABEL_WIDTH)
            self.label.setMinimumHeight(24)
            line.setAlignment(self.label, Qt.AlignmentFlag.AlignTop)
            line.setStretchFactor(editor, 1)
            box.addLayout(line)
        if not label or not stacked:
            editor.setToolTip(theme.plain_tooltip(tip))
        box.addWidget(self.messages)


class Form(QWidget):
    """`write(key, value, gesture)` is told of each edit."""

    def __init__(self, write: Write) -> None:
        super().__init__()
        self._write = write
        self.rows: dict[str, FormRow] = {}
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(6)

    def add(self, key: str, label: str, editor: AnInput, tip: str = "", stacked: bool = False) -> AnInput:
        self.rows[key] = row = FormRow(label, editor, tip, stacked)
        self.box.addWidget(row)
        editor.edited.connect(lambda value, gesture: self._write(key, value, gesture))
        return editor

    def __getitem__(self, key: str) -> FieldInput:
        return self.rows[key].input

    def show_values(self, values: dict[str, Any], vocabulary: ScriptVocabulary | None = None) -> None:
        """Rows that are given no value are hidden."""
        for key, row in self.rows.items():
            if key in values:
                if vocabulary is not None:
                    row.input.set_vocabulary(vocabulary)
                row.input.show_value(values[key])
            row.setVisible(key in values)

    def forget(self) -> None:
        for row in self.rows.values():
            row.input.forget()

    def show_problems(self, problems: Iterable[Problem], prefix: str = "") -> list[Problem]:
        """Puts each under its row, and returns those that have none."""
        left = list(problems)
        for key, row in self.rows.items():
            if not row.isHidden():
                own = [problem for problem in left if is_within(problem.field, prefix + key)]
                left = [problem for problem in left if not is_within(problem.field, prefix + key)]
                row.messages.show_problems(row.input.show_problems(own))
        return left

    def focus(self, field: str, line: int = 0) -> bool:
        for key, row in self.rows.items():
            if is_within(field, key) and not row.isHidden():
                row.input.focus(field[len(key) + 1 :], line)
                return True
        return False
