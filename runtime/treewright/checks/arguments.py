"""Literal values, against what their declarations allow and what Lua can hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from treewright.files.json.fields import VALUE_LEVELS, describe, is_number, listing
from treewright.files.json.reader import containers
from treewright.findings import Finding, softened, warning
from treewright.model import ARG_TYPES, ArgSpec, Argument, Json, Lua
from treewright.parameters import Demands
from treewright.phrases import Phrase
from treewright.problems import did_you_mean

_WANTED = {
    "number": Phrase("a number"),
    "integer": Phrase("a whole number"),
    "boolean": Phrase("true or false"),
    "string": Phrase("text"),
    "key": Phrase("the name of a blackboard key"),
}
_MOST_LISTED = 8


def check_value(field: str, value: Json) -> Iterator[Finding]:
    """Free-form data."""
    items = [value]
    for part, level in containers(value):
        if level > VALUE_LEVELS:
            yield Finding(
                field,
                Phrase(
                    "this value is nested more deeply than the limit of {value_levels} levels",
                    value_levels=VALUE_LEVELS,
                ),
            )
            return
        if isinstance(part, dict) and part.keys() == {"lua"}:
            yield warning(field, Phrase('{"lua": …} is plain data here; only a whole argument is evaluated'))
        items += part.values() if isinstance(part, dict) else part
    for item in items:
        if isinstance(item, float) and not is_number(item):
            yield Finding(
                field,
                Phrase(
                    "{found} is not a JSON number; in a script, use math.huge or 0/0", found=describe(item)
                ),
            )
        elif type(item) is int and not is_number(item):
            yield Finding(
                field, Phrase("this integer does not fit Lua's 64 bits; write it as text, or with a point")
            )


def check_arguments(
    given: Mapping[str, Argument], specs: Mapping[str, ArgSpec], taker: str, *, is_strict: bool
) -> Iterator[Finding]:
    """A node's arguments. Where `is_strict` is false, an undeclared one is passed on, with a warning."""
    for name, value in given.items():
        field = f"args.{name}"
        if name in specs:
            if not isinstance(value, Lua):
                yield from _check_literal(field, name, value, specs[name])
            continue
        hint = did_you_mean(name, specs) or (
            Phrase("; it takes {choices}", choices=listing(specs)) if specs else Phrase("; it declares none")
        )
        unknown = [Finding(field, Phrase('{taker} has no argument "{name}"', taker=taker, name=name) + hint)]
        yield from unknown if is_strict else softened(unknown)
        yield from check_value(field, value)
    for name, spec in specs.items():
        if spec.required and name not in given:
            yield Finding(
                f"args.{name}",
                Phrase(
                    '{taker} needs the argument "{name}"; give it {wanted}',
                    taker=taker,
                    name=name,
                    wanted=wanted_words(spec),
                ),
            )


def wanted_words(spec: ArgSpec) -> str:
    if spec.many:
        return Phrase("a list")
    if spec.type != "choice":
        return _WANTED.get(spec.type, Phrase("a value"))
    if spec.enum and not 0 < len(spec.choices) <= _MOST_LISTED:
        return Phrase('a value of the enum "{enum}"', enum=spec.enum)
    return listing(spec.choices)


def check_parameter(field: str, name: str, value: Json, demands: Demands) -> list[Finding]:
    """A value for a tree's parameter, against its declaration and then the arguments that it feeds."""
    return list(_check_literal(field, name, value, demands.declared)) or check_feeds(
        field, name, value, demands
    )


def check_feeds(field: str, name: str, value: Json, demands: Demands) -> list[Finding]:
    # With no value, the game may yet give one.
    for feed in demands.feeds if value is not None else ():
        where = Phrase(' (it feeds "{argument}" of {taker})', argument=feed.argument, taker=feed.taker)
        faults = list(_check_literal(field, name, value, feed.spec))
        if faults:
            return [each._replace(message=each.message + where) for each in faults]
    return []


def is_allowed(value: Json, spec: ArgSpec) -> bool:
    return not any(_check_literal("", "", value, spec))


def _check_literal(field: str, name: str, value: Json, spec: ArgSpec) -> Iterator[Finding]:
    if value is None and not spec.required and spec.default is None:
        return
    if spec.many and isinstance(value, list):
        one = replace(spec, many=False, required=True)
        for place, item in enumerate(value, 1):
            yield from _check_literal(field, f"{name}[{place}]", item, one)
        return
    if faults := list(check_value(field, value)) if not isinstance(value, str | bool) else []:
        yield from faults
        if not isinstance(value, dict | list):
            return
    if not _fits(value, spec):
        yield Finding(
            field,
            Phrase(
                '"{name}" should be {wanted}, not {found}',
                name=name,
                wanted=wanted_words(spec),
                found=describe(value),
            )
            + _cure(value, spec),
        )
    elif is_number(value):
        if spec.minimum is not None and value < spec.minimum:
            yield Finding(
                field,
                Phrase(
                    '"{name}" should be at least {minimum}, not {value}',
                    name=name,
                    minimum=spec.minimum,
                    value=value,
                ),
            )
        elif spec.maximum is not None and value > spec.maximum:
            yield Finding(
                field,
                Phrase(
                    '"{name}" should be at most {maximum}, not {value}',
                    name=name,
                    maximum=spec.maximum,
                    value=value,
                ),
            )


def _fits(value: Json, spec: ArgSpec) -> bool:
    if spec.many:
        return False
    match spec.type:
        case "number":
            return is_number(value)
        case "integer":
            return is_number(value) and value == int(value)
        case "boolean":
            return isinstance(value, bool)
        case "string":
            return isinstance(value, str)
        case "key":
            return isinstance(value, str) and (bool(value) or not spec.required)
        case "choice" if spec.enum and not spec.choices:
            # An unknown or empty enum is told of once, where it is named.
            return True
        case "choice":
            return any(
                value == each and isinstance(value, bool) == isinstance(each, bool) for each in spec.choices
            )
    return True


def _cure(value: Json, spec: ArgSpec) -> str:
    if spec.many:
        return Phrase("; put it in [ ]")
    if not isinstance(value, str) or not value:
        return ""
    if spec.type == "choice":
        return did_you_mean(value, [each for each in spec.choices if isinstance(each, str)])
    if value.lower() in ("true", "false") or value.lstrip("-").replace(".", "", 1).isdigit():
        return Phrase("; remove the quotes")
    return Phrase('; an expression is written {"lua": "…"}')


def check_spec(field: str, name: str, spec: ArgSpec) -> Iterator[Finding]:
    """The declaration of a type's argument or a tree's parameter."""
    if spec.type not in ARG_TYPES:
        yield Finding(
            field, Phrase('the type of "{name}" should be {choices}', name=name, choices=listing(ARG_TYPES))
        )
    elif spec.type == "choice" and not (spec.choices or spec.enum):
        yield Finding(
            field, Phrase('"{name}" is a choice with nothing to choose; list its "choices"', name=name)
        )
    elif spec.minimum is not None and spec.maximum is not None and spec.minimum > spec.maximum:
        yield Finding(field, Phrase('the minimum of "{name}" is above its maximum; swap them', name=name))
    elif not spec.required and not isinstance(spec.default, Lua):
        for finding in _check_literal(field, name, spec.default, spec):
            yield finding._replace(message=Phrase("the default: {message}", message=finding.message))
    yield from check_value(field, list(spec.choices))
