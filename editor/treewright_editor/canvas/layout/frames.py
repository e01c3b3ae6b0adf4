"""Where frames are drawn. A frame's members are in the document; its shape follows their cards."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF

from treewright import tidy
from treewright.model import Frame, all_nodes
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Axes, Card

if TYPE_CHECKING:
    from treewright_editor.canvas.layout.scene import Scene

TITLE_HEIGHT = 32
# From a frame's cards to its edge, on the side of the title and on the others.
HEAD, MARGIN = 40, 16
EMPTY_SIZE = (320, 200)
_TITLE_INDENT = 8
# How far a frame keeps from a card that is not its own.
_CLEARANCE = 6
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


def enclosed(scene: Scene, rect: QRectF) -> set[str]:
    """The nodes whose cards lie in the rectangle, or very nearly, and those folded away under them."""

    def share(card: Card) -> float:
        inside = scene.rect_of(card).intersected(rect)
        return inside.width() * inside.height() / (4 * card.hu * card.hv)

    return with_hidden(
        [card for card in scene.batch.cards_in(scene.axes.box(rect)) if share(card) >= _MOSTLY]
    )


def with_hidden(cards: Sequence[Card]) -> set[str]:
    hidden = all_nodes(card.node for card in cards if card.hidden)
    return {card.id for card in cards} | {node.id for node in hidden}


def by_member(frames: Sequence[Frame]) -> dict[str, frozenset[str]]:
    """The frames that each node is in."""
    found: dict[str, frozenset[str]] = {}
    for frame in frames:
        for key in frame.held:
            found[key] = found.get(key, frozenset()) | {frame.id}
    return found


def with_room(
    parent: Card, outlines: Sequence[tidy.Outline], frames_of: Mapping[str, frozenset[str]], axes: Axes
) -> tuple[list[tidy.Outline], float]:
    """The children's outlines with room for the frames that start among them, and the room before the row."""
    outer = frames_of.get(parent.id, frozenset())
    starting = [frames_of.get(child.id, outer) - outer for child in parent.children]
    if not any(starting):
        return list(outlines), 0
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
            length + _CLEARANCE,
        )
        if own
        else outline
        for outline, length, before, own, after in zip(
            outlines, lengths, padded, starting, padded[2:], strict=False
        )
    ]
    return boxed, 0 if parent.is_machine else HEAD * max(map(len, starting))


def shapes_of(scene: Scene) -> dict[str, Shape]:
    """In painting order. A frame whose cards are all folded away has none."""
    frames = scene.document.tree.layout.frames
    shapes: dict[str, Shape] = {}
    for frame in sorted(frames, key=lambda each: len(each.held)):
        cards = [scene.cards[key] for key in frame.held if key in scene.cards]
        if frame.kind != "note" and (cards or not any(key in scene.document for key in frame.held)):
            shapes[frame.id] = _shape(scene, frame, cards, list(shapes.values()))
    notes = {
        frame.id: Shape(frame, [Piece(QRectF(*frame.rect), QRectF())])
        for frame in frames
        if frame.kind == "note"
    }
    return dict(reversed(shapes.items())) | notes


def _shape(scene: Scene, frame: Frame, cards: list[Card], smaller: Sequence[Shape]) -> Shape:
    given, own = QRectF(*frame.rect), set(cards)
    if not cards:
        rects, is_fitted = [QRectF(*frame.rect[:2], *EMPTY_SIZE) if given.isEmpty() else given], False
    else:
        snug = fitted(scene, cards, smaller)
        is_fitted = not all(given.intersects(scene.rect_of(card)) for card in cards) or bool(
            strangers(scene, snug.united(given), own)
        )
        rects = [snug if is_fitted else snug.united(given)]
        if is_fitted and strangers(scene, snug, own):
            rects = [fitted(scene, run, smaller) for run in _runs(cards)]
    titles = [piece.title for shape in smaller for piece in shape.pieces]
    for machine in {card.parent for card in cards if card.parent and card.is_state}:
        diagram = scene.diagram_of(machine)
        titles += map(scene.axes.rect, [diagram.any_state, *(arrow.label_box for arrow in diagram.arrows)])
    pieces = [
        Piece(
            rect,
            _title(scene, frame, rect, _is_titled_below(scene, cards), titles),
            [_cleared(scene.rect_of(card)) for card in strangers(scene, rect, own)],
        )
        for rect in rects
    ]
    return Shape(frame, pieces, cards, is_fitted)


