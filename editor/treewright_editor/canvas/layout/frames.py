"""Where frames are drawn. A frame's members are in the document; its shape follows their cards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from treewright.model import Frame, all_nodes
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.card_layout import CardLayout
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.layout.outlines import CLEARANCE, HEAD, MARGIN

TITLE_HEIGHT = 32
EMPTY_SIZE = (320, 200)
_TITLE_INDENT = 8
# A card with less of itself in a rectangle is a neighbour that the rectangle overlaps.
_MOSTLY = 0.75


class Piece(NamedTuple):
    rect: QRectF
    title: QRectF
    # Other cards within the rectangle, which the frame goes around.
    holes: Sequence[QRectF] = ()


@dataclass(slots=True)
class Shape:
    """Of a frame or note. A frame has several pieces where other cards stand between its own."""

    frame: Frame
    pieces: list[Piece]
    cards: list[Card] = field(default_factory=list)
    # False if it has the rectangle that it was given by hand.
    is_fitted: bool = False

    @property
    def rect(self) -> QRectF:
        return _around([piece.rect for piece in self.pieces])

    def touches(self, rect: QRectF) -> bool:
        return any(piece.rect.intersects(rect) for piece in self.pieces)


def enclosed(layout: CardLayout, rect: QRectF) -> set[str]:
    """The nodes whose cards lie in the rectangle, or very nearly, and those folded away under them."""

    def share(card: Card) -> float:
        inside = layout.rect_of(card).intersected(rect)
        return inside.width() * inside.height() / (4 * card.hu * card.hv)

    return with_hidden(
        [card for card in layout.batch.cards_in(layout.axes.box(rect)) if share(card) >= _MOSTLY]
    )


def with_hidden(cards: Sequence[Card]) -> set[str]:
    hidden = all_nodes(card.node for card in cards if card.hidden)
    return {card.id for card in cards} | {node.id for node in hidden}


def sides(rect: QRectF) -> tuple[float, float, float, float]:
    return rect.x(), rect.y(), rect.width(), rect.height()


def shapes_of(layout: CardLayout) -> dict[str, Shape]:
    """In painting order. A frame whose cards are all folded away has none."""
    frames = layout.document.tree.layout.frames
    shapes: dict[str, Shape] = {}
    for frame in sorted(frames, key=lambda each: len(each.held)):
        cards = [layout.cards[key] for key in frame.held if key in layout.cards]
        if frame.kind != "note" and (cards or not any(key in layout.document for key in frame.held)):
            shapes[frame.id] = _shape(layout, frame, cards, list(shapes.values()))
    notes = {
        frame.id: Shape(frame, [Piece(QRectF(*frame.rect), QRectF())])
        for frame in frames
        if frame.kind == "note"
    }
    return dict(reversed(shapes.items())) | notes


def _shape(layout: CardLayout, frame: Frame, cards: list[Card], smaller: Sequence[Shape]) -> Shape:
    given, own = QRectF(*frame.rect), set(cards)
    if not cards:
        rects, is_fitted = [QRectF(*frame.rect[:2], *EMPTY_SIZE) if given.isEmpty() else given], False
    else:
        snug = fitted(layout, cards, smaller)
        is_fitted = not all(given.intersects(layout.rect_of(card)) for card in cards) or bool(
            strangers(layout, snug.united(given), own)
        )
        rects = [snug if is_fitted else snug.united(given)]
        if is_fitted and strangers(layout, snug, own):
            rects = [fitted(layout, run, smaller) for run in _neighbours(cards)]
    titles = [piece.title for shape in smaller for piece in shape.pieces]
    for machine in {card.parent for card in cards if card.parent and card.is_state}:
        diagram = layout.diagram_of(machine)
        titles += map(layout.axes.rect, [diagram.any_state, *(arrow.label_box for arrow in diagram.arrows)])
    pieces = [
        Piece(
            rect,
            _title(layout, frame, rect, _is_titled_below(layout, cards), titles),
            [_cleared(layout.rect_of(card)) for card in strangers(layout, rect, own)],
        )
        for rect in rects
    ]
    return Shape(frame, pieces, cards, is_fitted)


def fitted(layout: CardLayout, cards: Sequence[Card], smaller: Sequence[Shape] = ()) -> QRectF:
    """Around the cards, and around those of the `smaller` frames that hold only some of them."""
    own = set(cards)
    inner = [shape.rect for shape in smaller if shape.is_fitted and own.issuperset(shape.cards)]
    rect = _around([layout.axes.rect(layout.extent(cards)), *inner])
    above, below = (MARGIN // 2, HEAD) if _is_titled_below(layout, cards) else (HEAD, MARGIN)
    return rect.adjusted(-MARGIN, -above, MARGIN, below)


def strangers(layout: CardLayout, rect: QRectF, own: set[Card]) -> list[Card]:
    return [card for card in layout.batch.cards_in(layout.axes.box(rect).grown(-1)) if card not in own]


def _is_titled_below(layout: CardLayout, cards: Sequence[Card]) -> bool:
    """Above a state, the arrows of its machine come in."""
    own = set(cards)
    return layout.axes.down and any(card.is_state and card.parent not in own for card in cards)


def _neighbours(cards: Sequence[Card]) -> Iterator[list[Card]]:
    """Siblings that follow each other, with the members that hang from them."""
    own = set(cards)
    for first in cards:
        siblings, place = (first.parent.children, first.number - 1) if first.parent else ([first], 0)
        if first.parent in own or (place and siblings[place - 1] in own):
            continue
        run = list(next(groupby(siblings[place:], own.__contains__))[1])
        for card in run:
            run += [child for child in card.children if child in own]
        yield run


def _title(
    layout: CardLayout, frame: Frame, rect: QRectF, is_below: bool, titles: Sequence[QRectF]
) -> QRectF:
    """The first place along the frame's edge, inside or else outside, clear of cards and `titles`."""
    words = text.width(text.one_line(frame.text)[:400], "heading")
    width, left = min(words + 14, rect.width() - 2 * _TITLE_INDENT), rect.left() + _TITLE_INDENT
    rows = [rect.top(), rect.bottom() - TITLE_HEIGHT][:: -1 if is_below else 1]
    for top in (*rows, rect.top() - TITLE_HEIGHT, rect.bottom()):
        spot = QRectF(left, top + 4, width, TITLE_HEIGHT - 8)
        while spot.right() <= rect.right():
            taken = [layout.rect_of(card) for card in layout.batch.cards_in(layout.axes.box(spot))]
            taken += [title for title in titles if title.intersects(spot)]
            if not taken:
                return spot
            spot.moveLeft(max(each.right() for each in taken) + _TITLE_INDENT)
    return QRectF(QPointF(left, rows[0] + 4), spot.size())


def _cleared(rect: QRectF) -> QRectF:
    return rect.adjusted(-CLEARANCE, -CLEARANCE, CLEARANCE, CLEARANCE)


def _around(rects: Sequence[QRectF]) -> QRectF:
    whole = QRectF(rects[0])
    for rect in rects[1:]:
        whole = whole.united(rect)
    return whole
