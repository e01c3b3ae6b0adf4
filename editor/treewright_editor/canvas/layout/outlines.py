"""The tidy place of each card from its parent, with room for state diagrams and frames."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby

from treewright import tidy
from treewright.model import Frame
from treewright_editor.canvas.layout import diagram
from treewright_editor.canvas.layout.cards import Axes, Card

# Levels start this far apart where the cards allow, so that cousins line up. By `Axes.down`.
PITCH = {True: 116, False: 256}
# From a frame's cards to its edge, on the side of the title and on the others.
HEAD, MARGIN = 40, 16
# How far a frame keeps from a card that is not its own.
CLEARANCE = 6
_LEAST_LEVEL_GAP = 40
# From a machine's card to its diagram.
_STEM = 24


def lay_out(cards: Sequence[Card], frames: Sequence[Frame], axes: Axes) -> None:
    """The cards are in run order. Only those that changed, and their ancestors, are worked out again."""
    frames_of = _frames_by_member(frames)
    stale: set[Card | None] = set()
    for card in reversed(cards):
        inputs = (axes.down, card.hu, card.hv, card.children, frames_of.get(card.id), card.is_state)
        # A diagram also depends on its transitions, and on which state is the first enabled one.
        arrows = card.is_machine and (
            repr(card.node.transitions),
            card.face.whens,
            [each.disabled for each in card.children],
        )
        if card in stale or card.outline_inputs != (inputs, arrows):
            card.outline_inputs = (inputs, arrows)
            _arrange(card, frames_of, axes)
            stale.add(card.parent)


def _arrange(card: Card, frames_of: Mapping[str, frozenset[str]], axes: Axes, least_depth: float = 0) -> None:
    """A state's `least_depth` is that of its machine's diagram, which its branch must hang clear of."""
    breadth, depth, band = 2 * card.hu, 2 * card.hv, None
    card.span = 1 + sum(child.span for child in card.children)
    if not card.children:
        card.outline = tidy.leaf_outline(breadth, depth)
        return
    if card.is_machine:
        band, before = diagram.room_for(card, axes)
        reach = max(depth, least_depth) + _STEM + before
        diagram_depth = 2 * max(state.hv for state in card.children) + band.beyond
        for state in card.children:
            _arrange(state, frames_of, axes, diagram_depth)
    else:
        reach = max(max(depth, least_depth) + _LEAST_LEVEL_GAP, PITCH[axes.down])
    below, card.headroom = _with_room_for_frames(card, frames_of, axes)
    reach += card.headroom
    card.outline, offsets = tidy.arrange(breadth, depth, reach, below, band)
    for child, offset in zip(card.children, offsets, strict=True):
        child.du, child.dv = offset, (reach - card.hv + child.hv) // 1


def _frames_by_member(frames: Sequence[Frame]) -> dict[str, frozenset[str]]:
    """The frames that each node is in."""
    found: dict[str, frozenset[str]] = {}
    for frame in frames:
        for key in frame.held:
            found[key] = found.get(key, frozenset()) | {frame.id}
    return found


def _with_room_for_frames(
    parent: Card, frames_of: Mapping[str, frozenset[str]], axes: Axes
) -> tuple[list[tidy.Outline], float]:
    """The children's outlines with room for the frames that start among them, and the room before the row."""
    outlines = [child.outline for child in parent.children]
    outer = frames_of.get(parent.id, frozenset())
    starting = [frames_of.get(child.id, outer) - outer for child in parent.children]
    if not any(starting):
        return outlines, 0
    is_titled_below = axes.down and parent.is_machine
    lengths = [outline.length for outline in outlines]
    # One frame after another, so that those around the same cards each get their margin.
    for frame in sorted(frozenset().union(*starting), key=lambda key: (sum(key in s for s in starting), key)):
        for is_inside, run in groupby(range(len(starting)), [frame in s for s in starting].__getitem__):
            if is_inside:
                places = list(run)
                length = max(lengths[place] for place in places) + (HEAD if is_titled_below else MARGIN)
                lengths[places[0] : places[-1] + 1] = [length] * len(places)
    padded = [frozenset(), *starting, frozenset()]
    boxed = [
        tidy.boxed(
            outline,
            len(own - before) * (MARGIN if axes.down else HEAD),
            len(own - after) * MARGIN,
            length + CLEARANCE,
        )
        if own
        else outline
        for outline, length, before, own, after in zip(
            outlines, lengths, padded, starting, padded[2:], strict=False
        )
    ]
    return boxed, 0 if parent.is_machine else HEAD * max(map(len, starting))
