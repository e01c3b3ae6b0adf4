"""The map's walls: what they hide, and how they stop a body."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from treewright_samples.arena.settings import FLOOR, WALL
from treewright_samples.arena.space.arrays import Flags, Floats, Points, spread
from treewright_samples.steering import TINY, unit

# How near a wall the centre of any body may come, so that all fit through a door one tile wide.
CLEARANCE = 0.38
# Up to this many lines or bodies, it pays to ask of each whether any wall is near it at all.
FEW = 6
ROUNDING = 1e-6


class Terrain:
    def __init__(self, rows: Sequence[str]) -> None:
        self.width, self.height = len(rows[0]), len(rows)
        # Row by row with a border of wall all round. `_walls` is the same memory, for whole crowds.
        self._stride = self.width + 2
        framed = "".join(WALL + row + WALL for row in [WALL * self.width, *rows, WALL * self.width])
        self._tiles = bytearray(tile == WALL for tile in framed)
        self._walls = np.frombuffer(self._tiles, np.bool_)
        # Goes up at every change, for those who keep something worked out from the walls.
        self.version = 0

    @property
    def grid(self) -> Flags:
        """True at [y, x] for a wall."""
        return self._walls.reshape(-1, self._stride)[1:-1, 1:-1]

    def rows(self) -> list[str]:
        return ["".join(WALL if wall else FLOOR for wall in row) for row in self.grid.tolist()]

    def contains(self, point: complex) -> bool:
        return 0 <= point.real < self.width and 0 <= point.imag < self.height

    def is_floor(self, point: complex) -> bool:
        return self.contains(point) and not self._tiles[self._tile(point)]

    def set_wall(self, point: complex, wall: bool) -> None:
        self._tiles[self._tile(point)] = wall
        self.version += 1

    def roomy(self, point: complex) -> complex:
        """A point on the floor, moved within its tile to where a body can stand."""
        tile, column, row = self._tile(point), int(point.real), int(point.imag)
        x, y = point.real - column - 0.5, point.imag - row - 0.5
        beside, above = (1 if x > 0 else -1), (self._stride if y > 0 else -self._stride)
        corner, room = self._tiles[tile + beside + above], 0.5 - CLEARANCE - 0.05
        if corner or self._tiles[tile + beside]:
            x = max(-room, min(room, x))
        if corner or self._tiles[tile + above]:
            y = max(-room, min(room, y))
        return complex(column + 0.5 + x, row + 0.5 + y)

    def is_clear(self, start: complex, end: complex) -> bool:
        """Whether the line between two points crosses no wall."""
        if not (self.is_floor(start) and self.is_floor(end)):
            return False
        dx, dy = end.real - start.real, end.imag - start.imag
        per_x, per_y = 1 / (abs(dx) + TINY), 1 / (abs(dy) + TINY)
        next_x = (1 - start.real % 1 if dx >= 0 else start.real % 1) * per_x
        next_y = (1 - start.imag % 1 if dy >= 0 else start.imag % 1) * per_y
        across, down = (1 if dx > 0 else -1), (self._stride if dy > 0 else -self._stride)
        tile, tiles = self._tile(start), self._tiles
        while next_x < 1 or next_y < 1:
            if next_x < next_y:
                tile, next_x = tile + across, next_x + per_x
            else:
                tile, next_y = tile + down, next_y + per_y
            if tiles[tile]:
                return False
        return True

    def is_walkable(self, start: complex, end: complex) -> bool:
        """Whether a body can go straight from one point to the other."""
        side = unit(end - start) * (CLEARANCE - 0.02) * 1j
        return self.is_clear(start + side, end + side) and self.is_clear(start - side, end - side)

    def clear_share(self, starts: Points, ends: Points) -> Floats:
        """For each line from a point on the floor, the share of it that comes before any wall."""
        share = np.ones(len(starts))
        if len(starts) <= FEW and all(map(self._is_open, starts.tolist(), ends.tolist())):
            return share
        offsets = ends - starts
        for begin, change in ((starts.real, offsets.real), (starts.imag, offsets.imag)):
            # Look at the tile just beyond each grid line that is crossed.
            first = np.floor(begin)
            line, nth = spread(np.abs(np.floor(begin + change) - first).astype(np.intp))
            forward = change[line] > 0
            crossing = first[line] + np.where(forward, nth + 1, -nth)
            at = (crossing - begin[line]) / change[line]
            beyond = starts[line] + offsets[line] * (at + 1e-9)
            column = np.minimum(np.maximum(beyond.real + 1, 0), self.width + 1).astype(np.intp)
            row = np.minimum(np.maximum(beyond.imag + 1, 0), self.height + 1).astype(np.intp)
            blocked = self._walls[row * self._stride + column]
            np.minimum.at(share, line[blocked], at[blocked])
        return share

    def push_out(self, points: Points) -> Points:
        """How far each body on the floor must move to keep its clearance from the walls."""
        if len(points) <= FEW and all(self._is_open(point, point, CLEARANCE) for point in points.tolist()):
            return np.zeros(len(points), complex)
        column, row = np.floor(points.real), np.floor(points.imag)
        x, y = points.real - column - 0.5, points.imag - row - 0.5
        to_x, to_y = np.where(x > 0, 1, -1), np.where(y > 0, 1, -1)
        tile = ((row + 1) * self._stride + column + 1).astype(np.intp)
        beside, above = self._walls[tile + to_x], self._walls[tile + to_y * self._stride]
        corner = self._walls[tile + to_x + to_y * self._stride] & ~beside & ~above
        gap_x, gap_y = 0.5 - np.abs(x), 0.5 - np.abs(y)
        gap = np.hypot(gap_x, gap_y) + TINY
        off_corner = corner * np.maximum(CLEARANCE - gap, 0) / gap
        push_x = beside * np.maximum(CLEARANCE - gap_x, 0) + off_corner * gap_x
        push_y = above * np.maximum(CLEARANCE - gap_y, 0) + off_corner * gap_y
        push: Points = -to_x * push_x - 1j * to_y * push_y
        return push

    def _is_open(self, start: complex, end: complex, margin: float = 0) -> bool:
        """Whether the box with these corners, grown by the margin, is all floor."""
        margin += ROUNDING
        left, right = (start.real, end.real) if start.real < end.real else (end.real, start.real)
        top, bottom = (start.imag, end.imag) if start.imag < end.imag else (end.imag, start.imag)
        if not (
            margin <= left <= right < self.width - margin and margin <= top <= bottom < self.height - margin
        ):
            return False
        first, beyond = int(left - margin) + 1, int(right + margin) + 2
        for row in range(int(top - margin) + 1, int(bottom + margin) + 2):
            if self._tiles.find(1, row * self._stride + first, row * self._stride + beyond) >= 0:
                return False
        return True

    def _tile(self, point: complex) -> int:
        return (math.floor(point.imag) + 1) * self._stride + math.floor(point.real) + 1


def rectangles(covered: Flags, longest: int) -> list[tuple[int, int, int, int]]:
    """Cut the true cells into a few rectangles: left, top, right and bottom, the last two exclusive."""
    rows = [bytearray(row.tobytes()) for row in covered]
    found = []
    for top, row in enumerate(rows):
        while (left := row.find(1)) >= 0:
            gap = row.find(0, left)
            right = min(gap if gap >= 0 else len(row), left + longest)
            bottom = top
            while bottom < min(len(rows), top + longest) and 0 not in rows[bottom][left:right]:
                rows[bottom][left:right] = bytes(right - left)
                bottom += 1
            found.append((left, top, right, bottom))
    return found
