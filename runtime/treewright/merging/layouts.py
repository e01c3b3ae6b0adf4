"""Merging what is only drawn. It never conflicts: where both sides moved one thing, ours stands."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import TypeVar

from treewright.merging.lines import merge_lines
from treewright.model import Frame, Layout, Tree
from treewright.orders import surviving

T = TypeVar("T")
_Members = tuple[str, ...] | None
# About the size of a card.
_WIDTH, _HEIGHT = 184, 56


def merge_layouts(base: Layout, ours: Layout, theirs: Layout, nodes: Container[str]) -> Layout:
    positions = _merge_tables(base.positions, ours.positions, theirs.positions)
    positions = {node_id: spot for node_id, spot in positions.items() if node_id in nodes}
    # Two insertions often land on one spot. The editor finds room for a card that has no position.
    for node_id in list(_buried(positions, ours, theirs)):
        del positions[node_id]
    was, mine, other = ({frame.id: frame for frame in side.frames} for side in (base, ours, theirs))
    frames = _merge_tables(was, mine, other)
    for key in frames.keys() & mine.keys() & other.keys():
        frames[key] = _merge_frame(was.get(key, Frame(key)), mine[key], other[key])
    folded = {node_id for node_id in surviving(base.folded, ours.folded, theirs.folded) if node_id in nodes}
    direction = _pick(base.direction, ours.direction, theirs.direction)
    extra = _merge_tables(base.extra, ours.extra, theirs.extra)
    return Layout(positions, folded, list(frames.values()), direction, extra)


def _pick(base: T, ours: T, theirs: T) -> T:
    return theirs if ours == base else ours


def _merge_tables(base: Mapping[str, T], ours: Mapping[str, T], theirs: Mapping[str, T]) -> dict[str, T]:
    """An entry that one side removed and the other changed stays."""
    merged = {}
    for key, value in {**ours, **theirs}.items():
        if key in ours and key in theirs:
            merged[key] = theirs[key] if ours[key] == base.get(key) else ours[key]
        elif value != base.get(key):
            merged[key] = value
    return merged


def _merge_frame(base: Frame, ours: Frame, theirs: Frame) -> Frame:
    """People write in frames, so if their words collide both are kept."""
    mine, other = merge_lines(*(each.text.split("\n") for each in (base, ours, theirs)))
    known = set(mine)
    return Frame(
        ours.id,
        _pick(base.kind, ours.kind, theirs.kind),
        "\n".join(mine + [line for line in other if line not in known]),
        _pick(base.rect, ours.rect, theirs.rect),
        _pick(base.colour, ours.colour, theirs.colour),
        _merge_members(base.members, ours.members, theirs.members),
    )


def _merge_members(base: _Members, ours: _Members, theirs: _Members) -> _Members:
    if ours is None or theirs is None:
        return theirs if ours is None else ours
    return tuple(sorted(surviving(set(base or ()), set(ours), set(theirs))))


def settle_frames(merged: Tree, ours: Tree, theirs: Tree) -> None:
    """Drops members that are gone. What one side put under a node joins the frame that the other gave it."""
    if not any(frame.members for frame in merged.layout.frames):
        return
    nodes = list(merged.walk())
    sides = [
        (
            {(node.id, child.id) for node in side.walk() for child in node.children},
            {frame.id: set(frame.held) for frame in side.layout.frames},
        )
        for side in (ours, theirs)
    ]
    frames = []
    for frame in merged.layout.frames:
        members = {node.id for node in nodes}.intersection(frame.held)
        for node in (node for node in nodes if node.id in members):
            # A side that has the child outside its parent's frame means it to be there.
            deciding = [wires for wires, held in sides if node.id in held.get(frame.id, ())]
            members.update(
                child.id
                for child in node.children
                if not any((node.id, child.id) in wires for wires in deciding)
            )
        if not frame.members:
            frames.append(frame)
        elif members:
            frames.append(replace(frame, members=tuple(sorted(members))))
    merged.layout.frames = frames


def _buried(positions: dict[str, tuple[float, float]], ours: Layout, theirs: Layout) -> Iterator[str]:
    """Their new cards that would lie on a card which we put there."""
    cells: dict[tuple[float, float], list[tuple[float, float]]] = {}
    for node_id, (x, y) in positions.items():
        if theirs.positions.get(node_id) != (x, y):
            cells.setdefault((x // _WIDTH, y // _HEIGHT), []).append((x, y))
    for node_id, (x, y) in positions.items():
        if node_id not in ours.positions:
            near = (
                cells.get((x // _WIDTH + i, y // _HEIGHT + j), ()) for i, j in product((-1, 0, 1), repeat=2)
            )
            if any(abs(x - u) < _WIDTH and abs(y - v) < _HEIGHT for cell in near for u, v in cell):
                yield node_id
