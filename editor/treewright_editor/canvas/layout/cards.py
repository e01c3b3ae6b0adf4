"""A node's place on the canvas.

Geometry is kept as (u, v): across the siblings and along the levels. `Axes` turns that into x and y,
so that nothing else needs to know which way the tree grows.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from treewright.model import Node
from treewright.nodes import is_machine
from treewright.tidy import leaf_outline
from treewright_editor.canvas.layout.faces import Face


class Box(NamedTuple):
    u0: float
    v0: float
    u1: float
    v1: float

    def meets(self, other: Box) -> bool:
        return self.u0 < other.u1 and other.u0 < self.u1 and self.v0 < other.v1 and other.v0 < self.v1

    def holds(self, u: float, v: float) -> bool:
        return self.u0 <= u <= self.u1 and self.v0 <= v <= self.v1

    def grown(self, by: float) -> Box:
        return Box(self.u0 - by, self.v0 - by, self.u1 + by, self.v1 + by)

    def shifted(self, du: float, dv: float) -> Box:
        return Box(self.u0 + du, self.v0 + dv, self.u1 + du, self.v1 + dv)


def around(u: float, v: float, half_u: float, half_v: float) -> Box:
    return Box(u - half_u, v - half_v, u + half_u, v + half_v)


def union(boxes: Iterable[Box]) -> Box:
    u0, v0, u1, v1 = zip(*boxes, strict=True)
    return Box(min(u0), min(v0), max(u1), max(v1))


@dataclass(frozen=True, slots=True)
class Axes:
    down: bool

    def flip(self, first: float, second: float) -> tuple[float, float]:
        """Turns (x, y) into (u, v), and back."""
        return (first, second) if self.down else (second, first)

    def point(self, u: float, v: float) -> QPointF:
        return QPointF(u, v) if self.down else QPointF(v, u)

    def of(self, point: QPointF) -> tuple[float, float]:
        return self.flip(point.x(), point.y())

    def rect(self, box: Box) -> QRectF:
        u0, v0, u1, v1 = box
        return QRectF(u0, v0, u1 - u0, v1 - v0) if self.down else QRectF(v0, u0, v1 - v0, u1 - u0)

    def box(self, rect: QRectF) -> Box:
        return Box(*self.flip(rect.left(), rect.top()), *self.flip(rect.right(), rect.bottom()))


class Card:
    """(u, v) is the centre, and (hu, hv) half the size."""

    def __init__(self, node: Node, face: Face, axes: Axes) -> None:
        self.id = node.id
        self.parent: Card | None = None
        # Those that are shown: a folded card has none, and counts its descendants in `hidden`.
        self.children: list[Card] = []
        self.hidden = 0
        # How many cards its branch shows, itself included.
        self.span = 1
        # Its place among its siblings, from 1.
        self.number = 0
        self.u = self.v = 0.0
        # The tidy place, from the parent's centre.
        self.du = self.dv = 0.0
        # The tidy shape of its branch, and the facts about the card that this was worked out from.
        self.outline = leaf_outline(0, 0)
        self.outline_inputs: object = None
        # What the frames around its children need before their row.
        self.headroom = 0.0
        self.has_position = False
        self.dim = False
        self.lifted = False
        # The line that the children's wires share: its v, and its least and greatest u.
        self.bus: tuple[float, float, float] | None = None
        self.show(node, face, axes)

    def show(self, node: Node, face: Face, axes: Axes) -> None:
        self.node = node
        self.face = face
        self.disabled = node.disabled
        self.is_machine = is_machine(node)
        self.hu, self.hv = face.half_size if axes.down else face.half_size[::-1]

    def ancestors(self) -> Iterator[Card]:
        card = self
        while card.parent is not None:
            card = card.parent
            yield card

    @property
    def box(self) -> Box:
        return Box(self.u - self.hu, self.v - self.hv, self.u + self.hu, self.v + self.hv)

    @property
    def is_state(self) -> bool:
        return self.parent is not None and self.parent.is_machine

    @property
    def top(self) -> Card:
        card = self
        while card.parent is not None:
            card = card.parent
        return card

    def branch(self) -> Iterator[Card]:
        """This card and those shown below it, in run order."""
        pending = [self]
        while pending:
            card = pending.pop()
            yield card
            pending += card.children[::-1]


def all_cards(tops: Iterable[Card]) -> list[Card]:
    """These and those shown below them, level by level."""
    cards = list(tops)
    for card in cards:
        cards += card.children
    return cards


def extent_of(cards: Sequence[Card]) -> Box:
    return Box(
        min([card.u - card.hu for card in cards]),
        min([card.v - card.hv for card in cards]),
        max([card.u + card.hu for card in cards]),
        max([card.v + card.hv for card in cards]),
    )
