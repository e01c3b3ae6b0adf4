"""Values from a running agent, written as a designer would type them in Lua."""

from __future__ import annotations

import json
import re

from treewright.model import Json

# What is not plain data arrives as a description, such as "<function>".
_OPAQUE = re.compile(r"<[^<>]+>")


def show_value(value: Json, longest: int = 60, digits: int = 6) -> str:
    text = _show(value, digits, longest)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _show(value: Json, digits: int, room: int) -> str:
    if value is None:
        return "nil"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"
    if isinstance(value, str):
        return value if _OPAQUE.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    if not isinstance(value, list | dict):
        return str(value)
    parts: list[str] = []
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        if room <= 0:
            parts.append("…")
            break
        parts.append(_key(key) + _show(item, digits, room - 1))
        room -= len(parts[-1]) + 2
    return "{" + ", ".join(parts) + "}"


def _key(key: str | None) -> str:
    if key is None:
        return ""
    if key.isascii() and key.isidentifier():
        return f"{key} = "
    return f"[{key if key.isdecimal() else json.dumps(key, ensure_ascii=False)}] = "
