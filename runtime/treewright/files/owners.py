"""The `owner` of `treewright.json`."""

from __future__ import annotations

from collections.abc import Mapping

from treewright.files.json.fields import (
    ANYTHING,
    FLAG,
    LINES,
    LIST,
    NAMES,
    NUMBER,
    OBJECT,
    TEXT,
    WRONG,
    Fields,
    KeyPath,
    Shape,
    lines_to_json,
    object_or_names,
)
from treewright.files.specs import ARG_TYPE, declarations
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.project import Member, Owner

_MEMBERS = object_or_names({})
_CLASS_SHAPES = {"fields": _MEMBERS, "methods": _MEMBERS}
_OWNER_SHAPES = {"class": TEXT, **_CLASS_SHAPES, "classes": OBJECT}
VALUE_SHAPES = {
    "type": ARG_TYPE,
    "enum": TEXT,
    "choices": LIST,
    "class": TEXT,
    "many": FLAG,
    "optional": FLAG,
    "default": ANYTHING,
    "minimum": NUMBER,
    "maximum": NUMBER,
    "doc": LINES,
}
MEMBER_SHAPES = VALUE_SHAPES | {
    "params": Shape(_MEMBERS.wanted, lambda value: value if isinstance(value, dict) else NAMES.take(value)),
    "deprecated": Shape(
        Phrase("true, or text that says what to use instead"),
        lambda value: {True: "", False: None}[value] if isinstance(value, bool) else TEXT.take(value),
    ),
}


def read_owner(fields: Fields, data: dict[str, Json]) -> Owner:
    values = fields.read(data, _OWNER_SHAPES, None, ("owner",))
    owner = _read_class(fields, values, ("owner",))
    owner.class_name = values.get("class", "")
    classes = {}
    for name, value in fields.named(values.get("classes", {}), ("owner", "classes")):
        place = ("owner", "classes", name)
        if (given := fields.take(place, value, OBJECT)) is not WRONG:
            classes[name] = _read_class(fields, fields.read(given, _CLASS_SHAPES, None, place), place)
    owner.classes = classes
    return owner


def _read_class(fields: Fields, groups: dict[str, Json], place: KeyPath) -> Owner:
    read = {key: _read_members(fields, groups[key], (*place, key)) for key in groups if key in _CLASS_SHAPES}
    return Owner(read.get("fields", {}), read.get("methods", {}))


def _read_members(
    fields: Fields, data: dict[str, Json], place: KeyPath, shapes: Mapping[str, Shape] = MEMBER_SHAPES
) -> dict[str, Member]:
    members = {}
    for name, value in declarations(fields, data, place, '{"type": "number", "doc": "…"}'):
        given = {"type": value} if isinstance(value, str) else value
        values = fields.read(given, shapes, None, (*place, name), {"min": "minimum", "max": "maximum"})
        for key in ("default", "choices"):
            if key in values and fields.data((*place, name, key), values[key]) is WRONG:
                del values[key]
        values["choices"] = tuple(values.get("choices", ()))
        values["class_name"] = values.pop("class", "")
        if (values.get("enum") or values["choices"]) and "type" not in given:
            values["type"] = "choice"
        if isinstance(params := values.get("params"), dict):
            values["takes"] = _read_members(fields, params, (*place, name, "params"), VALUE_SHAPES)
            values["params"] = tuple(values["takes"])
        members[name] = Member(**values)
    return members


def owner_to_json(owner: Owner) -> dict[str, Json]:
    values = {
        "class": owner.class_name,
        "fields": _members_to_json(owner.fields),
        "methods": _members_to_json(owner.methods),
        "classes": {name: owner_to_json(each) for name, each in owner.classes.items()},
    }
    return {key: value for key, value in values.items() if value}


def _members_to_json(members: dict[str, Member]) -> dict[str, Json]:
    return {name: _member_to_json(each) for name, each in members.items()}


def _member_to_json(member: Member) -> dict[str, Json]:
    values = {
        "type": "" if member.type == "any" and not (member.enum or member.choices) else member.type,
        "enum": member.enum,
        "choices": list(member.choices),
        "class": member.class_name,
        "many": member.many,
        "optional": member.optional,
        "default": member.default,
        "minimum": member.minimum,
        "maximum": member.maximum,
        "params": _members_to_json(member.parameters) if member.takes else list(member.params),
        "deprecated": member.deprecated or member.deprecated is not None,
        "doc": lines_to_json(member.doc),
    }
    may_be_zero = ("default", "minimum", "maximum")
    return {
        key: value for key, value in values.items() if (value is not None if key in may_be_zero else value)
    }
