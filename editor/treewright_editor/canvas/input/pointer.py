"""Turns the mouse's events into clicks and gestures."""

from __future__ import annotations

import time
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from treewright_editor.canvas.editing.catalogue import Entry
from treewright_editor.canvas.editing.hits import Hit, Part, hit_test
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.input import gestures, wiring
from treewright_editor.canvas.input.gestures import Gesture, Keys
from treewright_editor.canvas.input.prompts import Prompts
from treewright_editor.canvas.surface import Surface
from treewright_editor.document import edits

_Button, _Cursor = Qt.MouseButton, Qt.CursorShape
_ADDING = Keys.ControlModifier | Keys.ShiftModifier
_CURSORS = {
    **dict.fromkeys((Part.PORT, Part.FOLD, Part.ARROW), _Cursor.PointingHandCursor),
    **dict.fromkeys((Part.EXIT, Part.ANY_STATE, Part.ARROW_START, Part.ARROW_END), _Cursor.CrossCursor),
    **dict.fromkeys((Part.FRAME, Part.INITIAL), _Cursor.OpenHandCursor),
    Part.FRAME_CORNER: _Cursor.SizeFDiagCursor,
}
# A drag that rests this near to an edge, for this long, scrolls the view.
_EDGE = 28
_EDGE_SECONDS = 0.3


class _Press(NamedTuple):
    button: Qt.MouseButton
    point: QPointF
    pixel: QPointF
    keys: Keys
    hit: Hit
    was_selected: bool


