"""Who is near a point, without looking at everyone."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from treewright_samples.arena.space.arrays import Floats, Indexes, Points, spread

CELL = 3
# Up to this many pairs, measuring them all is quicker than finding the cells.
FEW_PAIRS = 2000


class SpatialGrid:
    """Members sorted by cell, row by row, so that each row of a query is one slice."""

    def __init__(self, width: int, height: int, points: Points, members: Indexes) -> None:
        self._columns, self._rows = width // CELL + 1, height // CELL + 1
        own = points[members]
        self._cells = (own.imag / CELL).astype(np.intp) * self._columns + (own.real / CELL).astype(np.intp)
        order = self._cells.argsort(kind="stable")
        self._members, self._points = members[order], own[order]

    @cached_property
    def _starts(self) -> Indexes:
        starts = np.zeros(self._columns * self._rows + 1, np.intp)
        np.cumsum(np.bincount(self._cells, minlength=self._columns * self._rows), out=starts[1:])
        return starts

    def pairs(self, centres: Points, radius: Floats | float) -> tuple[Indexes, Indexes, Points]:
        """Each centre's index with each member within its radius, and the offset to that member."""
        if len(centres) * len(self._members) <= FEW_PAIRS:
            offsets = self._points - centres[:, None]
            near = np.abs(offsets) <= (radius[:, None] if isinstance(radius, np.ndarray) else radius)
            asker, found = near.nonzero()
            return asker, self._members[found], offsets[near]
        left, right = self._span(centres.real, radius, self._columns)
        top, bottom = self._span(centres.imag, radius, self._rows)
        asker, nth = spread(bottom - top + 1)
        row = (top[asker] + nth) * self._columns
        first = self._starts[row + left[asker]]
        strip, nth = spread(self._starts[row + right[asker] + 1] - first)
        asker, found = asker[strip], first[strip] + nth
        offsets = self._points[found] - centres[asker]
        near = np.abs(offsets) <= (radius[asker] if isinstance(radius, np.ndarray) else radius)
        return asker[near], self._members[found[near]], offsets[near]

    def around(self, centre: complex, radius: float) -> list[int]:
        found: list[int] = self.pairs(np.array([centre]), radius)[1].tolist()
        return found

    @staticmethod
    def _span(middle: Floats, radius: Floats | float, count: int) -> tuple[Indexes, Indexes]:
        low, high = np.maximum((middle - radius) / CELL, 0), np.minimum((middle + radius) / CELL, count - 1)
        return low.astype(np.intp), high.astype(np.intp)
