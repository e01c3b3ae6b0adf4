"""Type-to-add through an input method, as for Chinese."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from treewright_editor.canvas.input.pointer import Pointer
from treewright_editor.canvas.input.prompts import Prompts
from treewright_editor.canvas.surface import Surface
from treewright_editor.canvas.widgets.chooser import Chooser

_Query = Qt.InputMethodQuery


class Composing:
    """Moving the focus would end a half-typed word. So the view keeps it until the first word is
    finished, and meanwhile passes the input method's events to the chooser's field.
    """

    def __init__(self, view: Surface, pointer: Pointer, prompts: Prompts) -> None:
        self._view, self._pointer, self._prompts = view, pointer, prompts
        self._is_unfinished = False
        view.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, not view.read_only)

    @property
    def chooser(self) -> Chooser | None:
        """The one that is being typed into through the view."""
        prompt = self._prompts.open
        return prompt if isinstance(prompt, Chooser) and not prompt.has_keyboard else None

    def compose(self, event: QInputMethodEvent) -> None:
        self._is_unfinished = bool(event.preeditString())
        is_word = self._is_unfinished or event.commitString()[:1].isalnum()
        if is_word and not (self._prompts.open or self._pointer.gesture or self._view.read_only):
            self._prompts.add(is_composing=True)
        if chooser := self.chooser:
            QApplication.sendEvent(chooser.field, event)
            QApplication.inputMethod().update(_Query.ImCursorRectangle)
            # Not from inside the input method's own call, which may go on to commit the word.
            QTimer.singleShot(0, chooser, self._hand_over)

    def _hand_over(self) -> None:
        if (chooser := self.chooser) and not self._is_unfinished:
            if chooser.field.text():
                chooser.take_keyboard()
            else:
                chooser.dismiss()

    def leave(self) -> None:
        """The view has lost the focus, perhaps by a click in the chooser."""
        if chooser := self.chooser:
            if QApplication.focusWidget() is chooser.field:
                chooser.take_keyboard()
            else:
                chooser.dismiss()

    def answer(self, query: Qt.InputMethodQuery) -> Any:
        """The list of candidates goes under the text, or before there is any, at the selected card."""
        view, chooser = self._view, self.chooser
        if query == _Query.ImEnabled:
            return not view.read_only
        if chooser:
            given = chooser.field.inputMethodQuery(query)
            return (
                given.translated(chooser.field.mapTo(view, QPoint())) if isinstance(given, QRect) else given
            )
        if query == _Query.ImCursorRectangle:
            card = view.current_card()
            return (
                view.rect_of(card.id).toRect() if card else QRect(view.rect().center(), view.rect().center())
            )
        return None
