"""Any value as bounded JSON data that is the same in every run: no cycles, no addresses."""

from __future__ import annotations

import json
import math
import numbers
from collections.abc import Mapping
from typing import Any

from treewright.engine.values import Function, Table
from treewright.model import Json

_LEVELS = 12
_VALUES = 10_000


def to_bounded_json(value: Any) -> Json:
    room = _VALUES

    def convert(item: Any, above: tuple[int, ...]) -> Json:
        nonlocal room
        room -= 1
        if item is None or isinstance(item, bool | str):
            return item
        if isinstance(item, numbers.Integral):
            return int(item)
        if isinstance(item, numbers.Real):
            return float(item) if math.isfinite(item) else str(item)
        if isinstance(item, Table | Function) or not isinstance(item, Mapping | list | tuple):
            return f"<{type(item).__name__.removeprefix('_Lua').lower()}>"
        if id(item) in above or len(above) >= _LEVELS or room < 0:
            return "<table>"
        above = (*above, id(item))
        if isinstance(item, Mapping):
            return {str(convert(key, above)): convert(part, above) for key, part in item.items()}
        return [convert(part, above) for part in item]

    return convert(value, ())


def show(value: Any) -> str:
    return json.dumps(to_bounded_json(value), ensure_ascii=False)
