"""A document's cards under a camera: what the pointer, the keys and the floating widgets work on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRectF, Signal

from treewright_editor.canvas.camera import Camera
from treewright_editor.canvas.editing.actions import Editing
from treewright_editor.canvas.layout.cards import Card, all_cards
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.card_painter import Pictures
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.canvas.paint.renderer import FULL_DETAIL, TITLES, Renderer
from treewright_editor.document import Document, Refused

_pictures = Pictures()


class Surface(Camera):
    activated = Signal(str)
    transition_activated = Signal(str, int)
    menu_requested = Signal(QPoint)
    refused = Signal(str)

    def __init__(self, document: Document, read_only: bool) -> None:
        super().__init__()
        self.document = document
        self.read_only = read_only
        self.sheet = Scene(document)
        self.marks = marks_of(document)
        self.renderer = Renderer(self.sheet, self.marks, _pictures)
        self.renderer.actual_size = self.actual_size
        self.editing = Editing(self.sheet)

    def redraw(self) -> None:
        self.viewport().update()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Turns a refused edit into a signal."""
        try:
            yield
        except Refused as refusal:
            self.refused.emit(str(refusal))

    def show_selection(self) -> None:
        """A selected node that is folded away is shown by its fold."""
        selection = frozenset(self.document.selection)
        hidden = filter(self.document.get, selection.difference(self.sheet.cards))
        self.renderer.selection = selection | {card.id for key in hidden if (card := self.sheet.shown(key))}
        self.redraw()

    def current_card(self) -> Card | None:
        current = self.document.current
        return self.sheet.shown(current.id) if current else None

    def rect_of(self, node_id: str) -> QRectF:
        """A shown node's card, in the viewport's pixels."""
        return self.viewportTransform().mapRect(self.sheet.rect_of(self.sheet.cards[node_id]))

    def label_rect(self) -> QRectF | None:
        """The selected transition's label, on the sheet."""
        chosen = self.document.selected_transition
        if chosen and (machine := self.sheet.cards.get(chosen[0])) and machine.children:
            for arrow in self.sheet.diagram_of(machine).arrows:
                if arrow.index == chosen[1]:
                    return self.sheet.axes.rect(arrow.label_box)
        return None

    def reveal(self, node_id: str, readable: bool = False) -> None:
        """`readable` also zooms in, if the view is too far out for text."""
        if card := self.sheet.shown(node_id):
            rect = (self.label_rect() if card is self.current_card() else None) or self.sheet.rect_of(card)
        elif shape := self.sheet.frames.get(node_id):
            # The corner where its text starts.
            rect = shape.rect.intersected(QRectF(shape.rect.x(), shape.rect.y(), 240, 120))
        elif (frame := self.document.frame(node_id)) and (
            fold := next(filter(None, map(self.sheet.shown, frame.held)), None)
        ):
            rect = self.sheet.rect_of(fold)
        else:
            return
        near = self.seen.adjusted(*(each / self.zoom for each in (-300, -300, 300, 300)))
        if readable and self.zoom < TITLES:
            self.look(rect.center(), self.middle, FULL_DETAIL * self.actual_size)
        elif not near.intersects(rect):
            self.look(rect.center(), self.middle)
        else:
            self._pan_to(rect)

    def _pan_to(self, rect: QRectF) -> None:
        self.bring_into_view(rect)

    def reveal_selection(self) -> None:
        if current := self.document.current:
            self.reveal(current.id)

    def fit(self) -> None:
        self.frame(self.sheet.bounds)

    def fit_selection(self) -> None:
        if cards := all_cards(self.editing.selected()):
            self.frame(self.sheet.axes.rect(self.sheet.extent(cards)))

    def least_zoom(self) -> float:
        return min(self.zoom_to_hold(self.sheet.bounds) / 2, 0.1)
