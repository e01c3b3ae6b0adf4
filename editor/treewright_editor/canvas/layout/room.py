"""The positions that make room for branches in a tree arranged by hand.

Cards with no position are in nobody's way, and are never pushed: they find their own room afterwards.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import cached_property
from itertools import pairwise
from math import ceil, inf

from treewright.tidy import SIBLING_GAP
from treewright_editor.canvas.layout.arranging import Positions, places_of, shifted
from treewright_editor.canvas.layout.cards import Box, Card, all_cards, extent_of, union
from treewright_editor.canvas.layout.placing import natural_place
from treewright_editor.canvas.layout.pushing import MANY_CARDS, pushed
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.chunks import Batch

_FRAME_GAP = 12


class _Family:
    """Siblings that have just arrived. None is pinned, so each has its tidy shape, wherever it is for now."""

    def __init__(self, newcomers: Sequence[Card]) -> None:
        first, last = newcomers[0], newcomers[-1]
        assert first.parent is not None
        siblings = first.parent.children
        self.leader = siblings[first.number - 2] if first.number > 1 else None
        # The sibling whose place they take by coming first.
        self.follower = next(iter(siblings[last.number :]), None) if first.number == 1 else None
        u, v = natural_place(first)
        if self.follower:
            u = self.follower.u - self.follower.hu + first.hu
        self._moves = [
            (all_cards([card]), u + card.du - first.du - card.u, v + card.dv - first.dv - card.v)
            for card in newcomers
        ]
        # How far across the last one's own card reaches.
        self.edge = u + last.du - first.du + last.hu
        self.cards = [card for cards, _, _ in self._moves for card in cards]
        boxes = (extent_of(cards).shifted(du, dv) for cards, du, dv in self._moves)
        self.room = union(boxes).grown(SIBLING_GAP - 1)

    @cached_property
    def line(self) -> float:
        """Where a strip for them can open, without parting the branch before them."""
        earlier = all_cards([self.leader] if self.leader else [])
        return max([self.room.u0, *(card.u + 1 for card in earlier if card.pinned)])

    def places(self, scene: Scene, slide: float) -> Positions:
        """In their room, after that has moved across by `slide`."""
        positions: Positions = {}
        for cards, du, dv in self._moves:
            positions |= places_of(scene, cards, round(du + slide), round(dv))
        return positions


def for_newcomers(scene: Scene, newcomers: Sequence[Card]) -> Positions:
    """For siblings that have no positions. Later branches are pushed out of the way."""
    family, batch = _Family(newcomers), scene.batch
    room, follower, start = family.room, family.follower, batch.cards.index(newcomers[0])
    slide = _slide_past(batch, start, room)
    if follower and follower.span > MANY_CARDS:
        # Beside the top of so large a branch there is mostly room already.
        back = follower.u - follower.hu - 1 - room.u1
        if not any(card.pinned for card in batch.cards_in(room.shifted(back, 0))):
            slide = back
    positions, last = family.places(scene, slide), newcomers[-1]
    assert last.parent is not None
    # Siblings that stood in their order stay in it, even those on another level.
    edge, since = family.edge + slide + SIBLING_GAP, family.leader.u if family.leader else -inf
    later = [card for card in last.parent.children[last.number :] if card.pinned and card.u > since]
    least = {card: edge + card.hu - card.u for card in later}
    return positions | pushed(scene, start + len(family.cards), room._replace(u1=room.u1 + slide), least)


def for_branch(scene: Scene, top: Card) -> Positions:
    """For a branch that has appeared with positions of its own. It keeps them, unless they are taken."""
    cards, batch = all_cards([top]), scene.batch
    room, own = extent_of(cards), set(cards)
    strangers = (card for card in batch.cards_in(room) if card.pinned and card not in own)
    if all(own.isdisjoint(batch.cards_in(card.box.grown(-1))) for card in strangers):
        return {}
    start, room = batch.cards.index(top), room.grown(SIBLING_GAP - 1)
    slide = _slide_past(batch, start, room)
    positions = shifted(scene, [card for card in cards if card.pinned], slide, 0) if slide else {}
    return positions | pushed(scene, start + len(cards), room._replace(u1=room.u1 + slide), {})


def for_frame(scene: Scene, members: Sequence[Card], frame: Box) -> Positions:
    """Clears a frame of other cards. Only if it holds whole branches that follow each other."""
    batch, own = scene.batch, set(members)
    if own.issuperset(batch.cards_in(frame)) or not all(card.pinned for card in members):
        return {}
    start = next(at for at, card in enumerate(batch.cards) if card in own)
    stretch = batch.cards[start : start + len(own)]
    tops = [card for card in stretch if card.parent not in own]
    if not own.issuperset(stretch) or sum(top.span for top in tops) != len(own):
        return {}
    above = {card for top in tops for card in top.ancestors()}
    # The frame's title must clear a parent's card.
    drop = max(
        [card.v + card.hv + 2 - frame.v0 for card in above if card.v < frame.v0 and card.box.meets(frame)],
        default=0,
    )
    room = Box(frame.u0 - _FRAME_GAP, frame.v0 + drop, frame.u1 + _FRAME_GAP, frame.v1 + drop)
    slide = _slide_past(batch, start, room, above)
    positions = shifted(scene, members, slide, drop) if slide or drop else {}
    last = tops[-1]
    later = last.parent.children[last.number :] if last.parent else []
    # Siblings stay in their order, even those on another level.
    edge = last.u + last.hu + slide + SIBLING_GAP
    least = {card: edge + card.hu - card.u for card in later if slide and card.u > last.u}
    return positions | pushed(scene, start + len(own), room._replace(u1=room.u1 + slide), least)


def for_many(scene: Scene, groups: Sequence[Sequence[Card]]) -> Positions:
    """For many groups of siblings in one pass: each gets a strip, opened through all the levels."""
    families = sorted(map(_Family, groups), key=lambda family: family.line)
    settled = sorted([card for card in scene.batch.cards if card.pinned], key=lambda card: card.u)
    across, reach = [card.u for card in settled], max([card.hu for card in settled], default=0)
    positions: Positions = {}
    cuts, pushes, push = [], [], 0
    for family in families:
        line, (start, v0, end, v1) = family.line, family.room
        low, cut, high = (bisect_left(across, line + by) for by in (-reach, 0, reach))
        before, after = (
            [card for card in part if v0 - card.hv < card.v < v1 + card.hv]
            for part in (settled[low:cut], settled[cut:high])
        )
        slide = max([line, *(card.u + card.hu for card in before)]) - start
        positions |= family.places(scene, push + slide)
        push += ceil(end + slide - min([line, *(card.u - card.hu for card in after)]))
        cuts.append(cut)
        pushes.append(push)
    for (cut, stop), push in zip(pairwise([*cuts, len(settled)]), pushes, strict=True):
        positions |= shifted(scene, settled[cut:stop], push, 0)
    return positions


def _slide_past(batch: Batch, end: int, room: Box, ignored: Container[Card] = ()) -> float:
    """How far across the room must move to be clear of the cards before `end`."""
    chunks = []
    for chunk in batch.chunks:
        if end > 0:
            chunks.append((chunk.bounds, chunk.cards[:end]))
        end -= len(chunk.cards)
    at = room
    while edges := [
        card.u + card.hu
        for bounds, cards in chunks
        if bounds.meets(at)
        for card in cards
        if at.u0 - card.hu <= card.u <= at.u1 + card.hu and at.v0 - card.hv <= card.v <= at.v1 + card.hv
        if card.pinned and card not in ignored
    ]:
        at = room.shifted(max(edges) - room.u0 + 1, 0)
    return at.u0 - room.u0
