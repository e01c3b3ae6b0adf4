"""Writes text and JSON values as Lua source that means the same on every Lua."""

from __future__ import annotations

import math
import re

from treewright.model import Json

KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "and break do else elseif end false for function global goto if in local nil not or repeat "
        "return then true until while",
    )
)
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_LONGEST_COMMENT = 200


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and text not in KEYWORDS


def lua_string(text: str) -> str:
    if text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return '"' + "".join(map(_escape, text)) + '"'


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    return "".join(f"\\{byte:03d}" for byte in character.encode("utf-8", "surrogatepass"))


def lua_number(number: float) -> str:
    if isinstance(number, int):
        if number == -(2**63):
            return "(-9223372036854775807 - 1)"
        return str(number)
    if math.isfinite(number):
        return repr(number)
    return "(0/0)" if math.isnan(number) else "1e999" if number > 0 else "-1e999"


def lua_value(value: Json) -> str:
    if value is None:
        return "nil"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return lua_string(value)
    if isinstance(value, int | float):
        return lua_number(value)
    if isinstance(value, dict):
        items = [f"{lua_key(key)} = {lua_value(item)}" for key, item in value.items() if item is not None]
    else:
        items = [lua_value(item) for item in value]
    return "{ " + ", ".join(items) + " }" if items else "{}"


def lua_key(key: str) -> str:
    """A key as it stands in a table constructor."""
    return key if is_name(key) else f"[{lua_string(key)}]"


def lua_index(table: str, key: str) -> str:
    return f"{table}.{key}" if is_name(key) else f"{table}[{lua_string(key)}]"


def lua_comment(text: str) -> str:
    """One line of comment. The space after the dashes keeps `[[` from opening a long one."""
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return ("-- " + text[:_LONGEST_COMMENT]).rstrip()
