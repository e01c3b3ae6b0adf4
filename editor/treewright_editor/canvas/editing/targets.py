"""Where a node would go if it were dropped, typed or pasted now."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from treewright.model import Node
from treewright_editor.canvas.editing.hits import card_at, wire_at
from treewright_editor.canvas.layout.cards import Card, around
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import edits
from treewright_editor.document.edits import links
from treewright_editor.i18n import tr

# The share of a card's breadth, at each end, that means "beside it" instead of "below it".
_END_SHARE = 0.16
_BESIDE = 110
_BELOW = 96
_WIRE_SLACK = 16
# A card of a tidy tree that is dragged less than this out of its row stays in the row.
_ROW_HOLD = 56


@dataclass(frozen=True)
class Target:
    """Under `parent`, or on the wire into `above`, or with neither, on its own."""

    parent: Card | None = None
    # A place among the parent's children as they are now; None is the end.
    index: int | None = None
    above: Card | None = None
    # The x and y of the node's centre, for where positions count.
    at: Point | None = None
    # The sibling that the place is shown at, and on which side of it: -1 or 1.
    beside: tuple[Card, int] | None = None
    refusal: str = ""

    @property
    def is_free(self) -> bool:
        return self.parent is None and self.above is None and not self.refusal

    def describe(self) -> str:
        if self.above:
            return tr("Insert above {node}").format(node=self.above.face.title)
        if self.beside:
            words = tr("Before {node}") if self.beside[1] < 0 else tr("After {node}")
            return words.format(node=self.beside[0].face.title)
        return tr("Child of {node}").format(node=self.parent.face.title) if self.parent else ""


def has_room(scene: Scene, parent: Node, arriving: int = 1) -> bool:
    return not links.why_no_room(scene.document, parent, arriving)


def next_to(card: Card, side: int) -> Target:
    return Target(card.parent, card.number - (side < 0), beside=(card, side))


def by_position(parent: Card, u: float) -> Target:
    """Among the parent's children at rest, where something at `u` belongs."""
    resting = [child for child in parent.children if not child.lifted]
    later = next((child for child in resting if child.u > u), None)
    if later is None:
        return next_to(resting[-1], 1) if resting else Target(parent)
    earlier = resting[resting.index(later) - 1]
    return next_to(earlier, 1) if 0 <= u - earlier.u < later.u - u else next_to(later, -1)


def for_selection(scene: Scene, after: bool = False) -> Target:
    """Below the selected node if it has room, else after it."""
    current = scene.document.current
    card = selected = scene.shown(current.id) if current else None
    if card is not None and not after and has_room(scene, card.node):
        return Target(card)
    while card is not None and card.parent is not None:
        if has_room(scene, card.parent.node):
            return next_to(card, 1)
        card = card.parent
    return Target(selected) if selected and has_room(scene, selected.node) else Target()


def for_new(scene: Scene, at: Point, node: Node) -> Target:
    target = _on_something(scene, at, [node]) or _in_a_row(scene, at, [node]) or _below_a_card(scene, at)
    return target or Target(at=scene.axes.flip(*at))


def for_moved(scene: Scene, at: Point, cards: Sequence[Card]) -> Target:
    """`cards` are the tops of the branches that are being dragged."""
    first, nodes = cards[0], [card.node for card in cards]
    is_tidy = not scene.is_by_hand(first)
    held = is_tidy and abs(scene.shift[1]) < _ROW_HOLD and all(card.parent is first.parent for card in cards)
    target = _on_something(scene, at, nodes)
    if target is None and (is_tidy or first.parent is None) and not first.box.holds(*at):
        target = _in_a_row(scene, at, nodes)
    if target is None and held and first.parent is not None:
        target = by_position(first.parent, first.u + scene.shift[0])
    if target is not None and target.parent is not None:
        reasons = (edits.why_not_connect(scene.document, target.parent.id, node.id) for node in nodes[:20])
        if reason := next(filter(None, reasons), ""):
            return Target(target.parent, refusal=reason)
    return target or Target()


def _takes(scene: Scene, parent: Card | None, nodes: Sequence[Node]) -> bool:
    if parent is None:
        return False
    arriving = sum(scene.document.parent(node.id) is not parent.node for node in nodes)
    return not arriving or has_room(scene, parent.node, arriving)


def _on_something(scene: Scene, at: Point, nodes: Sequence[Node]) -> Target | None:
    can_wrap = len(nodes) == 1 and has_room(scene, nodes[0])
    if card := card_at(scene, at):
        offset = (at[0] - card.u) / (2 * card.hu)
        as_child, as_sibling = _takes(scene, card, nodes), _takes(scene, card.parent, nodes)
        if as_sibling and (not as_child or abs(offset) > 0.5 - _END_SHARE):
            return next_to(card, -1 if offset < 0 else 1)
        if as_child:
            return Target(card)
        if can_wrap:
            return Target(above=card)
        return Target(card, refusal=links.why_no_room(scene.document, card.node, len(nodes)))
    if card := wire_at(scene, at, _WIRE_SLACK):
        if can_wrap:
            return Target(above=card)
        if _takes(scene, card.parent, nodes):
            return next_to(card, -1 if at[0] < card.u else 1)
        return Target(refusal=tr("Only a node with room for a child can go on this wire."))
    return None


def _in_a_row(scene: Scene, at: Point, nodes: Sequence[Node]) -> Target | None:
    near = [c for c in scene.batch.cards_in(around(*at, _BESIDE, 10)) if _takes(scene, c.parent, nodes)]
    card = min(near, key=lambda each: abs(each.u - at[0]) - each.hu, default=None)
    return next_to(card, -1 if at[0] < card.u else 1) if card else None


def _below_a_card(scene: Scene, at: Point) -> Target | None:
    over = scene.batch.cards_in(around(at[0], at[1] - _BELOW / 2, 0, _BELOW / 2))
    card = max(over, key=lambda each: each.v, default=None)
    return by_position(card, at[0]) if card and has_room(scene, card.node) else None
