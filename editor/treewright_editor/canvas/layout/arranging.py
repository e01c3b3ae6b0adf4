"""Keeps saved positions in step with edits.

A tree whose cards below the top have no positions keeps itself tidy. Any other was arranged by hand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import floor

from PySide6.QtCore import QRectF

from treewright.model import Node, all_nodes
from treewright_editor.canvas.layout.cards import Card, all_cards
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Document, edits

Positions = dict[str, Point | None]


def release(document: Document, branches: Iterable[Node]) -> None:
    """Leaves these branches to the automatic layout."""
    if saved := document.tree.layout.positions:
        edits.place(document, {node.id: None for node in all_nodes(branches) if node.id in saved})


def places_of(scene: Scene, cards: Iterable[Card], du: int = 0, dv: int = 0) -> Positions:
    """In whole numbers, as `edits.place` needs them."""
    if scene.axes.down:
        return {card.id: (floor(card.u + du), floor(card.v + dv)) for card in cards}
    return {card.id: (floor(card.v + dv), floor(card.u + du)) for card in cards}


def pinned(scene: Scene, top: Card) -> Positions:
    """Where the cards of a branch that have no saved position are now."""
    cards = scene.cards.values() if scene.tops == [top] else all_cards([top])
    return places_of(scene, [card for card in cards if not card.pinned])


def shifted(scene: Scene, cards: Sequence[Card], du: float, dv: float) -> Positions:
    """Moves the cards, and what is folded away under them."""
    saved, (dx, dy) = scene.document.tree.layout.positions, scene.axes.flip(round(du), round(dv))
    positions = places_of(scene, cards, round(du), round(dv))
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


def sides(rect: QRectF) -> tuple[float, float, float, float]:
    return rect.x(), rect.y(), rect.width(), rect.height()
