"""A node's arguments: a typed widget for each, which can give way to a field or to Lua."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from treewright.lua.literals import lua_value
from treewright.model import ArgSpec, Argument, Lua, Translation
from treewright.nodetypes import show_argument
from treewright.problems import Problem
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.panels.fields.items import ItemsInput
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.scripting.subjects import Subject, subjects
from treewright_editor.translations.argument_labels import argument_label, translated_spec
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.form import Form, is_within
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import literal
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.typed_values import Mistyped, read_value
from treewright_editor.widgets.value_inputs import (
    CheckInput,
    ChoiceInput,
    JsonInput,
    NumberInput,
    SuggestingInput,
    TextInput,
    choice_label,
)
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_PYTHON_TYPES = {
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "string": (str,),
    "key": (str,),
}
_KEPT_FORMS = 24


def fits(value: Argument, spec: ArgSpec) -> bool:
    if spec.many:
        return isinstance(value, list) and all(fits(item, replace(spec, many=False)) for item in value)
    if spec.type == "choice":
        return value in spec.choices
    return spec.type == "any" or type(value) in _PYTHON_TYPES.get(spec.type, ())


def _fresh_item(spec: ArgSpec, items: list[Any]) -> Any:
    if spec.type == "choice" and spec.choices:
        return next((each for each in spec.choices if each not in items), spec.choices[0])
    least = spec.minimum or 0
    return {"number": least, "integer": int(least), "boolean": False}.get(spec.type, "")


class ArgumentSource(Enum):
    VALUE = auto()
    FIELD = auto()
    LUA = auto()


class KeyInput(SuggestingInput):
    """A blackboard key, with a button that declares one that is new."""

    def __init__(self, declare: Callable[[str], None] | None) -> None:
        super().__init__(lambda: self.vocabulary.blackboard)
        self._can_declare = declare is not None
        self.declare_button = tool_button(
            "add", tr("Add this key to the blackboard"), lambda: declare and declare(self.value)
        )
        self.declare_button.hide()
        self.row.addWidget(self.declare_button)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._offer()

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        super().set_vocabulary(vocabulary)
        self._offer()

    def _offer(self) -> None:
        is_new = isinstance(self.value, str) and self.value not in {"", *self.vocabulary.blackboard}
        self.declare_button.setVisible(self._can_declare and is_new)


class ArgumentInput(FieldInput):
    """Its value is the argument as given, or None where the default stands."""

    def __init__(
        self,
        spec: ArgSpec,
        declare: Callable[[str], None] | None = None,
        is_event: bool = False,
        name: str = "",
    ) -> None:
        super().__init__()
        self._spec, self._declare, self._is_event = spec, declare, is_event
        self._name = name
        self._inputs: dict[str, FieldInput] = {}
        self._chosen: ArgumentSource | None = None
        self.active: FieldInput | None = None
        self.source_button = tool_button("more", tr("Use a fixed value, a field or Lua"))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.source_button.setMenu(self.menu)
        self.parameter_button = tool_button("params", tr("Make this a parameter"), self._make_parameter)
        self.parameter_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._line = hbox(self.parameter_button, self.source_button)
        self._line.setAlignment(self.parameter_button, Qt.AlignmentFlag.AlignTop)
        self._line.setSpacing(2)
        self._line.setAlignment(self.source_button, Qt.AlignmentFlag.AlignTop)
        self.box.addLayout(self._line)

    def inner(self) -> list[FieldInput]:
        return [*self._inputs.values()]

    def forget(self) -> None:
        super().forget()
        self._chosen = None

    def set_spec(self, spec: ArgSpec) -> None:
        if spec != self._spec:
            self._spec, self.active = spec, None
            while self._inputs:
                _, stale = self._inputs.popitem()
                stale.hide()
                stale.deleteLater()
            self.forget()

    def _fields(self) -> list[Subject]:
        plain = [each for each in subjects(self.vocabulary) if each.params is None and each.lua != "now"]
        return [each for each in plain if not each.lua.startswith("args")]

    def display(self, value: Argument) -> None:
        shown: Any = value
        if isinstance(value, Lua):
            is_field = self._chosen is not ArgumentSource.LUA and value.source in {
                s.lua for s in self._fields()
            }
            kind, shown = "field" if is_field else "lua", value.source
        elif self._spec.many and (value is None or isinstance(value, list)):
            default = self._spec.default if isinstance(self._spec.default, list) else []
            kind, shown = "list", default if value is None else value
        elif self._spec.many:
            # A lone value is a mistake that any edit of the list mends.
            kind, shown = "list", [value]
        elif value is None or self._spec.type == "choice" or fits(value, self._spec):
            kind = self._spec.type
            if value is None and kind in ("boolean", "choice"):
                shown = None if isinstance(self._spec.default, Lua) else self._spec.default
        else:
            kind = "any"
        self.active = active = self._inputs.get(kind) or self._make(kind)
        self._list_fields()
        active.show_value("" if shown is None and kind in ("string", "key") else shown)
        for each in self._inputs.values():
            if each is not active:
                each.forget()
            each.setVisible(each is active)
        mark = {"field": "key", "lua": "code"}.get(kind)
        self.source_button.setIcon(icon(mark, "accent") if mark else icon("more", "caption"))
        self._offer_parameter()

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        super().set_vocabulary(vocabulary)
        self._list_fields()
        self._offer_parameter()

    @property
    def _effective(self) -> Argument:
        return self._spec.default if not self.has_value or self.value is None else self.value

    def _offer_parameter(self) -> None:
        is_fixed = not isinstance(self._effective, Lua)
        self.parameter_button.setVisible(is_fixed and self.vocabulary.make_parameter is not None)

    def _make_parameter(self) -> None:
        spec, value = self._spec, self._effective
        declared = replace(
            spec,
            default=value,
            required=spec.required and value is None,
            choices=() if spec.enum else spec.choices,
            doc="",
            extra={},
            names={},
            translations={
                language: Translation(choices=words.choices)
                for language, words in spec.translations.items()
                if words.choices
            },
        )
        if make := self.vocabulary.make_parameter:
            make(self._name, declared, lambda lua: self._use(ArgumentSource.FIELD, Lua(lua)))
            # By now the new parameter is among the fields.
            self.revert()

    def _list_fields(self) -> None:
        field = self._inputs.get("field")
        if isinstance(field, ChoiceInput) and field is self.active:
            field.set_options([(each.lua, each.lua) for each in self._fields()])
            if isinstance(self.value, Lua):
                field.show_value(self.value.source)

    def _widget(self, kind: str) -> FieldInput:
        spec = self._spec
        made: FieldInput
        match kind:
            case "list":
                made = ItemsInput(partial(self._widget, spec.type), partial(_fresh_item, spec))
            case "lua":
                made = ScriptField("argument")
            case "field":
                made = ChoiceInput()
            case "number" | "integer":
                made = NumberInput(kind == "integer", spec.minimum, spec.maximum)
            case "boolean":
                made = CheckInput()
            case "choice":
                made = ChoiceInput((choice_label(spec.shown(choice)), choice) for choice in spec.choices)
            case "key":
                made = KeyInput(self._declare)
            case "string":
                made = SuggestingInput(lambda: self.vocabulary.events) if self._is_event else TextInput()
            case _:
                made = JsonInput("")
        return made

    def _make(self, kind: str) -> FieldInput:
        spec, made = self._spec, self._widget(kind)
        if isinstance(made, TextInput | SuggestingInput):
            absent = tr("required") if spec.required else tr("none")
            made.line.setPlaceholderText(absent if spec.default is None else show_argument(spec.default))
        made.set_vocabulary(self.vocabulary)
        made.edited.connect(partial(self._edited, kind))
        self._inputs[kind] = made
        self._line.insertWidget(0, made, 1)
        return made

    def _edited(self, kind: str, value: Any, gesture: Hashable | None) -> None:
        if kind in ("lua", "field"):
            self._chosen = ArgumentSource.LUA if kind == "lua" else ArgumentSource.FIELD
            value = Lua(value)
        self.report(None if value == "" and kind in ("string", "key") else value, gesture)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        return self.active.show_problems(problems) if self.active else problems

    def focus(self, part: str = "", line: int = 0) -> None:
        if self.active is not None:
            self.active.focus(part, line)

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addAction(icon("edit"), tr("Fixed value"), self._use_value)
        groups = {tr("Blackboard"): self.menu.addMenu(icon("key"), tr("Blackboard"))}
        if not self.vocabulary.blackboard:
            groups[tr("Blackboard")].addAction(tr("No keys yet")).setEnabled(False)
        for field in self._fields():
            if field.group not in groups:
                groups[field.group] = self.menu.addMenu(icon("key"), field.group)
            use = partial(self._use, ArgumentSource.FIELD, Lua(field.lua))
            groups[field.group].addAction(literal(field.label), use)
        self.menu.addAction(icon("code"), tr("Lua expression"), self._use_lua)
        if self.parameter_button.isEnabled() and not self.parameter_button.isHidden():
            self.menu.addAction(icon("params"), tr("Make this a parameter") + "…", self._make_parameter)
        self.menu.addSeparator()
        reset = self.menu.addAction(
            icon("reset"), tr("Reset"), partial(self._use, ArgumentSource.VALUE, None)
        )
        reset.setEnabled(self.value is not None)

    def _use(self, source: ArgumentSource, value: Argument) -> None:
        self._chosen = source
        self.report(value)
        self.display(value)
        self.focus()

    def _use_value(self) -> None:
        value = self.value
        if isinstance(value, Lua):
            # Lua that is just a number, a string or a truth value carries over.
            try:
                parsed = read_value(value.source, takes_percent=False)
            except Mistyped:
                parsed = None
            value = None if parsed == value.source else parsed
        self._use(ArgumentSource.VALUE, value)

    def _use_lua(self) -> None:
        value = self._effective
        if not isinstance(value, Lua):
            value = Lua("" if value is None else lua_value(value))
        self._use(ArgumentSource.LUA, value)


class ArgumentsInput(FieldInput):
    """Its value is a node's `args`. Forms are kept, since making widgets costs more than filling them."""

    def __init__(self, declare: Callable[[str], None]) -> None:
        super().__init__()
        self._declare = declare
        self._forms: dict[str, Form] = {}
        self.form: Form | None = None

    def inner(self) -> list[FieldInput]:
        return [row.input for row in self.form.rows.values()] if self.form else []

    def set_specs(self, specs: dict[str, ArgSpec], builtin: bool) -> None:
        signature = repr((specs, builtin))
        form = self._forms.pop(signature, None) or self._make(specs, builtin)
        self._forms[signature] = form
        if form is not self.form:
            if self.form is not None:
                self.form.hide()
            self.form = form
            self.forget()
            self.set_vocabulary(self.vocabulary)
            form.show()
        if len(self._forms) > _KEPT_FORMS:
            self._forms.pop(next(iter(self._forms))).deleteLater()

    def _make(self, specs: dict[str, ArgSpec], builtin: bool) -> Form:
        form = Form(self._write)
        for name, declared in specs.items():
            spec = translated_spec(declared, builtin)
            editor = ArgumentInput(spec, self._declare, is_event=name == "event", name=name)
            form.add(name, argument_label(name, spec, builtin), editor, f"args.{name}\n{spec.doc}".strip())
        self.box.addWidget(form)
        return form

    def display(self, value: dict[str, Argument]) -> None:
        if self.form is not None:
            self.form.show_values({name: value.get(name) for name in self.form.rows})

    def _write(self, name: str, value: Argument, gesture: Hashable | None) -> None:
        args = {k: v for k, v in (self.value | {name: value}).items() if k != name or value is not None}
        self.report(args, gesture)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        return self.form.show_problems(problems, "args.") if self.form else problems

    def focus(self, part: str = "", line: int = 0) -> None:
        if self.form is not None and self.form.rows:
            known = any(is_within(part, name) for name in self.form.rows)
            self.form.focus(part if known else next(iter(self.form.rows)), line)
