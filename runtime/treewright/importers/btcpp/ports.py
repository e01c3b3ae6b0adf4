"""Reads a port's value as its type: a literal now, and a blackboard entry each time that it is read."""

from __future__ import annotations

import math
import re

from treewright.importers.values import as_flag, as_number, whole
from treewright.model import Argument, Lua

# A number is read from the start of a text, and the rest is passed over.
_LEADING = {
    "integer": re.compile(r"-?[0-9]+"),
    "number": re.compile(r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"),
}


def converted(type: str, value: Argument) -> Argument:
    """`type` is "integer", "number", "boolean" or "text". A literal that is not one stays as it is."""
    if isinstance(value, Lua):
        return Lua(f"btcpp.{type}({value.source})")
    if not isinstance(value, str) or type == "text":
        return value
    if type == "boolean":
        truth = as_flag(value)
        return value if truth is None else truth
    match = _LEADING[type].match(value.strip())
    number = as_number(match[0]) if match else None
    return value if number is None or not math.isfinite(number) else whole(number)


def spells_fraction(text: str) -> bool:
    """Whether an integer reads it as another number than a double does."""
    return converted("integer", text) != converted("number", text)


def split_list(text: str) -> list[str]:
    return text.removesuffix(";").split(";") if text else []


def converted_list(type: str, value: Argument) -> Argument:
    if isinstance(value, Lua):
        return Lua(f"btcpp.list({value.source}, btcpp.{type})")
    if isinstance(value, str) and value and not value.startswith("json:"):
        return [converted(type, item) for item in split_list(value)]
    return value
