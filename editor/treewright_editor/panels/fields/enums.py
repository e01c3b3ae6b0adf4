"""The input for one of a project's enums."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import count
from typing import Any

from PySide6.QtWidgets import QWidget

from treewright.model import Json
from treewright.project import EnumSource, KeysOf
from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.items import ItemsInput
from treewright_editor.widgets.input import FieldInput, example
from treewright_editor.widgets.typed_values import Mistyped, read_number
from treewright_editor.widgets.value_inputs import ChoiceInput, NameInput, SuggestingInput


class _ValueName(NameInput):
    def to_text(self, value: Any) -> str:
        return str(value)


def _unused(values: list[Json]) -> Json:
    if values and not any(isinstance(each, str) for each in values):
        return max(values) + 1
    return next(name for number in count(1) if (name := f"value{number}") not in values)


class _Values(ItemsInput):
    def __init__(self, rename: Callable[[Json, Json], None]) -> None:
        super().__init__(_ValueName, _unused)
        self._rename = rename
        self.add_button.setText(tr("Add value"))

    def change(self, place: int, item: Any, gesture: Hashable | None) -> None:
        old = self.value[place]
        if not isinstance(old, str):
            try:
                item = read_number(item, False)
            except Mistyped as error:
                raise Refused(tr(str(error))) from error
        if item != old:
            self._rename(old, item)


class EnumInput(FieldInput):
    """`rename` is told of this input, and of a value's old and new names."""

    def __init__(
        self, settings: Callable[[], list[str]], rename: Callable[[FieldInput, Json, Json], None]
    ) -> None:
        super().__init__()
        self.kind = ChoiceInput([(tr("Listed here"), False), (tr("A setting's keys"), True)])
        self.kind.setFixedWidth(124)
        self.values = _Values(lambda old, new: rename(self, old, new))
        self.setting = SuggestingInput(settings, example("skills"))
        self.box.setContentsMargins(12, 0, 28, 0)
        self.box.addWidget(self.values)
        self.box.addWidget(self.setting)
        self.kind.edited.connect(self._choose_kind)
        self.values.edited.connect(lambda values, gesture: self.report(tuple(values), gesture))
        self.setting.edited.connect(self._choose_setting)

    def inner(self) -> list[FieldInput]:
        return [self.kind, self.values, self.setting]

    def accessory(self) -> QWidget:
        return self.kind

    def display(self, value: EnumSource) -> None:
        self.kind.show_value(isinstance(value, KeysOf))
        self.setting.setVisible(isinstance(value, KeysOf))
        self.values.setVisible(not isinstance(value, KeysOf))
        if isinstance(value, KeysOf):
            self.setting.show_value(value.setting)
        else:
            self.values.show_value(list(value))

    def _choose_kind(self, from_setting: bool, _gesture: object) -> None:
        source = KeysOf("setting") if from_setting else self.value.also
        self.display(source)
        self.report(source)

    def _choose_setting(self, setting: str, gesture: Hashable | None) -> None:
        if setting:
            self.report(replace(self.value, setting=setting), gesture)
