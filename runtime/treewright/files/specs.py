"""Arguments and their declarations, which trees and projects write alike."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.files.json.fields import (
    ANYTHING,
    FLAG,
    LINES,
    LIST,
    NUMBER,
    OBJECT,
    TEXT,
    WRONG,
    Fields,
    KeyPath,
    describe,
    lines_to_json,
    listing,
    one_of,
)
from treewright.files.translations import SPEC_WORDS, read_translations, translations_to_json
from treewright.model import ARG_TYPES, ArgSpec, Argument, Json, Lua
from treewright.phrases import Phrase

ARG_TYPE = one_of(ARG_TYPES)
SPEC_SHAPES = {
    "type": ARG_TYPE,
    "enum": TEXT,
    "choices": LIST,
    "many": FLAG,
    "default": ANYTHING,
    "minimum": NUMBER,
    "maximum": NUMBER,
    "doc": LINES,
    "translations": OBJECT,
}


def read_argument(fields: Fields, place: KeyPath, value: Json) -> Argument:
    """The argument, or WRONG."""
    value = fields.data(place, value)
    if not isinstance(value, dict) or value.keys() != {"lua"}:
        return value
    source = LINES.take(value["lua"])
    if source is WRONG:
        reason = Phrase('"lua" should be an expression in quotes, not {found}', found=describe(value["lua"]))
        fields.keep(place, value, reason)
        return WRONG
    return Lua(source)


def argument_to_json(value: Argument) -> Json:
    return {"lua": lines_to_json(value.source)} if isinstance(value, Lua) else value


def declarations(
    fields: Fields, data: dict[str, Json], place: KeyPath, example: str
) -> Iterator[tuple[str, Json]]:
    """The names that are declared by an object like `example`, or by just the name of a type."""
    for name, value in fields.named(data, place):
        if isinstance(value, dict) or value in ARG_TYPES:
            yield name, value
        else:
            reason = Phrase(
                '"{name}" should be declared like {example}, or as {choices}',
                name=name,
                example=example,
                choices=listing(ARG_TYPES),
            )
            fields.keep((*place, name), value, reason)


def read_specs(fields: Fields, data: dict[str, Json], place: KeyPath) -> dict[str, ArgSpec]:
    return {
        name: _read_spec(fields, {"type": value} if isinstance(value, str) else value, (*place, name))
        for name, value in declarations(fields, data, place, '{"type": "number", "default": 1}')
    }


def _read_spec(fields: Fields, data: dict[str, Json], place: KeyPath) -> ArgSpec:
    extra: dict[str, Json] = {}
    values = fields.read(data, SPEC_SHAPES, extra, place, {"min": "minimum", "max": "maximum"})
    default = read_argument(fields, (*place, "default"), values.pop("default", None))
    choices = fields.data((*place, "choices"), values.pop("choices", []))
    choices = () if choices is WRONG else tuple(choices)
    if choices and values.get("enum"):
        reason = Phrase('a choice has either "enum" or "choices"; remove one')
        fields.keep((*place, "choices"), data["choices"], reason)
        choices = ()
    values.setdefault("type", "choice" if (choices or values.get("enum")) and "type" not in data else "any")
    values["translations"] = read_translations(fields, values.get("translations", {}), SPEC_WORDS, place)
    required = "default" not in data or default is WRONG
    return ArgSpec(
        default=None if required else default, required=required, choices=choices, extra=extra, **values
    )


def spec_to_json(spec: ArgSpec) -> dict[str, Json]:
    data: dict[str, Json] = {}
    if spec.type != "any" or spec.choices or spec.enum:
        data["type"] = spec.type
    if spec.enum:
        data["enum"] = spec.enum
    elif spec.choices:
        data["choices"] = list(spec.choices)
    if spec.many:
        data["many"] = True
    if not spec.required:
        data["default"] = argument_to_json(spec.default)
    if spec.minimum is not None:
        data["minimum"] = spec.minimum
    if spec.maximum is not None:
        data["maximum"] = spec.maximum
    if spec.doc:
        data["doc"] = lines_to_json(spec.doc)
    if spec.translations:
        data["translations"] = translations_to_json(spec.translations)
    return data | spec.extra
