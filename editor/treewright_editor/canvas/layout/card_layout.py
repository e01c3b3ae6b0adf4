"""Where a document's cards and state diagrams are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import floor
from typing import TypeAlias

from PySide6.QtCore import QRectF

from treewright.model import Frame, Node, all_nodes
from treewright_editor.canvas.layout import diagram, outlines, positions
from treewright_editor.canvas.layout.cards import Axes, Box, Card, all_cards, extent_of, union
from treewright_editor.canvas.layout.chunks import CardIndex
from treewright_editor.canvas.layout.face_cache import FaceCache
from treewright_editor.canvas.layout.faces import Face
from treewright_editor.document import Document

# Centres as (x, y), to be saved. None takes a node's position away.
Positions: TypeAlias = dict[str, diagram.Point | None]


class CardLayout:
    """A card with no saved position has its tidy one, which is not written to the document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.axes = Axes(True)
        # The cards that are shown, in run order. A node keeps its card for as long as it is shown.
        self.cards: dict[str, Card] = {}
        self.tops: list[Card] = []
        self.machines: list[Card] = []
        self.batch = CardIndex()
        # While cards are dragged: those cards, how far they have moved, and the wires that stretch.
        self.lifted = CardIndex()
        self.shift = (0.0, 0.0)
        self.stretched: list[Card] = []
        self._faces = FaceCache(document.project)
        self._diagrams: dict[Card, diagram.Diagram] = {}
        self._by_hand: set[Card] = set()

    def measure(self, frames: Sequence[Frame]) -> None:
        """Gives each shown node its card, and the card its tidy place, with room for these frames."""
        tree, former = self.document.tree, self.cards
        self.axes = Axes(tree.layout.direction != "right")
        self._faces = FaceCache(self.document.project, self._faces, tree)

        def card_of(node: Node, parent: Card | None, number: int, face: Face) -> Card:
            card = former.get(node.id) or Card(node, face, self.axes)
            card.show(node, face, self.axes)
            card.parent, card.number, card.lifted = parent, number, False
            card.dim = node.disabled or (parent.dim if parent else node is not tree.root)
            return card

        self.cards, self.tops = (
            {},
            [card_of(top, None, 0, self._faces.of(top)) for top in self.document.tops()],
        )
        pending = self.tops[::-1]
        while pending:
            card = pending.pop()
            self.cards[card.id], below = card, card.node.children
            if not below or card.id in tree.layout.folded:
                card.children, card.hidden = [], len(all_nodes(below))
            else:
                faces = self._faces.of_siblings(below)
                card.children = [card_of(node, card, at + 1, faces[at]) for at, node in enumerate(below)]
                card.hidden = 0
                pending += card.children[::-1]
        self.machines = [card for card in self.cards.values() if card.is_machine and card.children]
        outlines.lay_out(list(self.cards.values()), frames, self.axes)

    def place(self) -> None:
        """Follows the saved positions. Any other change must be measured first."""
        self._by_hand = positions.place(
            list(self.cards.values()), self.document.tree.layout.positions, self.axes
        )
        self.reindex()

    def reindex(self) -> None:
        """After cards have moved. None may be lifted."""
        self.batch, self._diagrams = CardIndex(list(self.cards.values())), {}
        self.lifted, self.stretched, self.shift = CardIndex(), [], (0.0, 0.0)

    @property
    def shows_old_types(self) -> bool:
        """Whether an edit of the project has changed how some card should look."""
        return not self._faces.is_true_to(self.document.project)

    @property
    def has_positions(self) -> bool:
        """Whether any tree on the sheet was arranged by hand."""
        return bool(self._by_hand)

    def is_by_hand(self, card: Card) -> bool:
        """Whether the card's tree was arranged by hand, rather than keeping itself tidy."""
        return card.top in self._by_hand

    def shown(self, node_id: str) -> Card | None:
        """The node's card, or that of the fold that hides it."""
        if node_id in self.cards:
            return self.cards[node_id]
        return next(
            (self.cards[up.id] for up in self.document.ancestors(node_id) if up.id in self.cards), None
        )

    def box_of(self, card: Card) -> Box:
        """Where the card is drawn, also in the middle of a drag."""
        return card.box.shifted(*self.shift) if card.lifted else card.box

    def rect_of(self, card: Card) -> QRectF:
        return self.axes.rect(self.box_of(card))

    def position_of(self, card: Card, du: float = 0, dv: float = 0) -> tuple[float, float]:
        return self.axes.flip(card.u + du, card.v + dv)

    def positions_of(self, cards: Iterable[Card], du: float = 0, dv: float = 0) -> Positions:
        """Where the cards would be after this move, in whole numbers."""
        du, dv = round(du), round(dv)
        return {card.id: self.axes.flip(floor(card.u + du), floor(card.v + dv)) for card in cards}

    def unsaved_positions(self, top: Card) -> Positions:
        """Where the cards of a branch that have no saved position are now."""
        return self.positions_of(card for card in all_cards([top]) if not card.has_position)

    def shifted(self, cards: Sequence[Card], du: float, dv: float) -> Positions:
        """As `positions_of`, together with what is folded away under the cards."""
        saved, (dx, dy) = self.document.tree.layout.positions, self.axes.flip(round(du), round(dv))
        moved = self.positions_of(cards, du, dv)
        for node in all_nodes(child for card in cards if card.hidden for child in card.node.children):
            if at := saved.get(node.id):
                moved[node.id] = (floor(at[0] + dx), floor(at[1] + dy))
        return moved

    def diagram_of(self, machine: Card) -> diagram.Diagram:
        if machine not in self._diagrams:
            states = {state.id: self.box_of(state) for state in machine.children}
            self._diagrams[machine] = diagram.route(machine, states, self.axes)
        return self._diagrams[machine]

    def machines_in(self, box: Box) -> list[Card]:
        """Those whose diagrams may show in the box. The others are not even routed."""
        found = []
        for machine in self.machines:
            across = [card.u + self.shift[0] * card.lifted for card in (machine, *machine.children)]
            if min(across) - 1000 < box.u1 and max(across) + 1000 > box.u0:
                found.append(machine)
        return found

    def extent(self, cards: Sequence[Card]) -> Box:
        """Around the cards and the diagrams of the machines among them."""
        regions = [self.diagram_of(card).region for card in cards if card.is_machine and card.children]
        return union([extent_of(cards), *regions])

    def lift(self, cards: Iterable[Card]) -> None:
        """Starts a drag: these cards are drawn apart from the rest, moved by `shift`."""
        for card in cards:
            card.lifted = True
        order = self.cards.values()
        self.stretched = [card for card in order if card.parent and card.parent.lifted is not card.lifted]
        self.batch = CardIndex([card for card in order if not card.lifted])
        self.lifted = CardIndex([card for card in order if card.lifted])

    def drag(self, du: float, dv: float) -> None:
        self.shift = (du, dv)
        for machine in self.machines:
            if any(state.lifted for state in machine.children):
                self._diagrams.pop(machine, None)

    def drop(self) -> None:
        """Ends a drag, with every card back where the document has it."""
        if self.lifted.cards:
            for card in self.lifted.cards:
                card.lifted = False
            self.reindex()
        self.shift = (0.0, 0.0)
