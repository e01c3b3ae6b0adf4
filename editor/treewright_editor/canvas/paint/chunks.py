"""A spatial index of cards, and the wires between them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from treewright_editor.canvas.layout.cards import Box, Card, union
from treewright_editor.canvas.layout.runs import Run, centres_of

# A bus runs this far before the nearest child. A child with less room than that gets a curve instead.
BUS_GAP = 22
_LEAST_GAP = 16
# The broadest that a card can be from its centre, with what is drawn around it.
_REACH = 150


@dataclass(slots=True)
class Chunk:
    """Cards that are neighbours in run order, and so mostly on the canvas too."""

    cards: Sequence[Card]
    centres: Box
    # Around the cards and their wires.
    bounds: Box
    # Children of these cards whose wires are curves, as they are not beyond their parents.
    strays: list[Card] | None = None
    # What the painter has prepared for drawing these cards in a few calls.
    prepared: dict[Hashable, Any] = field(default_factory=dict)
    # The same from before the last edits, which from far out will do for a frame or two.
    outdated: dict[Hashable, Any] = field(default_factory=dict)


def wire_points(
    card: Card, du: float = 0, dv: float = 0, parent_shift: bool = False
) -> list[tuple[float, float]]:
    """The wire into a card: four corners, or two ends for a curve. One end may be shifted by a drag."""
    parent = card.parent
    assert parent is not None
    start, end = (parent.u, parent.v + parent.hv), (card.u, card.v - card.hv)
    if parent_shift:
        start = (start[0] + du, start[1] + dv)
    else:
        end = (end[0] + du, end[1] + dv)
    if end[1] - start[1] < _LEAST_GAP:
        return [start, end]
    bus = max(end[1] - BUS_GAP, (start[1] + end[1]) / 2)
    if parent.bus and start[1] < parent.bus[0] < bus:
        bus = parent.bus[0]
    return [start, (start[0], bus), (end[0], bus), end]


def _chunk(cards: Sequence[Card], centres: Box | None = None) -> Chunk:
    """In run order, only the ancestors of a chunk's two ends have wires that cross its edge."""
    centres = centres or centres_of(cards)
    u0, v0, u1, v1 = centres
    above, ends = list(cards[0].ancestors()), []
    card: Card | None = cards[-1]
    while card is not None and card not in above:
        ends += card.children
        card = card.parent
    across, along = [u0, u1, *[end.u for end in ends]], [v0, v1, *[end.v for end in above + ends]]
    return Chunk(cards, centres, Box(min(across), min(along), max(across), max(along)).grown(_REACH))