def fitted(scene: Scene, cards: Sequence[Card], smaller: Sequence[Shape] = ()) -> QRectF:
    """Around the cards, and around those of the `smaller` frames that hold only some of them."""
    own = set(cards)
    inner = [shape.rect for shape in smaller if shape.is_fitted and own.issuperset(shape.cards)]
    rect = _around([scene.axes.rect(scene.extent(cards)), *inner])
    above, below = (MARGIN // 2, HEAD) if _is_titled_below(scene, cards) else (HEAD, MARGIN)
    return rect.adjusted(-MARGIN, -above, MARGIN, below)


def strangers(scene: Scene, rect: QRectF, own: set[Card]) -> list[Card]:
    return [card for card in scene.batch.cards_in(scene.axes.box(rect).grown(-1)) if card not in own]


def _is_titled_below(scene: Scene, cards: Sequence[Card]) -> bool:
    """Above a state, the arrows of its machine come in."""
    own = set(cards)
    return scene.axes.down and any(card.is_state and card.parent not in own for card in cards)


def _runs(cards: Sequence[Card]) -> Iterator[list[Card]]:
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


def _title(scene: Scene, frame: Frame, rect: QRectF, is_below: bool, titles: Sequence[QRectF]) -> QRectF:
    """The first place along the frame's edge, inside or else outside, clear of cards and `titles`."""
    words = text.width(text.one_line(frame.text)[:400], "heading")
    width, left = min(words + 14, rect.width() - 2 * _TITLE_INDENT), rect.left() + _TITLE_INDENT
    rows = [rect.top(), rect.bottom() - TITLE_HEIGHT][:: -1 if is_below else 1]
    for top in (*rows, rect.top() - TITLE_HEIGHT, rect.bottom()):
        spot = QRectF(left, top + 4, width, TITLE_HEIGHT - 8)
        while spot.right() <= rect.right():
            taken = [scene.rect_of(card) for card in scene.batch.cards_in(scene.axes.box(spot))]
            taken += [title for title in titles if title.intersects(spot)]
            if not taken:
                return spot
            spot.moveLeft(max(each.right() for each in taken) + _TITLE_INDENT)
    return QRectF(QPointF(left, rows[0] + 4), spot.size())


def _cleared(rect: QRectF) -> QRectF:
    return rect.adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)


def _around(rects: Sequence[QRectF]) -> QRectF:
    whole = QRectF(rects[0])
    for rect in rects[1:]:
        whole = whole.united(rect)
    return whole


def after_drop(scene: Scene, carried: Collection[str]) -> dict[str, set[str]]:
    """The new members of each frame, but those `carried`, that the dragged cards join or leave.

    A branch goes by its top card: it is in the frames that this card touches.
    """
    changed: dict[str, set[str]] = {}
    tops = [card for card in scene.lifted.cards if card.parent is None or not card.parent.lifted]
    for key, shape in scene.frames.items():
        if key in carried or shape.frame.kind == "note":
            continue
        members = set(shape.frame.held)
        for top in tops:
            branch = with_hidden([card for card in top.branch() if card.lifted])
            if not shape.touches(scene.rect_of(top)):
                members -= branch if top.id in members else set()
            elif top.id not in members:
                members |= branch
        if members != set(shape.frame.held):
            changed[key] = members
    return changed


def after_drop_in_row(scene: Scene, parent: Card, point: QPointF, ids: set[str]) -> dict[str, set[str]]:
    """As `after_drop`, for nodes that take a place among `parent`'s children.

    Of the frames around some of those children, they are in the ones that the pointer is in.
    """
    changed: dict[str, set[str]] = {}
    for key, shape in scene.frames.items():
        held = set(shape.frame.held)
        if parent.id not in held and any(
            child.id in held and child.id not in ids for child in parent.children
        ):
            is_inside = any(piece.rect.contains(point) for piece in shape.pieces)
            changed[key] = held | ids if is_inside else held - ids
    return changed
