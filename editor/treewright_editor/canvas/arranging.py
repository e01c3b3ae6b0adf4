"""Keeps saved positions and frames in step with edits.

A tree whose cards below the top have no positions keeps itself tidy. Any other was arranged by hand.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from math import floor
from typing import NamedTuple

from PySide6.QtCore import QRectF

from treewright.model import Node
from treewright.tidy import SIBLING_GAP
from treewright_editor.canvas.batch import Batch
from treewright_editor.canvas.cards import Box, Card, union
from treewright_editor.canvas.diagram import Point
from treewright_editor.canvas.placing import natural_place
from treewright_editor.canvas.scene import Scene
from treewright_editor.document import Document, edits

Positions = dict[str, Point | None]


def release(document: Document, branches: Iterable[Node]) -> None:
    """Leaves these branches to the automatic layout."""
    edits.move(document, {node.id: None for branch in branches for node in branch.walk()})


def pinned(scene: Scene, top: Card) -> Positions:
    """Where the cards of a branch that have no saved position are now, in whole numbers."""
    cards = scene.cards.values() if scene.tops == [top] else top.branch()
    if scene.axes.down:
        return {card.id: (floor(card.u), floor(card.v)) for card in cards if not card.pinned}
    return {card.id: (floor(card.v), floor(card.u)) for card in cards if not card.pinned}


def shifted(scene: Scene, cards: Iterable[Card], du: float, dv: float) -> Positions:
    """Moves the cards, and what is folded away under them."""
    saved, (dx, dy) = scene.document.tree.layout.positions, scene.axes.flip(du, dv)
    positions: Positions = {}
    for card in cards:
        for node in card.node.walk() if card.hidden else ():
            if at := saved.get(node.id):
                positions[node.id] = (at[0] + dx, at[1] + dy)
        positions[card.id] = scene.position_of(card, du, dv)
    return positions


def tidied(scene: Scene, top: Card, at: Point) -> Positions:
    """A branch in its tidy shape, with its top at (u, v)."""
    places = {top: at}
    for card in top.branch():
        u, v = places[card]
        places.update((child, (u + child.du, v + child.dv)) for child in card.children)
    return {card.id: scene.axes.flip(*place) for card, place in places.items()}


def make_room(scene: Scene, newcomers: Sequence[Card]) -> None:
    """Pins siblings that have just joined a hand-arranged tree, and pushes later branches out of the way."""
    first, last = newcomers[0], newcomers[-1]
    assert first.parent is not None
    u, v = natural_place(first)
    if first.number == 1 and (follower := next(iter(first.parent.children[last.number :]), None)):
        u = follower.u - follower.hu + first.hu
    positions: Positions = {}
    for card in newcomers:
        positions |= tidied(scene, card, (u + card.du - first.du, v + card.dv - first.dv))
    group = {card: scene.axes.flip(*at) for key, at in positions.items() if at and (card := scene.cards[key])}
    boxes = [card.box.shifted(at[0] - card.u, at[1] - card.v) for card, at in group.items()]
    room = union(boxes).grown(SIBLING_GAP - 1)
    order = scene.batch.cards
    start = order.index(first)
    earlier, slide = set(order[:start]), 0.0
    while blockers := [card for card in scene.batch.cards_in(room.shifted(slide, 0)) if card in earlier]:
        slide = max(card.u + card.hu for card in blockers) - room.u0 + 1
    positions = {card.id: scene.axes.flip(at[0] + slide, at[1]) for card, at in group.items()}
    for card, push in _pushes(scene.batch, start + len(group), room._replace(u1=room.u1 + slide)).items():
        positions |= shifted(scene, [card], push, 0)
    edits.move(scene.document, positions)


def _pushes(batch: Batch, start: int, room: Box) -> dict[Card, float]:
    """From `start` on, a pushed card takes its branch along and pushes the next, until gaps take it up."""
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
    return pushes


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
    return scene.axes.rect(
        Box(
            min([card.u - card.hu for card in cards]),
            min([card.v - card.hv for card in cards]),
            max([card.u + card.hu for card in cards]),
            max([card.v + card.hv for card in cards]),
        )
    )
