"""What a game's messages must look like before the editor is shown them."""

from __future__ import annotations

import math
import re
from typing import Any

_LEVELS = 16
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_NUMBER = int | float
_NODE = {"key": str, "id": str, "type": str, "name": str, "tree": str, "parent": int}
_PLACE = {"agent": int, "revision": int, "frame": int}
# A dict gives the required fields, a list the shape of every item, and a tuple that of each in turn.
_SHAPES: dict[str, dict[str, Any]] = {
    "hello": {"protocol": int},
    "tree": {"revision": int, "tree": str, "name": str, "debug": bool, "nodes": [_NODE]},
    "agents": {"added": [{"id": int, "name": str, "tree": str, "revision": int}], "removed": [int]},
    "agent": _PLACE | {"now": _NUMBER, "live": [int], "bb": dict, "owner": dict},
    "tick": _PLACE | {
        "now": _NUMBER, "dt": _NUMBER, "status": str, "trace": [(str, int, object, object)],
        "before": [int], "live": [int], "bb": dict, "times": [(int, _NUMBER)],
    },
    "state": {"playing": bool, "frame": int, "frozen": [int]},
    "break": _PLACE | {"node": int, "tree": str, "id": str, "on": str},
    "error": {"agent": int, "frame": int, "message": str},
    "reloaded": {"serial": int, "trees": [str]},
    "rejected": {"serial": int, "message": str, "problems": [dict]},
    "problem": {"message": str},
    "ended": {"message": str},
}  # fmt: skip


def is_well_formed(message: Any) -> bool:
    if not _fits(message, {"type": str}) or not _fits(message, _SHAPES.get(message["type"], ())):
        return False
    if not _is_ordinary(message, _LEVELS):
        return False
    # A node that came before its parent could make a walk up the tree go round for ever.
    nodes = message["nodes"] if message["type"] == "tree" else []
    return all(0 <= node["parent"] <= index for index, node in enumerate(nodes))


def _is_ordinary(value: Any, levels: int) -> bool:
    """Python's JSON also lets in NaN, endless integers and half characters, which cannot be saved."""
    if isinstance(value, str):
        return value.isascii() or not _HALF_CHARACTER.search(value)
    if isinstance(value, dict | list):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return levels > 0 and all(_is_ordinary(part, levels - 1) for part in parts)
    return math.isfinite(value) if isinstance(value, float) else value is None or -(2**63) <= value < 2**63


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            key in value and _fits(value[key], it) for key, it in shape.items()
        )
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(isinstance, value, shape))
    return isinstance(value, shape)
