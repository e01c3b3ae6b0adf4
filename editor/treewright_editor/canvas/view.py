"""One document's canvas. It follows the document, paints it, and passes events on."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.canvas.editing.catalogue import entry_of
from treewright_editor.canvas.framing import Framing
from treewright_editor.canvas.input import overlay
from treewright_editor.canvas.input.composing import Composing
from treewright_editor.canvas.input.keyboard import Keyboard
from treewright_editor.canvas.input.pointer import Pointer
from treewright_editor.canvas.input.prompts import Prompts
from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.paint.glide import Glide
from treewright_editor.canvas.paint.renderer import ARROWS, TITLES
from treewright_editor.canvas.surface import Surface
from treewright_editor.canvas.widgets.finder import Finder
from treewright_editor.canvas.widgets.floating import MARGIN
from treewright_editor.canvas.widgets.minimap import Minimap, ZoomBar
from treewright_editor.canvas.widgets.tooltips import tooltip_for
from treewright_editor.document import Change, Document
from treewright_editor.widgets.mime import NODE_TYPE_MIME, read_type_mime

# Of a frame, the time that may go to drawing cards afresh. The rest are sharpened in the next frames.
_CARD_BUDGET = 0.004
_FLOW_SPEED = 48
# The cause of a change to the cards that leaves the tree as it was.
_PROJECT = "project"


class CanvasView(Surface):
    def __init__(self, document: Document, read_only: bool = False) -> None:
        super().__init__(document, read_only)
        self.animates = True
        self.has_minimap = True
        self.prompts = Prompts(self, lambda: self.pointer.spot())
        self.pointer: Pointer = Pointer(self, self.prompts)
        self.minimap = Minimap(self)
        self.finder = Finder(self)
        self.keyboard = Keyboard(self, self.pointer, self.prompts, self.finder)
        self._composing = Composing(self, self.pointer, self.prompts)
        self._zoom_bar = ZoomBar(self)
        self._glide = Glide(self.sheet)
        self._problems: Sequence[Problem] | None = None
        self._framing = Framing(self)
        self._next_frame = QTimer(self, singleShot=True)
        self._next_frame.timeout.connect(self.redraw)
        self.setAccessibleName(document.title)
        self.setAcceptDrops(not read_only)
        self.viewport().setMouseTracking(True)
        self.moved.connect(self._on_moved)
        document.changed.connect(self._on_changed)
        document.selection_changed.connect(self.show_selection)
        # A document can outlive its tab.
        self.destroyed.connect(lambda: document.changed.disconnect(self._on_changed))
        self.destroyed.connect(lambda: document.selection_changed.disconnect(self.show_selection))
        self.marks.changed.connect(self.redraw)
        theme.signals.changed.connect(self.redraw)
        self.show_selection()

    # Following the document.

    def _on_changed(self, change: Change) -> None:
        with self._framing.following(is_edit=not (change.reset or change.cause == _PROJECT)):
            self._follow(change)

    def _follow(self, change: Change) -> None:
        scene = self.sheet
        self.pointer.cancel()
        self.pointer.leave()
        self.prompts.dismiss()
        held = self._anchor(change)
        held_u, held_v = (held.u, held.v) if held else (0, 0)
        self._glide.remember()
        scene.update()
        du, dv = (held.u - held_u, held.v - held_v) if held and not change.direction else (0, 0)
        if du or dv:
            self.pan_by(-scene.axes.point(du, dv) * self.zoom)
        self._glide.start(du, dv)
        if change.direction or not self.animates:
            self._glide.stop()
        if change.folded and self._problems is not None:
            self.show_problems(self._problems)
        self._after_layout()
        if change.direction:
            self._framing.show_opening()
            self.reveal_selection()
        elif change.cause not in ("edit", _PROJECT):
            self.reveal_selection()

    def _anchor(self, change: Change) -> Card | None:
        """The card that stays still on the screen while a tidy tree shifts around it."""
        current = self.document.current
        parent = self.document.parent(current.id) if current else None
        if parent is not None and parent.id in change.children:
            return self.sheet.cards.get(parent.id)
        return self.sheet.cards.get(next(iter(change.folded))) if len(change.folded) == 1 else None

    def follow_project(self) -> None:
        """The cards show the project's types, which may have changed."""
        if self.sheet.shows_old_types:
            self._on_changed(Change(_PROJECT))

    def _after_layout(self) -> None:
        self.renderer.triggers = []
        self.minimap.forget_picture()
        self.finder.on_edited()
        self.show_selection()
        self._show_minimap()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self._problems = problems
        cards = [self.sheet.shown(problem.node_id) for problem in problems]
        self.marks.set_problems(
            problem
            if card is None or card.id == problem.node_id
            else replace(problem, node_id=card.id, field="")
            for problem, card in zip(problems, cards, strict=True)
        )

    # What is in view.

    def _pan_to(self, rect: QRectF) -> None:
        """Also out from under the minimap."""
        super()._pan_to(rect)
        covered = self.viewportTransform().mapRect(rect).intersected(QRectF(self.minimap.geometry()))
        if self.minimap.isVisible() and not covered.isEmpty():
            self.pan_by(QPointF(0, self.minimap.y() - covered.bottom() - MARGIN))

    def _going_to_a_place(self) -> AbstractContextManager[None]:
        """In a large tree, the place that one has gone to is a view that one has chosen."""
        return self._framing.following() if self._framing.could_show_all else nullcontext()

    def reveal(self, node_id: str, readable: bool = False) -> None:
        with self._going_to_a_place():
            super().reveal(node_id, readable)

    def bring_into_view(self, rect: QRectF) -> None:
        with self._going_to_a_place():
            super().bring_into_view(rect)

    def fit(self) -> None:
        self._framing.fit()

    def _on_moved(self) -> None:
        self._zoom_bar.show_zoom(self.zoom / self.actual_size)
        self._show_minimap()

    def _show_minimap(self) -> None:
        """Only while there is more to see, and never from under a drag on it."""
        needed = bool(self.sheet.cards) and not self.seen.contains(self.sheet.bounds)
        needed &= not self._framing.shows_all_states
        roomy = self.width() > 2 * self.minimap.width() and self.height() > 2.5 * self.minimap.height()
        self.minimap.setVisible(self.has_minimap and roomy and (needed or self.minimap.underMouse()))

    def set_options(self, minimap: bool, animates: bool) -> None:
        self.has_minimap, self.animates = minimap, animates
        self._show_minimap()
        self.redraw()

    # Painting.

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        scene, zoom, gesture = self.sheet, self.zoom, self.pointer.gesture
        flowing = self.animates and zoom >= TITLES and "running" in self.marks.statuses.values()
        self.renderer.flow = time.monotonic() * _FLOW_SPEED if flowing else None
        overlay.paint_grid(painter, zoom)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with self._glide.posed():
            overlay.paint_matches(painter, scene, self.finder.matches, scene.axes.box(rect), zoom)
            sharp = self.renderer.paint(painter, rect, zoom, _CARD_BUDGET)
        if gesture is not None:
            gesture.paint(painter)
        elif not self._glide.is_moving:
            self._paint_handles(painter)
        painter.resetTransform()
        painter.scale(self.actual_size, self.actual_size)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        room = QRectF(QPointF(), self.viewport().size().toSizeF() / self.actual_size)
        if gesture is not None and (hint := gesture.hint()):
            overlay.paint_hint(painter, hint, bool(gesture.target.refusal), room)
        elif not (scene.cards or self.document.tree.layout.frames or self.read_only):
            overlay.paint_invitation(painter, room)
        if not sharp or self._glide.is_moving:
            self._next_frame.start(4)
        elif flowing:
            self._next_frame.start(50)

    def _paint_handles(self, painter: QPainter) -> None:
        overlay.paint_hover(painter, self.sheet, self.pointer.hover, self.zoom, self.read_only)
        if target := self.prompts.target:
            overlay.paint_target(painter, self.sheet, target, self.zoom)
        chosen = self.document.selected_transition
        if chosen and not self.read_only and self.zoom >= ARROWS and self.label_rect():
            overlay.paint_arrow_ends(painter, self.sheet, self.sheet.cards[chosen[0]], chosen[1], self.zoom)

    # Events.

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        right, bottom = self.width() - MARGIN, self.height() - MARGIN
        self.minimap.move(right - self.minimap.width(), bottom - self.minimap.height())
        self._zoom_bar.move(MARGIN, bottom - self._zoom_bar.height())
        self.finder.move(max(right - self.finder.width(), 0), MARGIN)
        self._framing.on_resized()
        self._show_minimap()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            words = tooltip_for(self.pointer.hit_at(QPointF(event.pos())), self.document, self.marks)
            QToolTip.showText(event.globalPos(), theme.plain_tooltip(words), self)
            return True
        if event.type() == QEvent.Type.Leave:
            self.pointer.leave()
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.prompts.leave()
        self.pointer.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.pointer.release(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.pointer.double_click(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.prompts.open:
            super().wheelEvent(event)
            self.pointer.follow()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button also pans, so its menu waits for the release.
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            card = self.current_card()
            self.reveal_selection()
            spot = self.rect_of(card.id).center() if card else self.pointer.spot()
            self.menu_requested.emit(self.viewport().mapToGlobal(spot.toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with self.guarded():
            event.setAccepted(self.keyboard.press(event))

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        with self.guarded():
            self._composing.compose(event)

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> Any:
        return self._composing.answer(query)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._composing.leave()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._carry(event))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(self._carry(event))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.pointer.cancel()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._carry(event):
            event.accept()
            self.pointer.finish()
            self.setFocus()

    def _carry(self, event: QDropEvent) -> bool:
        if self.read_only or not event.mimeData().hasFormat(NODE_TYPE_MIME):
            return False
        name, tree = read_type_mime(event.mimeData())
        if node_type := self.document.project.node_type(name):
            event.setDropAction(Qt.DropAction.CopyAction)
            self.pointer.carry(entry_of(node_type, tree), event.position(), event.modifiers())
        return node_type is not None
