"""Inputs for the owner's members, and for the places of the game's Lua that declare more."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from treewright.project import Member
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.arguments import fits
from treewright_editor.panels.fields.declarations import RangeInput, RecordInput
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.entries import EntriesInput
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.input import FieldInput, example
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.value_inputs import CheckInput, JsonInput, ListInput, TextInput

_NUMBERS = ("number", "integer")
# A game may annotate thousands of fields. The rest get a range as one of the owner's fields.
_MOST_RANGES = 60


class _MemberInput(RecordInput):
    def __init__(self) -> None:
        super().__init__()
        self.form.add("many", "", CheckInput(tr("A list of these")))

    def changed(self, key: str, value: Any) -> Member:
        member: Member = replace(self.value, **{key: value})
        return member

    def write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        is_range = key == "range"
        member = (
            replace(self.value, minimum=value[0], maximum=value[1]) if is_range else self.changed(key, value)
        )
        if key == "type" and value != "choice":
            member = replace(member, enum="", choices=())
        if key == "type" and value not in _NUMBERS:
            member = replace(member, minimum=None, maximum=None)
        if key in ("type", "enum", "many") and not fits(member.default, self.vocabulary.resolved(member)):
            member = replace(member, default=None)
        self.display(member)
        self.report(member, gesture)


class ValueInput(_MemberInput):
    """A field, or a method's parameter."""

    def __init__(self) -> None:
        super().__init__()
        self.form.add("range", tr("Range"), RangeInput())
        self.form.add("default", tr("Default"), JsonInput())
        self.form.add("optional", "", CheckInput(tr("May be nil")))
        self.form.add("doc", tr("Help"), TextInput())

    def display(self, value: Member) -> None:
        values: dict[str, Any] = {"default": value.default, "optional": value.optional}
        if value.type in _NUMBERS:
            values["range"] = (value.minimum, value.maximum)
        self.show_form(values, value)


class MethodInput(_MemberInput):
    def __init__(self) -> None:
        super().__init__()
        first = ("value", Member(optional=True))
        params = EntriesInput("params", ValueInput, tr("Add parameter"), first, stacked=True)
        self.form.add("params", tr("Takes"), params, stacked=True)
        self.form.add("doc", tr("Help"), TextInput())

    def display(self, value: Member) -> None:
        self.show_form({"params": value.parameters}, value)

    def changed(self, key: str, value: Any) -> Member:
        if key != "params":
            return super().changed(key, value)
        takes = {name: each for name, each in value.items() if each != Member(optional=True)}
        member: Member = replace(self.value, params=tuple(value), takes=takes)
        return member


class AnnotatedRangesInput(FieldInput):
    """A range for each annotated number. Its value is the project's own fields, which hold the ranges."""

    def __init__(self) -> None:
        super().__init__()
        self.numbers: dict[str, Member] = {}
        self.form = Form(self._write)
        self.box.addWidget(self.form)

    def offer(self, annotated: dict[str, Member]) -> None:
        numbers = [
            (name, it)
            for name, it in annotated.items()
            if it.type in _NUMBERS and not it.many and not it.is_internal(name)
        ]
        self.numbers = dict(numbers[:_MOST_RANGES])
        for name, member in self.numbers.items():
            if name not in self.form.rows:
                self.form.add(name, name, RangeInput(), member.doc)
        if self.has_value:
            self.display(self.value)

    def inner(self) -> list[FieldInput]:
        return [self.form[name] for name in self.numbers]

    def display(self, value: dict[str, Member]) -> None:
        members = {name: value.get(name, it) for name, it in self.numbers.items()}
        self.form.show_values({name: (it.minimum, it.maximum) for name, it in members.items()})

    def _write(self, name: str, ends: Any, gesture: Hashable | None) -> None:
        plain = Member(self.numbers[name].type)
        member = replace(self.value.get(name, plain), minimum=ends[0], maximum=ends[1])
        fields = self.value | {name: member}
        if member == plain:
            del fields[name]
        self.report(fields, gesture)


class PlacesInput(ListInput):
    """Files and folders, typed with commas between. `browse` adds one."""

    def __init__(self, browse: Callable[[], str | None], placeholder: str) -> None:
        super().__init__(example(placeholder))
        self._browse = browse
        self.button = tool_button("folder", tr("Add a folder…"), self._add)
        self.box.addLayout(hbox(self.line, self.button))

    def _add(self) -> None:
        if (path := self._browse()) is not None and path not in self.value:
            places = (*self.value, path)
            self.display(places)
            self.report(places)
