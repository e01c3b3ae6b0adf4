"""Keeps saved positions and frames in step with edits.

A tree whose cards below the top have no positions keeps itself tidy. Any other was arranged by hand.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import floor
from typing import NamedTuple

from PySide6.QtCore import QRectF

from treewright.model import Node, all_nodes
from treewright.tidy import SIBLING_GAP
from treewright_editor.canvas.batch import Batch
from treewright_editor.canvas.cards import Box, Card, all_cards, extent_of, union
from treewright_editor.canvas.diagram import Point
from treewright_editor.canvas.placing import natural_place
from treewright_editor.canvas.scene import Scene
from treewright_editor.document import Document, edits

Positions = dict[str, Point | None]
# A push that is handed on to more cards than this moves all the later ones alike, which is far quicker.
_LONGEST_CHAIN = 400


def release(document: Document, branches: Iterable[Node]) -> None:
    """Leaves these branches to the automatic layout."""
    if saved := document.tree.layout.positions:
        edits.place(document, {node.id: None for node in all_nodes(branches) if node.id in saved})


def _places(scene: Scene, cards: Iterable[Card], du: int = 0, dv: int = 0) -> Positions:
    """In whole numbers, as `edits.place` needs them."""
    if scene.axes.down:
        return {card.id: (floor(card.u + du), floor(card.v + dv)) for card in cards}
    return {card.id: (floor(card.v + dv), floor(card.u + du)) for card in cards}


def pinned(scene: Scene, top: Card) -> Positions:
    """Where the cards of a branch that have no saved position are now."""
    cards = scene.cards.values() if scene.tops == [top] else all_cards([top])
    return _places(scene, [card for card in cards if not card.pinned])


def shifted(scene: Scene, cards: Sequence[Card], du: float, dv: float) -> Positions:
    """Moves the cards, and what is folded away under them."""
    saved, (dx, dy) = scene.document.tree.layout.positions, scene.axes.flip(round(du), round(dv))
    positions = _places(scene, cards, round(du), round(dv))
    for node in all_nodes(child for card in cards if card.hidden for child in card.node.children):
        if at := saved.get(node.id):
            positions[node.id] = (floor(at[0] + dx), floor(at[1] + dy))
    return positions


def tidied(scene: Scene, top: Card, at: Point) -> Positions:
    """A branch in its tidy shape, with its top at (u, v)."""
    places = [(top, floor(at[0]), floor(at[1]))]
    for card, u, v in places:
        for child in card.children:
            places.append((child, floor(u + child.du), floor(v + child.dv)))
    if scene.axes.down:
        return {card.id: (u, v) for card, u, v in places}
    return {card.id: (v, u) for card, u, v in places}


def make_room(scene: Scene, newcomers: Sequence[Card]) -> None:
    """Pins siblings that have just joined a hand-arranged tree, and pushes later branches out of the way."""
    first, last = newcomers[0], newcomers[-1]
    assert first.parent is not None
    u, v = natural_place(first)
    if first.number == 1 and (follower := next(iter(first.parent.children[last.number :]), None)):
        u = follower.u - follower.hu + first.hu
    # None of them is pinned, so each branch has its tidy shape, wherever it is for now.
    moves = [
        (all_cards([card]), u + card.du - first.du - card.u, v + card.dv - first.dv - card.v)
        for card in newcomers
    ]
    room = union(extent_of(cards).shifted(du, dv) for cards, du, dv in moves).grown(SIBLING_GAP - 1)
    order = scene.batch.cards
    start = order.index(first)
    slide = _slide_past(scene.batch, start, room)
    positions: Positions = {}
    for cards, du, dv in moves:
        positions |= _places(scene, cards, round(du + slide), round(dv))
    start, room = start + len(positions), room._replace(u1=room.u1 + slide)
    for push, cards in _pushes(scene.batch, start, room).items():
        positions |= shifted(scene, cards, push, 0)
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
    pushes: dict[Card, float] = {}
    # For each stretch along the levels, how far across it is taken.
    walls, furthest = {(room.v0, room.v1): room.u1}, room.u1
    later = batch.cards[start:]
    for chunk in batch.chunks:
        cards, start = chunk.cards[start:], max(start - len(chunk.cards), 0)
        if not cards or (chunk.bounds.u0 >= furthest and pushes.keys().isdisjoint(cards[0].ancestors())):
            continue
        if len(pushes) > _LONGEST_CHAIN:
            return _one_push(later, room)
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
    edge = min([card.u - card.hu for card in cards if v0 - card.hv < card.v < v1 + card.hv])
    return {end + 1 - edge: cards}


def cards_within(scene: Scene, rect: QRectF) -> list[Card]:
    return scene.batch.centred_in(scene.axes.box(rect))


class Framed(NamedTuple):
    """A frame's cards before a change, and the rectangle around them."""

    frame: str
    cards: list[Card]
    extent: QRectF


def framed(scene: Scene) -> list[Framed]:
    """Cards that are being dragged are left out: that is how they leave a frame."""
    frames = [frame for frame in scene.document.tree.layout.frames if frame.kind != "note"]
    members = {frame.id: cards_within(scene, QRectF(*frame.rect)) for frame in frames}
    return [Framed(key, cards, _extent(scene, cards)) for key, cards in members.items() if cards]


def follow_cards(scene: Scene, before: Sequence[Framed], were_shown: Collection[str]) -> None:
    """Moves each frame's edges as far as those of its cards have moved."""
    frames, rects = {frame.id: frame for frame in scene.document.tree.layout.frames}, {}
    for frame_id, old_cards, old in before:
        cards = [card for card in old_cards if scene.cards.get(card.id) is card]
        for card in cards:
            if card.children:
                cards += [child for child in card.children if child.id not in were_shown]
        if frame_id in frames and cards and (new := _extent(scene, cards)) != old:
            left, top = new.left() - old.left(), new.top() - old.top()
            rect = QRectF(*frames[frame_id].rect).adjusted(
                left, top, new.right() - old.right(), new.bottom() - old.bottom()
            )
            rects[frame_id] = sides(rect)
    edits.move_frames(scene.document, rects)


def sides(rect: QRectF) -> tuple[float, float, float, float]:
    return rect.x(), rect.y(), rect.width(), rect.height()


def _extent(scene: Scene, cards: Sequence[Card]) -> QRectF:
    return scene.axes.rect(extent_of(cards))