class Batch:
    """A packed R-tree of two levels, which is quick to build anew after each edit.

    It holds either the cards at rest or those that are being dragged, and only the wires among them.
    """

    def __init__(self, chunks: Sequence[Chunk] = ()) -> None:
        self.chunks = chunks
        # In run order.
        self.cards = list(chain.from_iterable(chunk.cards for chunk in chunks))
        # For each parent whose bus has been laid, the children that are not on it.
        self._strays: dict[Card, list[Card]] = {}
        self.bounds = union(chunk.bounds for chunk in chunks) if chunks else Box(0, 0, 0, 0)

    @staticmethod
    def of(runs: Iterable[Run]) -> Batch:
        return Batch([_chunk(run.cards, run.centres) for run in runs])

    def succeed(self, older: Batch) -> Batch:
        for chunk, old in zip(self.chunks, older.chunks, strict=False):
            chunk.outdated = old.prepared or old.outdated
        return self

    def split(self, torn: set[Card]) -> tuple[Batch, Batch]:
        """The resting cards and the lifted. A chunk that stays whole keeps all that was prepared for it."""
        resting: list[Chunk] = []
        moving: list[Chunk] = []
        for chunk in self.chunks:
            lifted = [card for card in chunk.cards if card.lifted]
            if len(lifted) in (0, len(chunk.cards)) and torn.isdisjoint(chunk.cards):
                (moving if lifted else resting).append(chunk)
                continue
            if lifted:
                moving.append(_chunk(lifted))
            if rest := [card for card in chunk.cards if not card.lifted]:
                resting.append(_chunk(rest))
        return Batch(resting), Batch(moving)

    def extent(self) -> Box:
        """Exactly around the cards. Only a chunk that reaches an edge is looked into."""
        u0, v0, u1, v1 = union(chunk.centres for chunk in self.chunks).grown(-_REACH)

        def cards(reaches: Callable[[Box], bool]) -> list[Card]:
            return [card for chunk in self.chunks if reaches(chunk.centres) for card in chunk.cards]

        return Box(
            min([card.u - card.hu for card in cards(lambda box: box.u0 <= u0)]),
            min([card.v - card.hv for card in cards(lambda box: box.v0 <= v0)]),
            max([card.u + card.hu for card in cards(lambda box: box.u1 >= u1)]),
            max([card.v + card.hv for card in cards(lambda box: box.v1 >= v1)]),
        )

    def overflows(self, box: Box) -> bool:
        """A quick test: true only if some card is surely not within the box."""
        u0, v0, u1, v1 = self.bounds.grown(-_REACH)
        return bool(self.cards) and not (box.holds(u0, v0) and box.holds(u1, v1))

    def wire_up(self, chunk: Chunk) -> None:
        """Buses are laid when a chunk is first looked at, which most are not between two edits."""
        if chunk.strays is not None:
            return
        first = chunk.cards[0]
        for card in (*(each for each in first.ancestors() if each.lifted is first.lifted), *chunk.cards):
            if not card.children:
                card.bus = None
            elif card not in self._strays:
                self._lay_bus(card)
        chunk.strays = [child for card in chunk.cards for child in self._strays.get(card, ())]

    def _lay_bus(self, card: Card) -> None:
        card.bus, self._strays[card] = None, []
        if card.is_machine:
            return
        start = card.v + card.hv
        low = high = card.u
        nearest = None
        for child in card.children:
            if child.lifted is card.lifted:
                end = child.v - child.hv
                if end - start < _LEAST_GAP:
                    self._strays[card].append(child)
                    continue
                if nearest is None or end < nearest:
                    nearest = end
                if child.u < low:
                    low = child.u
                elif child.u > high:
                    high = child.u
        if nearest is not None:
            # Above the children's frames, if there is room.
            nearest = max(nearest - card.headroom, min(nearest, start + _LEAST_GAP))
            card.bus = (max(nearest - BUS_GAP, (start + nearest) / 2), low, high)

    def chunks_in(self, box: Box, wire_up: bool = True) -> list[Chunk]:
        found = [chunk for chunk in self.chunks if chunk.bounds.meets(box)]
        for chunk in found if wire_up else ():
            self.wire_up(chunk)
        return found

    def strays_in(self, box: Box, wire_up: bool = True) -> list[Card]:
        """The cards whose wires are curves that may be in the box."""
        return [card for chunk in self.chunks_in(box, wire_up) for card in chunk.strays or ()]

    def cards_in(self, box: Box) -> list[Card]:
        """In painting order."""
        u0, v0, u1, v1 = box
        return [
            card
            for chunk in self.chunks_in(box)
            for card in chunk.cards
            if u0 - card.hu <= card.u <= u1 + card.hu and v0 - card.hv <= card.v <= v1 + card.hv
        ]

    def drops_in(self, box: Box) -> Iterator[Card]:
        """The cards whose own stretch of wire, from the bus to the card, may be in the box."""
        for chunk in self.chunks_in(box):
            for card in chunk.cards:
                if box.u0 <= card.u <= box.u1 and card.v >= box.v0 and hangs_on_bus(card):
                    yield card

    def buses_in(self, box: Box) -> Iterator[Card]:
        """The parents whose stem or bus may be in the box."""
        for chunk in self.chunks_in(box):
            for card in chunk.cards:
                bus = card.bus
                if bus and bus[1] <= box.u1 and bus[2] >= box.u0 and bus[0] >= box.v0 and card.v <= box.v1:
                    yield card


def hangs_on_bus(card: Card) -> bool:
    parent = card.parent
    return (
        parent is not None
        and parent.bus is not None
        and parent.lifted is card.lifted
        and card.v - card.hv - parent.v - parent.hv >= _LEAST_GAP
    )
