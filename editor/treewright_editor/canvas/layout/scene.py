"""Where everything in a document is on the canvas: its cards, and the frames and notes among them."""

from __future__ import annotations

from collections.abc import Collection

from PySide6.QtCore import QPointF, QRectF

from treewright_editor.canvas.layout import frames
from treewright_editor.canvas.layout.card_layout import CardLayout
from treewright_editor.canvas.layout.cards import Card, extent_of, union
from treewright_editor.document import Document

# Beyond a few machines, their margins make no difference to a view of the whole.
_MACHINES_IN_BOUNDS = 50


class Scene(CardLayout):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        # The frames and notes that are shown, in painting order.
        self.frames: dict[str, frames.Shape] = {}
        self._bounds: QRectF | None = None
        self.update()

    def update(self) -> None:
        """Catches up with the document and its project, whatever has changed."""
        every = self.document.tree.layout.frames
        if bare := [f for f in every if f.kind != "note" and f.members is None and f.enclosed is None]:
            # Frames that have only a rectangle were drawn over a tree that made no room for them.
            self.measure(())
            super().place()
            for frame in bare:
                frame.enclosed = tuple(sorted(frames.enclosed(self, QRectF(*frame.rect))))
        self.measure(every)
        self.place()

    def place(self) -> None:
        super().place()
        self.frames, self._bounds = frames.shapes_of(self), None

    @property
    def bounds(self) -> QRectF:
        """Around every card, frame and note."""
        if self._bounds is None:
            cards = list(self.cards.values())
            regions = [self.diagram_of(machine).region for machine in self.machines[:_MACHINES_IN_BOUNDS]]
            rect = self.axes.rect(union([extent_of(cards), *regions])) if cards else QRectF()
            for piece in (piece for shape in self.frames.values() for piece in shape.pieces):
                rect = rect.united(piece.rect).united(piece.title)
            self._bounds = rect
        return self._bounds

    def members_after_drop(self, carried: Collection[str]) -> dict[str, set[str]]:
        """The new members of each frame, but those `carried`, that the dragged cards join or leave.

        A branch goes by its top card: it is in the frames that this card touches.
        """
        changed: dict[str, set[str]] = {}
        tops = [card for card in self.lifted.cards if card.parent is None or not card.parent.lifted]
        for key, shape in self.frames.items():
            if key in carried or shape.frame.kind == "note":
                continue
            members = set(shape.frame.held)
            for top in tops:
                branch = frames.with_hidden([card for card in top.branch() if card.lifted])
                if not shape.touches(self.rect_of(top)):
                    members -= branch if top.id in members else set()
                elif top.id not in members:
                    members |= branch
            if members != set(shape.frame.held):
                changed[key] = members
        return changed

    def members_after_drop_in_row(self, parent: Card, point: QPointF, ids: set[str]) -> dict[str, set[str]]:
        """As `members_after_drop`, for nodes that take a place among `parent`'s children.

        Of the frames around some of those children, they are in the ones that the pointer is in.
        """
        changed: dict[str, set[str]] = {}
        for key, shape in self.frames.items():
            held = set(shape.frame.held)
            if parent.id not in held and any(
                child.id in held and child.id not in ids for child in parent.children
            ):
                is_inside = any(piece.rect.contains(point) for piece in shape.pieces)
                changed[key] = held | ids if is_inside else held - ids
        return changed
