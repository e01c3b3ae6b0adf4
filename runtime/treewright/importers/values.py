"""Values from another tool's files, where numbers may be text and any part may have the wrong shape."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping

from treewright.checks.arguments import check_value
from treewright.files.json.fields import describe
from treewright.model import Argument, Json, Lua
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# "007" is a code, and a long run of digits an id that a float would round.
_CODE = re.compile(r"[-+]?(?:0[0-9].*|[0-9]{19,})|\+.*")
_TRUTHS = {"true": True, "false": False}


def as_number(value: Json) -> float | None:
    """The number that a value is or spells, which may be infinite."""
    if isinstance(value, str):
        text = value.strip()
        return int(text) if _INTEGER.fullmatch(text) else float(text) if _DECIMAL.fullmatch(text) else None
    if type(value) is int and abs(value) >= 2**63:
        return math.inf if value > 0 else -math.inf
    return value if type(value) in (int, float) and not math.isnan(value) else None


def as_boolean(value: Json) -> bool | None:
    return _TRUTHS.get(str(value).strip().lower()) if isinstance(value, str | bool) else None


def as_flag(text: str) -> bool | None:
    """A boolean, which may also be written as 1 or 0."""
    return as_boolean({"1": "true", "0": "false"}.get(text.strip(), text))


def from_text(text: str) -> Json:
    """The number or boolean that the text plainly is, or else the text."""
    number = as_number(text)
    if number is not None and math.isfinite(number) and not _CODE.fullmatch(text.strip()):
        return number
    truth = as_boolean(text)
    return text if truth is None else truth


def whole(number: float) -> float:
    return int(number) if abs(number) < 2**53 and number == int(number) else number


def is_plain(value: Json) -> bool:
    """Whether a tree file can hold the value as it is."""
    return next(check_value("", value), None) is None


def as_text(value: Json) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def show_settings(settings: Mapping[str, Argument]) -> str:
    return ", ".join(
        f"{name} = {'…' if isinstance(value, Lua) else as_text(value)}" for name, value in settings.items()
    )


def as_object(value: Json, place: str) -> dict[str, Json]:
    """Lua's JSON writers cannot tell an empty list from an empty object, so either will do."""
    if isinstance(value, dict):
        return value
    if value in (None, [], ""):
        return {}
    raise TreeError(
        Problem(Phrase("this should be an object, not {found}", found=describe(value)), field=place)
    )


def as_list(value: Json, place: str) -> list[Json]:
    if isinstance(value, list):
        return value
    if value in (None, {}, ""):
        return []
    raise TreeError(Problem(Phrase("this should be a list, not {found}", found=describe(value)), field=place))


def as_name(value: Json, place: str) -> str:
    if isinstance(value, str) and value.strip():
        return value
    raise TreeError(
        Problem(
            Phrase("this should be the name of a node type, not {found}", found=describe(value)), field=place
        )
    )
