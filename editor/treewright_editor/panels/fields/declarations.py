"""Inputs for what a tree or a project declares: arguments and modules."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLabel, QWidget

from treewright.model import ARG_TYPES, ArgSpec, Argument, Lua, choice_key
from treewright.project import Member, Module
from treewright_editor.code_pages import encoding_choices
from treewright_editor.i18n import tr, translatable
from treewright_editor.panels.fields.arguments import ArgumentInput, fits
from treewright_editor.panels.fields.translations import TranslationsInput
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.input import FieldInput, example
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.value_inputs import (
    CheckInput,
    ChoiceInput,
    ListInput,
    NumberInput,
    PathInput,
    TextInput,
)
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_TYPE_NAMES = {
    "number": translatable("Number"),
    "integer": translatable("Whole number"),
    "boolean": translatable("True or false"),
    "string": translatable("Text"),
    "choice": translatable("Choice"),
    "key": translatable("Blackboard key"),
    "any": translatable("Anything"),
}


def _type_choice() -> ChoiceInput:
    choice = ChoiceInput((tr(_TYPE_NAMES[name]), name) for name in ARG_TYPES)
    choice.setFixedWidth(124)
    return choice


class RangeInput(FieldInput):
    """Its value is a pair of the least and the most, each of which may be None."""

    def __init__(self) -> None:
        super().__init__()
        self.least, self.most = NumberInput(), NumberInput()
        self.least.line.setPlaceholderText(tr("least"))
        self.most.line.setPlaceholderText(tr("most"))
        self.box.addLayout(hbox(self.least, QLabel("–"), self.most))
        self.least.remarks_box = self.most.remarks_box = self.box
        self.least.edited.connect(lambda value, gesture: self.report((value, self.value[1]), gesture))
        self.most.edited.connect(lambda value, gesture: self.report((self.value[0], value), gesture))

    def inner(self) -> list[FieldInput]:
        return [self.least, self.most]

    def display(self, value: tuple[float | None, float | None]) -> None:
        self.least.show_value(value[0])
        self.most.show_value(value[1])


class RecordInput(FieldInput):
    """Its value is a dataclass with a `type`, which is chosen beside its name."""

    def __init__(self) -> None:
        super().__init__()
        self.type = _type_choice()
        self.type.edited.connect(lambda value, gesture: self.write("type", value, gesture))
        self.form = Form(self.write)
        self.form.box.setContentsMargins(12, 0, 28, 0)
        self.form.box.setSpacing(4)
        self.box.addWidget(self.form)
        self.enum = self.form.add("enum", tr("Enum"), ChoiceInput(), tr("Enums are declared in Settings"))

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        is_changed = vocabulary.enums != self.vocabulary.enums
        super().set_vocabulary(vocabulary)
        if is_changed:
            self.revert()

    def show_form(self, values: dict[str, Any], declared: ArgSpec | Member) -> None:
        self.type.show_value(declared.type)
        self.enum.set_options([(tr("none"), ""), *((name, name) for name in self.vocabulary.enums)])
        if declared.type == "choice" or declared.enum:
            values["enum"] = declared.enum
        self.form.show_values(values | {"many": declared.many, "doc": declared.doc})

    def inner(self) -> list[FieldInput]:
        return [self.type, *(row.input for row in self.form.rows.values())]

    def accessory(self) -> QWidget:
        return self.type

    def focus(self, part: str = "", line: int = 0) -> None:
        if not self.form.focus(part, line):
            self.type.setFocus()

    def write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        raise NotImplementedError


def fitting_default(spec: ArgSpec) -> Argument:
    """As much of the default as the changed declaration allows."""
    if fits(spec.default, spec):
        return spec.default
    one = replace(spec, many=False)
    items = spec.default if isinstance(spec.default, list) else [spec.default]
    kept = [item for item in items if item is not None and fits(item, one)]
    if spec.many:
        return kept
    return next(iter([*kept, *spec.choices]), {"number": 0, "integer": 0, "boolean": False}.get(spec.type))


class SpecInput(RecordInput):
    def __init__(self) -> None:
        super().__init__()
        self.form.add("choices", tr("Choices"), ListInput(example("bite, roar"), of_json=True))
        self.form.add("many", "", CheckInput(tr("A list of these")))
        self.default = self.form.add("default", tr("Default"), ArgumentInput(ArgSpec()))
        self.form.add("range", tr("Range"), RangeInput())
        self.form.add("doc", tr("Help"), TextInput())
        self.form.add("required", "", CheckInput(tr("Must always be given")))
        self.translations = self.form.add("translations", "", TranslationsInput("title"))

    def display(self, value: ArgSpec) -> None:
        known = self.vocabulary.resolved(value)
        self.default.set_spec(ArgSpec(value.type, choices=known.choices, many=value.many, names=known.names))
        self.translations.offer_choices([choice_key(each) for each in known.choices])
        values: dict[str, Any] = {"required": value.required, "translations": value.translations}
        if not value.required:
            values["default"] = value.default
        if value.type == "choice" and not value.enum:
            values["choices"] = value.choices
        if value.type in ("number", "integer"):
            values["range"] = (value.minimum, value.maximum)
        self.show_form(values, value)

    def write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        changed = {"minimum": value[0], "maximum": value[1]} if key == "range" else {key: value}
        spec: ArgSpec = replace(self.value, **changed)
        if key == "type":
            if value != "choice":
                spec.choices, spec.enum = (), ""
            if value not in ("number", "integer"):
                spec.minimum = spec.maximum = None
        if key == "enum":
            # Leaving an enum keeps its values, to go on from.
            spec.choices = () if value else self.vocabulary.resolved(self.value).choices
        if key in ("type", "choices", "enum", "many") and not isinstance(spec.default, Lua):
            spec.default = fitting_default(self.vocabulary.resolved(spec))
        if spec.required:
            spec.default = None
        self.display(spec)
        self.report(spec, gesture)


class ModuleInput(FieldInput):
    def __init__(self, browse: Callable[[], str | None]) -> None:
        super().__init__()
        self.kind = ChoiceInput([(tr("Embedded file"), "path"), (tr("Game's module"), "require")])
        self.kind.setFixedWidth(124)
        self.place = PathInput(browse)
        self.box.setContentsMargins(12, 0, 28, 0)
        self.box.addWidget(self.place)
        others = [each for each in encoding_choices() if each[1] != "utf-8"]
        self.encoding = ChoiceInput([("UTF-8", ""), *others])
        self.encoding.setToolTip(tr("The encoding of the module's file"))
        self.box.addWidget(self.encoding)
        self.encoding.edited.connect(self._write)
        self.kind.edited.connect(self._write)
        self.place.edited.connect(self._write)

    def inner(self) -> list[FieldInput]:
        return [self.kind, self.place, self.encoding]

    def accessory(self) -> QWidget:
        return self.kind

    def display(self, value: Module) -> None:
        self.kind.show_value("require" if value.require else "path")
        self.place.show_value(value.require or value.path)
        self.encoding.show_value(value.encoding)
        self._follow_kind()

    def _follow_kind(self) -> None:
        embeds = self.kind.value == "path"
        self.place.button.setVisible(embeds)
        self.encoding.setVisible(embeds)
        self.place.line.setPlaceholderText(example("lib/fuzzy.lua" if embeds else "game.skills"))

    def focus(self, part: str = "", line: int = 0) -> None:
        self.place.focus()

    def _write(self, _value: object, gesture: Hashable | None) -> None:
        self._follow_kind()
        embedded = Module(self.place.value, encoding=self.encoding.value)
        self.report(embedded if self.kind.value == "path" else Module(require=self.place.value), gesture)
