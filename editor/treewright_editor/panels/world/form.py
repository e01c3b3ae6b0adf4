"""The form of the settings that are not tables."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from PySide6.QtGui import QFontDatabase

from treewright.model import ArgSpec, Json
from treewright.problems import Problem
from treewright_editor.document import Workspace
from treewright_editor.i18n import tr
from treewright_editor.panels.world.values import Offers, is_spelled, read_setting, setting_text
from treewright_editor.translations.argument_labels import spelled_out
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.grid.cell_values import read_cell
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.panels import FormPanel
from treewright_editor.widgets.value_inputs import (
    CheckInput,
    ChoiceInput,
    NoteInput,
    NumberInput,
    TextInput,
    choice_label,
)

_WIDEST = 640


class _TypedInput(TextInput):
    """Text that is read as a cell of a table would be."""

    def __init__(self, spec: ArgSpec) -> None:
        super().__init__()
        self.spec = spec

    def to_text(self, value: Any) -> str:
        return setting_text(value, self.spec)

    def typed(self, text: str) -> None:
        self.read(text, lambda text: (read_setting if is_spelled(self.spec) else read_cell)(text, self.spec))


def setting_input(spec: ArgSpec) -> FieldInput:
    if spec.type == "lines":
        lines = NoteInput()
        lines.text.setStyleSheet(
            f'font-family: "{QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()}"'
        )
        return lines
    if spec.type == "boolean" and not spec.many:
        return CheckInput()
    if spec.type == "choice" and not spec.many:
        return ChoiceInput()
    is_number = spec.type in ("number", "integer") and not spec.many
    typed = (
        NumberInput(spec.type == "integer", spec.minimum, spec.maximum) if is_number else _TypedInput(spec)
    )
    typed.line.setPlaceholderText(setting_text(spec.default, spec))
    return typed


class SettingsForm(FormPanel):
    def __init__(self, workspace: Workspace, offers: Offers) -> None:
        super().__init__()
        self._workspace = workspace
        self._specs = {name: spec for name, spec in offers.declared.items() if isinstance(spec, ArgSpec)}
        self.form = Form(self._write)
        self.form.setMaximumWidth(_WIDEST)
        for name, spec in self._specs.items():
            self.form.add(name, tr(spelled_out(name)), setting_input(offers.spec(spec)), tr(spec.doc))
        self.column.addWidget(self.form)

    def refresh(self) -> None:
        self.form.show_values({name: self._shown(name) for name in self._specs})

    def read(self, offers: Offers, problems: list[Problem]) -> None:
        for name, declared in self._specs.items():
            spec, field = offers.spec(declared), self.form[name]
            if isinstance(field, ChoiceInput):
                absent = [(tr("none"), None)] if spec.default is None and not spec.required else []
                field.set_options(
                    [*absent, *((choice_label(spec.shown(each)), each) for each in spec.choices)]
                )
            elif isinstance(field, _TypedInput):
                field.spec = spec
        self.refresh()
        self.form.show_problems(problems, "settings.")

    def _shown(self, name: str) -> Json:
        value, field = self._workspace.project.settings.get(name), self.form[name]
        if value is None and not isinstance(field, TextInput):
            value = self._specs[name].default
        if not isinstance(field, NoteInput):
            return value
        # A line that has only been begun stays in the field.
        if field.has_value and field.value.splitlines() == value:
            return field.value
        return "\n".join(map(str, value)) if isinstance(value, list) else str(value or "")

    def _write(self, name: str, value: Any, gesture: Hashable | None) -> None:
        if self._specs[name].type == "lines":
            value = value.splitlines()
        with self._workspace.edit_project(tr("Edit world settings"), gesture) as project:
            if value is None:
                project.settings.pop(name, None)
            else:
                project.settings[name] = value
