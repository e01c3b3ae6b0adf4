"""A spatial index of cards, and the wires between them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from treewright_editor.canvas.layout.cards import Box, Card

# A bus runs this far before the nearest child. A child with less room than that gets a curve instead.
BUS_GAP = 22
_LEAST_GAP = 16
# The broadest that a card can be from its centre, with what is drawn around it.
_REACH = 150
_CHUNK_SIZE = 96


class Chunk:
    """Cards that are neighbours in run order, and so mostly on the canvas too."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        # Children of these cards whose wires are curves, as they are not beyond their parents.
        self.strays = [child for card in cards for child in _lay_bus(card)]
        # The painter's shapes for drawing these cards in a few calls.
        self.prepared: dict[Hashable, Any] = {}
        # In run order, only the ancestors of a chunk's two ends have wires that cross its edge.
        above = list(cards[0].ancestors())
        open_ended = [card for card in (cards[-1], *cards[-1].ancestors()) if card not in above]
        wired = [*cards, *(child for card in open_ended for child in card.children)]
        across, along = [card.u for card in wired], [card.v for card in (*wired, *above)]
        # Around the cards and their wires.
        self.bounds = Box(min(across), min(along), max(across), max(along)).grown(_REACH)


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


def _lay_bus(card: Card) -> Sequence[Card]:
    """Sets the card's bus, and returns the children that are not on it."""
    card.bus = None
    if card.is_machine or not card.children:
        return ()
    start = card.v + card.hv
    children = [child for child in card.children if child.lifted is card.lifted]
    if beyond := [child for child in children if child.v - child.hv - start >= _LEAST_GAP]:
        nearest = min(child.v - child.hv for child in beyond)
        # Above the children's frames, if there is room.
        nearest = max(nearest - card.headroom, min(nearest, start + _LEAST_GAP))
        across = [card.u, *(child.u for child in beyond)]
        card.bus = (max(nearest - BUS_GAP, (start + nearest) / 2), min(across), max(across))
    return [child for child in children if child.v - child.hv - start < _LEAST_GAP]


class CardIndex:
    """Finds what is in a box. It is built anew after each edit.

    It holds either the cards at rest or those that are being dragged, and only the wires among them.
    """

    def __init__(self, cards: Sequence[Card] = ()) -> None:
        # In run order.
        self.cards = cards
        self.chunks = [Chunk(cards[at : at + _CHUNK_SIZE]) for at in range(0, len(cards), _CHUNK_SIZE)]

    def chunks_in(self, box: Box) -> list[Chunk]:
        return [chunk for chunk in self.chunks if chunk.bounds.meets(box)]

    def strays_in(self, box: Box) -> list[Card]:
        """The cards whose wires are curves that may be in the box."""
        return [card for chunk in self.chunks_in(box) for card in chunk.strays]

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
