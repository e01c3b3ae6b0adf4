"""The value that a declared member has before anyone sets it."""

from __future__ import annotations

import math

from treewright.model import ArgSpec, Json

_BLANKS: dict[str, Json] = {"number": 0, "integer": 0, "boolean": False, "string": ""}


def blank_value(spec: ArgSpec) -> Json:
    return _BLANKS.get(spec.type) if spec.default is None else spec.default


def starting_value(spec: ArgSpec) -> Json:
    """A value that meets the declaration, whose enum is resolved. None if that allows anything."""
    if spec.default is not None:
        return spec.default
    if spec.many:
        return []
    if spec.choices:
        return spec.choices[0]
    if spec.type not in ("number", "integer"):
        return "" if spec.type in ("choice", "key") else _BLANKS.get(spec.type)
    least = -math.inf if spec.minimum is None else spec.minimum
    most = math.inf if spec.maximum is None else spec.maximum
    # Scripts divide by numbers, and take 0 for dead or empty.
    number = (least + most) / 2 if math.isfinite(most - least) else min(max(1, least), most)
    return math.ceil(number) if spec.type == "integer" or number % 1 == 0 else number
