"""A condition as rows of field, comparison and value: read from plain Lua, and written back to it."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from treewright.lua.literals import KEYWORDS, lua_string, lua_value
from treewright.lua.script import CONTAINS
from treewright.model import ArgSpec, Json
from treewright_editor.i18n import tr
from treewright_editor.widgets.typed_values import Mistyped, read_number, read_value, starts_as_number

IS_TRUE = "true"
IS_FALSE = "false"
ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = (*ORDERINGS, "==", "~=")
HAS, LACKS = "contains", "lacks"
MEMBERSHIPS = (HAS, LACKS)
TEXTS = ("string", "choice", "key")

_NAME = rf"(?!(?:{'|'.join(sorted(KEYWORDS))})\b)[A-Za-z_][A-Za-z0-9_]*\b"
_STRING = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_NUMBER = r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.])"
_LITERAL = rf"(?:{_NUMBER}|{_STRING}|(?:true|false|nil)\b)"
_STEPS = rf"(?:\.{_NAME}|\[{_STRING}\])*"
_PATH = _NAME + _STEPS
_VALUE = rf"(?:{_LITERAL}|{_PATH})"
_CALL = rf"(?P<subject>{_PATH}(?::{_NAME})?)(?P<arguments>\(\s*(?:{_VALUE}\s*(?:,\s*{_VALUE}\s*)*)?\))?"
_ROW = re.compile(
    rf"\s*(?P<open>\(\s*)?(?P<negated>not\s+)?{_CALL}"
    rf"(?:\s*(?P<comparison><=|>=|==|~=|<|>)\s*(?P<value>{_VALUE}))?(?(open)\s*\))"
    r"\s*(?:\b(?P<joint>and|or)\b|\Z)"
)
_LIST_ROW = re.compile(
    rf"\s*(?P<negated>not\s+)?{re.escape(CONTAINS)}\((?P<subject>{_PATH}),\s*(?P<value>{_VALUE})\)"
    r"\s*(?:\b(?P<joint>and|or)\b|\Z)"
)
_SCRIPT_VALUE = re.compile(rf"(?:self|bb|shared|args|params|state|data|now|dt)\b{_STEPS}")


@dataclass(frozen=True)
class ConditionRow:
    # Everything here is Lua text. `arguments` is None unless the subject is called.
    subject: str
    comparison: str = IS_TRUE
    value: str = ""
    arguments: tuple[str, ...] | None = None

    def __str__(self) -> str:
        subject = self.subject + ("" if self.arguments is None else f"({', '.join(self.arguments)})")
        if self.comparison in MEMBERSHIPS:
            return f"{'not ' if self.comparison == LACKS else ''}{CONTAINS}({subject}, {self.value})"
        if self.comparison in COMPARISONS:
            return f"{subject} {self.comparison} {self.value}"
        return subject if self.comparison == IS_TRUE else f"not {subject}"


@dataclass(frozen=True)
class Condition:
    rows: tuple[ConditionRow, ...] = ()
    joint: str = "and"

    def __str__(self) -> str:
        return f" {self.joint} ".join(map(str, self.rows))


def read_condition(source: str) -> Condition | None:
    """None unless rows can say all that the source says, comments included."""
    source = re.sub(r"\A\s*return\b(?=\s*\S)", "", source).strip()
    rows: list[ConditionRow] = []
    joints = set()
    position = 0
    while source:
        match = _LIST_ROW.match(source, position) or _ROW.match(source, position)
        if match is None or (row := _row(match)) is None:
            return None
        rows.append(row)
        if not match["joint"]:
            break
        joints.add(match["joint"])
        position = match.end()
    return None if len(joints) > 1 else Condition(tuple(rows), joints.pop() if joints else "and")


def _row(match: re.Match[str]) -> ConditionRow | None:
    if match.re is _LIST_ROW:
        return ConditionRow(match["subject"], LACKS if match["negated"] else HAS, match["value"])
    # Lua reads `not a < b` as `(not a) < b`, which no row means.
    if match["negated"] and match["comparison"]:
        return None
    arguments = tuple(re.findall(_VALUE, match["arguments"])) if match["arguments"] else None
    if ":" in re.sub(_STRING, "", match["subject"]) and arguments is None:
        return None
    comparison = match["comparison"] or (IS_FALSE if match["negated"] else IS_TRUE)
    return ConditionRow(match["subject"], comparison, match["value"] or "", arguments)


def comparison_labels() -> dict[str, str]:
    """Each comparison as people see it, in the order in which they are offered."""
    signs = dict(zip(COMPARISONS, "<≤>≥=≠", strict=True))
    return signs | {IS_TRUE: tr("is true"), IS_FALSE: tr("is false"), HAS: tr("contains"), LACKS: tr("lacks")}


def is_path(text: str) -> bool:
    return re.fullmatch(_PATH, text) is not None


def value_to_lua(typed: str, wanted: str = "any", takes_percent: bool = True) -> str:
    """What someone means who types this as a value: a number, a field, or else just that text.

    `wanted` is the type that it is compared with, or "ordered" for a number that cannot be nil.
    """
    text = typed.strip()
    # The game's constants, such as Team.RED, keep their meaning.
    if is_number(text) or _SCRIPT_VALUE.fullmatch(text) or (is_path(text) and "." in text):
        return text
    if wanted in ("ordered", "number", "integer") and (text != "nil" or wanted == "ordered"):
        if not starts_as_number(text):
            raise Mistyped(tr("This needs a number or a field."))
        return repr(read_number(text, takes_percent))
    if wanted == "boolean" and text.casefold() not in ("true", "false", "nil"):
        raise Mistyped(tr("This needs true, false or a field."))
    if re.fullmatch(_LITERAL, text):
        # Written as it would be with no quotes, as those are not shown again.
        return re.sub(r"""^'([^"\\]*)'$""", r'"\1"', text)
    if wanted in TEXTS or not text:
        return lua_string(typed)
    value = read_value(typed, takes_percent)
    if isinstance(value, list | dict):
        raise Mistyped(tr("A row cannot hold a table. Switch to Lua, or put text in double quotes."))
    return lua_value(value)


def is_number(lua: str) -> bool:
    return re.fullmatch(_NUMBER, lua) is not None


def literal_value(lua: str) -> Json:
    """None unless it is a plain number, text or truth value."""
    if is_number(lua):
        try:
            return read_number(lua)
        except Mistyped:
            return None
    # Python reads these escapes as Lua does.
    if re.fullmatch(_STRING, lua) and set(re.findall(r"\\(.)", lua)) <= set("\\\"'nrt"):
        return str(ast.literal_eval(lua))
    return {"true": True, "false": False}.get(lua)


def value_to_text(lua: str) -> str:
    """A value as it is shown: a string loses its quotes where that cannot mislead."""
    inner = lua[1:-1]
    try:
        plain = re.fullmatch(_STRING, lua) and inner and value_to_lua(inner) == f'"{inner}"'
    except Mistyped:
        return lua
    return inner if plain else lua


def value_label(lua: str, declared: ArgSpec) -> str:
    """As `value_to_text`, but by its name if the declaration's enum has one for it."""
    value = literal_value(lua)
    name = declared.shown(value)
    return value_to_text(lua) if name == value else str(name)
