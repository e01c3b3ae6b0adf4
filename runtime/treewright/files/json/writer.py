"""The one way in which JSON is laid out on disk, chosen so that a small edit is a small diff."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from treewright.files.json.reader import Repeating
from treewright.model import Json

_encode = json.JSONEncoder(ensure_ascii=False).encode
_SURROGATE = re.compile("[\ud800-\udfff]")
_INLINE_WIDTH = 72
_CONTAINERS = (dict, list, tuple)


def dump_json(value: Json) -> str:
    """Indented JSON that ends in a line break. It does not recurse, so any depth is safe."""
    lines: list[str] = []
    open_blocks: list[tuple[Iterator[tuple[str, Json]], str]] = [(iter([("", value)]), "")]
    while open_blocks:
        entries, closer = open_blocks[-1]
        level = len(open_blocks) - 1
        indent = "  " * level
        for label, item in entries:
            text = _inline(item, level) if isinstance(item, _CONTAINERS) else _encode(item)
            if text is None:
                brackets = "{}" if isinstance(item, dict) else "[]"
                lines.append(indent + label + brackets[0])
                open_blocks.append((_entries(item), indent + brackets[1] + ","))
                break
            lines.append(f"{indent}{label}{text},")
        else:
            open_blocks.pop()
            lines[-1] = lines[-1][:-1]
            lines.append(closer)
    return _SURROGATE.sub("\ufffd", "\n".join(lines))


def _entries(value: Json) -> Iterator[tuple[str, Json]]:
    if not isinstance(value, dict):
        return (("", item) for item in value)
    pairs = [*value.items(), *value.repeats] if isinstance(value, Repeating) else value.items()
    return iter([(_encode(str(key)) + ": ", item) for key, item in pairs])


def _inline(value: Json, level: int) -> str | None:
    """One line for a short, flat value. Nodes, scripts and the file's own tables get a line an entry."""
    if isinstance(value, Repeating):
        return None
    if isinstance(value, dict):
        if value and (level < 2 or "id" in value or any(isinstance(v, _CONTAINERS) for v in value.values())):
            return None
    elif any(isinstance(item, (str, *_CONTAINERS)) for item in value):
        return None
    text = _encode(value)
    return text if len(text) <= _INLINE_WIDTH else None
