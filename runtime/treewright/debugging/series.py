"""One number of an agent over time, for plotting."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left, bisect_right
from typing import TypeGuard

from treewright.debugging.trace import Tick
from treewright.debugging.track import Track
from treewright.model import Json


def is_number(value: Json) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def values_in(state: Tick | Track, scope: str) -> dict[str, Json]:
    """`scope` is "owner" or "bb"."""
    return (state.owner or {}) if scope == "owner" else state.blackboard


class Series:
    """Reads each of the track's ticks once, since unpacking them is slow."""

    def __init__(self, track: Track, scope: str, key: str) -> None:
        self.track, self._scope, self._key = track, scope, key
        self._frames = array("q")
        # NaN where it was not a number.
        self._values = array("d")

    def stretch(self, first: int, last: int) -> list[tuple[int, float]]:
        """The frames and values from `first` to `last`, after the one that held at `first`."""
        frames, values = self._frames, self._values
        forgotten = bisect_left(frames, self.track.first_frame or 0)
        del frames[:forgotten], values[:forgotten]
        for tick in self.track.between(frames[-1] + 1 if frames else 0, last):
            value = values_in(tick, self._scope).get(self._key)
            frames.append(tick.step)
            values.append(value if is_number(value) else math.nan)
        shown = slice(max(0, bisect_right(frames, first) - 1), bisect_right(frames, last))
        return list(zip(frames[shown], values[shown], strict=True))
