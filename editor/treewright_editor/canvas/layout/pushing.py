"""Pushes the later branches of a tree arranged by hand out of a room that is needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from treewright.tidy import SIBLING_GAP
from treewright_editor.canvas.layout.arranging import Positions, shifted
from treewright_editor.canvas.layout.cards import Box, Card, extent_of
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.chunks import Batch

# No gaps would take up a push this broad, so that many cards are better moved together than one by one.
_BROAD, MANY_CARDS = 3000, 200
# A branch of up to this many cards is pushed as a whole. Of a larger one, only the parts that are in the way.
_WHOLE = 64
Pushes = dict[float, list[Card]]


def pushed(scene: Scene, start: int, room: Box, least: dict[Card, float]) -> Positions:
    """For the cards from `start` on, in run order. Those in `least` must move by at least so much."""
    batch = scene.batch
    if room.u1 - room.u0 > _BROAD and len(batch.cards) - start > MANY_CARDS:
        pushes = _all_together(batch.cards[start:], room, least)
    else:
        pushes = _one_after_another(batch, start, room, dict(least))
    positions: Positions = {}
    for push, cards in pushes.items():
        positions |= shifted(scene, cards, push, 0)
    return positions


class _Taken:
    """Where a pushed card cannot end: on a card that stays, or on the way that another was pushed."""

    def __init__(self, earlier: Sequence[Card], room: Box) -> None:
        self._earlier = earlier
        # The cards that stay, but of the earlier ones only those that reach beyond `_start`, which are few.
        self.staying: list[Card] = []
        self._start = inf
        # For each stretch along the levels, from where to where across.
        self._walls = {(room.v0, room.v1): (room.u0, room.u1)}
        self.furthest = room.u1

    def add(self, cards: Sequence[Card], push: float) -> None:
        for card in cards:
            stretch, end = (card.v - card.hv, card.v + card.hv), card.u + card.hu + push + SIBLING_GAP - 1
            low, high = self._walls.get(stretch, (inf, -inf))
            self._walls[stretch] = min(low, card.u - card.hu), max(high, end)
            self.furthest = max(self.furthest, end)

    def push_for(self, cards: Sequence[Card], push: float) -> float:
        """The least, from `push` up, that takes the cards clear."""
        while more := self._in_walls(cards, push) or (push and self._on_cards(cards, push)):
            push += more
        return push

    def _in_walls(self, cards: Sequence[Card], push: float) -> float:
        return max(
            [
                high + 1 - (card.u - card.hu + push)
                for card in cards
                if card.u - card.hu + push < self.furthest
                for (start, end), (low, high) in self._walls.items()
                if start - card.hv < card.v < end + card.hv and low - card.hu < card.u + push < high + card.hu
            ],
            default=0,
        )

    def _on_cards(self, cards: Sequence[Card], push: float) -> float:
        u0, _, u1, _ = extent_of(cards).shifted(push, 0)
        if u0 < self._start:
            self.staying += [card for card in self._earlier if u0 < card.u + card.hu <= self._start]
            self._start = u0
        return max(
            [
                other.u + other.hu + SIBLING_GAP - (card.u - card.hu + push)
                for other in self.staying
                if u0 - other.hu < other.u < u1 + other.hu and other.pinned
                for card in cards
                if abs(card.v - other.v) < card.hv + other.hv
                and abs(card.u + push - other.u) < card.hu + other.hu
            ],
            default=0,
        )


def _one_after_another(batch: Batch, start: int, room: Box, least: dict[Card, float]) -> Pushes:
    """A pushed branch pushes the next, until the gaps have taken it up."""
    order, taken = batch.cards, _Taken(batch.cards[:start], room)
    pushes: Pushes = defaultdict(list)
    while start < len(order):
        top = order[start]
        end = start + (top.span if top.span <= _WHOLE else 1)
        cards, start = [card for card in order[start:end] if card.pinned], end
        push = taken.push_for(cards, max(least.get(top, 0), 0)) if cards else 0
        if not push:
            taken.staying += cards
            continue
        pushes[push] += cards
        taken.add(cards, push)
        least.update(dict.fromkeys(top.children, push))
        # The next sibling stays the next, even if it is on another level.
        for sibling in top.parent.children[top.number : top.number + 1] if top.parent else ():
            if sibling.u > top.u:
                slack = max(sibling.u - sibling.hu - top.u - top.hu - SIBLING_GAP, 0)
                least[sibling] = max(least.get(sibling, 0), push - slack)
    return pushes


def _all_together(later: Sequence[Card], room: Box, least: dict[Card, float]) -> Pushes:
    """All that is not wholly before the room moves alike."""
    start, v0, end, v1 = room
    cards = [card for card in later if card.pinned and (card.u + card.hu > start or card in least)]
    edge = min([card.u - card.hu for card in cards if v0 - card.hv < card.v < v1 + card.hv], default=inf)
    push = max([end + 1 - edge, *least.values()])
    return {push: cards} if push > 0 else {}
