"""Makes room for branches that have joined a tree arranged by hand, and gives them positions."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import ceil, inf

from treewright.tidy import SIBLING_GAP
from treewright_editor.canvas.arranging import Positions, places_of, shifted
from treewright_editor.canvas.batch import Batch
from treewright_editor.canvas.cards import Box, Card, all_cards, extent_of, union
from treewright_editor.canvas.placing import natural_place
from treewright_editor.canvas.scene import Scene
from treewright_editor.document import edits

# No gaps would take up a push this broad, so that many cards are better moved together than one by one.
_BROAD, _MANY_CARDS = 3000, 200


class _Family:
    """Siblings that have just arrived. None is pinned, so each has its tidy shape, wherever it is for now."""

    def __init__(self, newcomers: Sequence[Card]) -> None:
        first, last = newcomers[0], newcomers[-1]
        assert first.parent is not None
        siblings = first.parent.children
        self._leader = siblings[first.number - 2] if first.number > 1 else None
        # The sibling whose place they take by coming first.
        self.follower = next(iter(siblings[last.number :]), None) if first.number == 1 else None
        u, v = natural_place(first)
        if self.follower:
            u = self.follower.u - self.follower.hu + first.hu
        self._moves = [
            (all_cards([card]), u + card.du - first.du - card.u, v + card.dv - first.dv - card.v)
            for card in newcomers
        ]
        self.cards = [card for cards, _, _ in self._moves for card in cards]
        boxes = (extent_of(cards).shifted(du, dv) for cards, du, dv in self._moves)
        self.room = union(boxes).grown(SIBLING_GAP - 1)

    @cached_property
    def line(self) -> float:
        """Where a strip for them can open, without parting the branch before them."""
        earlier = all_cards([self._leader] if self._leader else [])
        return max([self.room.u0, *(card.u + 1 for card in earlier if card.pinned)])

    def places(self, scene: Scene, slide: float) -> Positions:
        """In their room, after that has moved across by `slide`."""
        positions: Positions = {}
        for cards, du, dv in self._moves:
            positions |= places_of(scene, cards, round(du + slide), round(dv))
        return positions


def make_room(scene: Scene, newcomers: Sequence[Card]) -> None:
    """For siblings. Later branches are pushed out of the way."""
    family, batch = _Family(newcomers), scene.batch
    room, follower, start = family.room, family.follower, batch.cards.index(newcomers[0])
    slide = _slide_past(batch, start, room)
    if follower and follower.span > _MANY_CARDS:
        # Beside the top of so large a branch there is mostly room already.
        back = follower.u - follower.hu - 1 - room.u1
        if set(batch.cards_in(room.shifted(back, 0))) <= set(family.cards):
            slide = back
    positions = family.places(scene, slide)
    for push, cards in _pushes(batch, start + len(family.cards), room._replace(u1=room.u1 + slide)).items():
        positions |= shifted(scene, cards, push, 0)
    edits.place(scene.document, positions)


def make_room_for_all(scene: Scene, groups: Sequence[Sequence[Card]]) -> None:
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
    edits.place(scene.document, positions)


def _slide_past(batch: Batch, end: int, room: Box) -> float:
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
    ]:
        at = room.shifted(max(edges) - room.u0 + 1, 0)
    return at.u0 - room.u0


def _pushes(batch: Batch, start: int, room: Box) -> dict[float, list[Card]]:
    """From `start` on, a pushed card takes its branch along and pushes the next, until gaps take it up."""
    if room.u1 - room.u0 > _BROAD and len(batch.cards) - start > _MANY_CARDS:
        return _one_push(batch.cards[start:], room)
    pushes: dict[Card, float] = {}
    # For each stretch along the levels, how far across it is taken.
    walls, furthest = {(room.v0, room.v1): room.u1}, room.u1
    for chunk in batch.chunks:
        cards, start = chunk.cards[start:], max(start - len(chunk.cards), 0)
        if not cards or (chunk.bounds.u0 >= furthest and pushes.keys().isdisjoint(cards[0].ancestors())):
            continue
        for card in cards:
            u0, v0, u1, v1 = card.box
            if u1 <= room.u0 or (u0 >= furthest and card.parent not in pushes):
                continue
            overlaps = (wall + 1 - u0 for (near, far), wall in walls.items() if near < v1 and v0 < far)
            if push := max([pushes.get(card.parent, 0) if card.parent else 0, *overlaps]):
                pushes[card] = push
                walls[v0, v1] = u1 + push + SIBLING_GAP - 1
                furthest = max(furthest, walls[v0, v1])
    groups = defaultdict(list)
    for card, push in pushes.items():
        groups[push].append(card)
    return groups


def _one_push(later: Sequence[Card], room: Box) -> dict[float, list[Card]]:
    """All that is not wholly before the room moves together."""
    start, v0, end, v1 = room
    cards = [card for card in later if card.u + card.hu > start]
    edge = min([card.u - card.hu for card in cards if v0 - card.hv < card.v < v1 + card.hv], default=inf)
    return {end + 1 - edge: cards} if edge <= end else {}
