"""Tidy tree layout: non-layered, without overlaps, in linear time.

Branches are pushed together until their contours meet, as in van der Ploeg's algorithm. Here a contour
is an immutable linked list that shares its tail with a child's, in the place of his threads. So a
branch's outline stays valid while the branch is unchanged, and an edit lays out only its ancestors again.

Lengths are "across" the siblings or "along" the levels, so one algorithm serves both directions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from treewright.model import Node, Tree

CARD_SIZE = (184, 56)
SIBLING_GAP = 24
LEVEL_GAP = 48
# Branches stand a little further apart below their first level, which shows what belongs together.
_COUSIN_GAP = 12
# A parent this near to a child's centre moves onto it, so that the wire has no small jog.
_SNAP = 16

# Where a stretch ends, how far out it reaches, the next stretch, and how that one is shifted.
_Contour: TypeAlias = "tuple[float, float, _Contour | None, float, float]"


class Outline(NamedTuple):
    """The shape of a branch, from the middle of its first card's leading edge. Both sides count outwards."""

    before: _Contour
    after: _Contour
    length: float


class Band(NamedTuple):
    """Room that is kept free around a row of children, as for a state diagram."""

    before: float
    after: float
    beyond: float
    # The least room between each child's card and the next.
    gaps: Sequence[float]


@lru_cache(maxsize=1024)
def leaf_outline(breadth: float, depth: float) -> Outline:
    side = (depth, breadth / 2, None, 0, 0)
    return Outline(side, side, depth)


def arrange(
    breadth: float, depth: float, reach: float, children: Sequence[Outline], band: Band | None = None
) -> tuple[Outline, list[float]]:
    """A parent's outline and its children's offsets across. They start `reach` from its leading edge."""
    gaps = band.gaps if band else [SIBLING_GAP] * (len(children) - 1)
    offsets = _pack([(each.before, each.after, each.length) for each in children], gaps)
    if len(children) > 2 and any(each.before[2] for each in children):
        # The mean of packing from both ends spreads small branches evenly between large ones.
        mirrored = _pack([(each.after, each.before, each.length) for each in children[::-1]], gaps[::-1])
        offsets = [(ahead - behind) / 2 for ahead, behind in zip(offsets, mirrored[::-1], strict=True)]
    middle = (offsets[0] + offsets[-1]) / 2
    middle = next((offset for offset in offsets if abs(offset - middle) <= _SNAP), middle)
    offsets = [(offset - middle) // 1 for offset in offsets]

    row_end = reach + (max(each.before[0] for each in children) + band.beyond if band else 0)
    placed = list(zip(children, offsets, strict=True))
    before = [(_shift(each.before, -offset, reach), each.length + reach) for each, offset in placed[::-1]]
    after = [(_shift(each.after, offset, reach), each.length + reach) for each, offset in placed]
    sides = []
    for contours, margin in ((before, band.before if band else 0), (after, band.after if band else 0)):
        row: _Contour = (row_end, max(contours[-1][0][1] + margin, breadth / 2), None, 0, 0)
        contour, length = contours[0]
        for nearer, its_length in (*contours[1:], ((depth, breadth / 2, row, 0, 0), row_end)):
            contour, length = _overlay(nearer, its_length, contour, length), max(length, its_length)
        sides.append(contour)
    return Outline(sides[0], sides[1], length), offsets


def boxed(outline: Outline, before: float, after: float, length: float) -> Outline:
    """A rectangle of that length around a branch, with these margins: the room for a frame."""

    def wall(contour: _Contour, margin: float) -> _Contour:
        out, stretch = contour[1], _next(contour)
        while stretch:
            out, stretch = max(out, stretch[1]), _next(stretch)
        return contour[0], out + margin, (length, out + margin, None, 0, 0), 0, 0

    return Outline(wall(outline.before, before), wall(outline.after, after), length)


def _shift(contour: _Contour, out: float, along: float) -> _Contour:
    end, side, rest, rest_out, rest_along = contour
    return end + along, side + out, rest, rest_out + out, rest_along + along


def _next(contour: _Contour) -> _Contour | None:
    return contour[2] and _shift(contour[2], contour[3], contour[4])


def _overlay(near: _Contour, near_length: float, far: _Contour, far_length: float) -> _Contour:
    """The contour that follows `near` to its end, and `far` from there. Copies only the shorter one."""
    if near_length >= far_length:
        return near
    while far[0] <= near_length and (further := _next(far)):
        far = further
    stretches = [near]
    while following := _next(stretches[-1]):
        stretches.append(following)
    for stretch in reversed(stretches):
        far = (stretch[0], stretch[1], far, 0, 0)
    return far


def _separation(first: _Contour, second: _Contour) -> float:
    """How far apart two branches' origins must be."""
    needed = first[1] + second[1]
    while True:
        a = _next(first) if first[0] <= second[0] else first
        b = _next(second) if second[0] <= first[0] else second
        if a is None or b is None:
            return needed + SIBLING_GAP
        first, second = a, b
        needed = max(needed, first[1] + second[1] + _COUSIN_GAP)


def _pack(branches: list[tuple[_Contour, _Contour, float]], gaps: Sequence[float]) -> list[float]:
    """Offsets that put each branch as near as it can be to all those before it."""
    _, wall, wall_length = branches[0]
    offsets = [0.0]
    for (facing, behind, length), gap in zip(branches[1:], gaps, strict=True):
        offset = max(_separation(wall, facing), wall[1] + gap + facing[1])
        wall = _overlay(_shift(behind, offset, 0), length, wall, wall_length)
        wall_length = max(wall_length, length)
        offsets.append(offset)
    return offsets


def tidy_positions(
    tree: Tree, size_of: Callable[[Node], tuple[float, float]] | None = None
) -> dict[str, tuple[float, float]]:
    """The centre of every card, in the tree's own direction. Detached branches stand beside the root's."""
    step = 1 if tree.layout.direction == "down" else -1
    nodes = list(tree.walk())
    sizes = {node.id: (size_of(node) if size_of else CARD_SIZE)[::step] for node in nodes}
    outlines: dict[str, Outline] = {}
    offsets: dict[str, list[float]] = {}
    for node in reversed(nodes):
        breadth, depth = sizes[node.id]
        below = [outlines.pop(child.id) for child in node.children]
        if below:
            outlines[node.id], offsets[node.id] = arrange(breadth, depth, depth + LEVEL_GAP, below)
        else:
            outlines[node.id], offsets[node.id] = leaf_outline(breadth, depth), []
    tops = [top for top in (tree.root, *tree.loose) if top is not None]
    if not tops:
        return {}
    row = _pack([outlines[top.id] for top in tops], [2 * LEVEL_GAP] * (len(tops) - 1))
    starts = {top.id: (across, 0.0) for top, across in zip(tops, row, strict=True)}
    positions = {}
    for node in nodes:
        (across, start), depth = starts[node.id], sizes[node.id][1]
        along = start + depth / 2
        positions[node.id] = (across, along) if step == 1 else (along, across)
        for child, offset in zip(node.children, offsets[node.id], strict=True):
            starts[child.id] = (across + offset, start + depth + LEVEL_GAP)
    return positions