class Pointer:
    def __init__(self, view: Surface, prompts: Prompts) -> None:
        self._view = view
        self._prompts = prompts
        self.gesture: Gesture | None = None
        self.hover = Hit()
        self.pixel: QPointF | None = None
        self._keys = Keys.NoModifier
        self._press: _Press | None = None
        self._at_edge_since: float | None = None
        self._scroller = QTimer(view, interval=16)
        self._scroller.timeout.connect(self._scroll)

    def spot(self) -> QPointF:
        """Where the pointer is, or the middle of the view if it is elsewhere."""
        inside = self.pixel is not None and QRectF(self._view.viewport().rect()).contains(self.pixel)
        return self.pixel if inside and self.pixel is not None else self._view.middle

    def hit_at(self, pixel: QPointF) -> Hit:
        view = self._view
        return hit_test(view.sheet, view.to_sheet(pixel), view.zoom, view.read_only, view.renderer.triggers)

    def press(self, event: QMouseEvent) -> None:
        if self.gesture is not None:
            self.cancel()
            return
        view, self.pixel = self._view, event.position()
        hit, keys = self.hit_at(self.pixel), event.modifiers()
        was_selected = (hit.card.id if hit.card else hit.frame) in view.document.selection
        self._press = _Press(event.button(), view.to_sheet(self.pixel), self.pixel, keys, hit, was_selected)
        if event.button() == _Button.LeftButton and not keys & Keys.AltModifier:
            self._select(hit, bool(keys & _ADDING))

    def _select(self, hit: Hit, adding: bool) -> None:
        document = self._view.document
        key = hit.card.id if hit.card else hit.frame
        if hit.part is Part.ARROW:
            document.select_transition(key, hit.transition)
        elif hit.part in (Part.CARD, Part.WIRE, Part.FRAME, Part.FRAME_CORNER):
            kept = document.selection if adding or key in document.selection else ()
            document.select([*(each for each in kept if each != key), key])
        elif hit.part is Part.NOTHING and not adding:
            document.select([])

    def move(self, event: QMouseEvent) -> None:
        self.pixel, self._keys, press = event.position(), event.modifiers(), self._press
        if press is not None and not event.buttons() & press.button:
            # The release went elsewhere, as to a dialog.
            self.cancel()
        elif self.gesture is None and press is not None:
            if (self.pixel - press.pixel).manhattanLength() >= QApplication.startDragDistance():
                self._begin(self._gesture_for(press))
        elif self.gesture is None:
            self._set_hover(self.hit_at(self.pixel))
        self.follow()

    def _gesture_for(self, press: _Press) -> Gesture:
        view, point, hit = self._view, press.point, press.hit
        if press.button != _Button.LeftButton or press.keys & Keys.AltModifier or view.read_only:
            return gestures.Panning(view, point)
        if hit.part in (Part.CARD, Part.FRAME):
            return gestures.Moving(view, point, alone=bool(press.keys & Keys.ShiftModifier))
        if hit.part is Part.FRAME_CORNER:
            return gestures.Resizing(view, point, hit.frame)
        if hit.card is None or hit.part in (Part.FOLD, Part.ARROW):
            return gestures.BoxSelecting(view, point)
        if hit.part is Part.PORT:
            return wiring.WireToChild(view, point, hit.card, self._prompts)
        if hit.part is Part.WIRE:
            return wiring.WireToParent(view, point, hit.card)
        return wiring.TransitionDrag(view, point, hit, self._prompts)

    def _begin(self, gesture: Gesture) -> None:
        self._set_hover(Hit())
        self.gesture, self._at_edge_since = gesture, None
        self._view.viewport().setCursor(gesture.cursor)
        if gesture.scrolls:
            self._scroller.start()

    def follow(self, keys: Keys | None = None) -> None:
        """Brings the gesture up to date with the pointer, the keys and the view."""
        self._keys = self._keys if keys is None else keys
        if self.gesture is not None and self.pixel is not None:
            self.gesture.move(self._view.to_sheet(self.pixel), self._keys)
            self._view.redraw()

    def release(self, event: QMouseEvent) -> None:
        press = self._press
        if press is None or event.button() != press.button:
            return
        self._press, self.pixel = None, event.position()
        if self.gesture is not None:
            self.follow(event.modifiers())
            self.finish()
        elif press.button == _Button.LeftButton and not press.keys & Keys.AltModifier:
            self._click(press)
        elif press.button == _Button.RightButton:
            self._ask_for_menu(press)
        self._set_hover(self.hit_at(event.position()))

    def _ask_for_menu(self, press: _Press) -> None:
        part = Part.CARD if press.hit.part in (Part.PORT, Part.FOLD, Part.EXIT) else press.hit.part
        self._select(
            press.hit._replace(part=Part.CARD if part in (Part.ANY_STATE, Part.INITIAL) else part), False
        )
        self._view.menu_requested.emit(self._view.viewport().mapToGlobal(press.pixel.toPoint()))

    def _click(self, press: _Press) -> None:
        view, document, (part, card, _, frame) = self._view, self._view.document, press.hit
        key = card.id if card else frame
        if part in (Part.CARD, Part.FRAME) and press.was_selected:
            document.select(
                [each for each in document.selection if each != key] if press.keys & _ADDING else [key]
            )
        elif part is Part.FOLD and card:
            edits.set_folded(document, [key], not card.hidden)
        elif part is Part.PORT and card:
            document.select([key])
            self._prompts.add_child(card)
        elif part in (Part.EXIT, Part.ANY_STATE) and not view.read_only:
            document.select([key])
            self._prompts.add_transition(from_any=part is Part.ANY_STATE)

    def double_click(self, event: QMouseEvent) -> None:
        view, hit = self._view, self.hit_at(event.position())
        plain = event.button() == _Button.LeftButton and not event.modifiers() & _ADDING
        if not plain or hit.part in (Part.FOLD, Part.PORT, Part.EXIT):
            self.press(event)
            return
        self._select(hit, False)
        if hit.part is Part.CARD and hit.card:
            view.activated.emit(hit.card.id)
        elif view.read_only:
            return
        elif hit.part in (Part.ARROW, Part.FRAME):
            self._prompts.rename()
        elif hit.part in (Part.WIRE, Part.NOTHING):
            self._prompts.add_at(event.position(), Target(above=hit.card))

    def carry(self, entry: Entry, pixel: QPointF, keys: Keys = Keys.NoModifier) -> None:
        """A new node is being dragged over the view."""
        self.pixel = pixel
        if self.gesture is None:
            self._begin(gestures.Adding(self._view, self._view.to_sheet(pixel), entry))
        self.follow(keys)

    def finish(self) -> None:
        self._stop(finished=True)

    def cancel(self) -> None:
        self._press = None
        self._stop(finished=False)

    def _stop(self, finished: bool) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture is None:
            return
        self._scroller.stop()
        self._view.viewport().unsetCursor()
        try:
            if finished:
                with self._view.guarded():
                    gesture.finish()
        finally:
            gesture.end()
            self._view.redraw()

    def leave(self) -> None:
        self._set_hover(Hit())

    def _set_hover(self, hit: Hit) -> None:
        if hit != self.hover:
            self.hover = hit
            self._view.viewport().setCursor(_CURSORS.get(hit.part, _Cursor.ArrowCursor))
            self._view.redraw()

    def _scroll(self) -> None:
        assert self.pixel is not None
        inner = QRectF(self._view.viewport().rect()).adjusted(_EDGE, _EDGE, -_EDGE, -_EDGE)
        x, y = self.pixel.x(), self.pixel.y()
        beyond = (min(max(x, inner.left()), inner.right()) - x, min(max(y, inner.top()), inner.bottom()) - y)
        if beyond == (0, 0):
            self._at_edge_since = None
        elif self._at_edge_since is None:
            self._at_edge_since = time.monotonic()
        elif time.monotonic() - self._at_edge_since > _EDGE_SECONDS:
            self._view.pan_by(QPointF(*(min(max(each / 2, -32), 32) for each in beyond)))
            self.follow()
