"""Writes JSON values as Lua expressions that stay within every Lua's limits."""

from __future__ import annotations

from treewright.lua.literals import lua_number, lua_string, lua_value
from treewright.model import Json

UNPACK = "_rt.unpack"
_MOST_ITEMS = 500
_MOST_LEVELS = 20
_END = object()


def value_source(value: Json) -> str:
    """An expression that makes a new copy of the value each time that it runs."""
    if isinstance(value, dict | list) and not _fits_a_constructor(value):
        return f"{UNPACK}({lua_string(_packed(value))})"
    return lua_value(value)


def _fits_a_constructor(value: Json) -> bool:
    level, items = [value], 0
    for _ in range(_MOST_LEVELS):
        tables = [table for table in level if isinstance(table, dict | list)]
        items += sum(map(len, tables))
        if not tables or items > _MOST_ITEMS:
            return not tables
        level = [item for table in tables for item in (table.values() if isinstance(table, dict) else table)]
    return False


def _packed(value: Json) -> str:
    """The text that support/unpack.lua reads."""
    parts = []

    def put(letter: str, text: str = "") -> None:
        parts.append(f"{letter}{len(text.encode('utf-8', 'surrogatepass'))}:{text}")

    pending: list[tuple[str | None, Json]] = [(None, value)]
    while pending:
        key, item = pending.pop()
        if key is not None:
            put("k", key)
        if item is _END or item is None:
            put("z" if item is None else "}")
        elif isinstance(item, bool):
            put("b", str(int(item)))
        elif isinstance(item, str):
            put("s", item)
        elif isinstance(item, int | float):
            put("n", str(item) if isinstance(item, int) else lua_number(item))
        else:
            put("{")
            inside = list(item.items()) if isinstance(item, dict) else [(None, each) for each in item]
            pending += [(None, _END), *reversed(inside)]
    return "".join(parts)
