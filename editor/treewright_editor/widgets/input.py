"""What every field of a form has in common."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QLabel,
    QVBoxLayout,
    QWidget,
)

from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.document.undo.operations import same_value
from treewright_editor.i18n import tr
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.panels import main_window
from treewright_editor.widgets.typed_values import Mistyped, shortened
from treewright_editor.widgets.vocabulary import ScriptVocabulary

# Typing that goes on after a rest this long, in seconds, is an undo step of its own.
TYPING_PAUSE = 2.0
_NOTHING = object()


class FieldInput(QWidget):
    """Shows one value, and reports each change that the user makes to it.

    Being shown the value that it last reported does nothing, so a refresh never disturbs typing.
    """

    # The new value, and a gesture: edits with the same one belong in one undo step. None for a click.
    edited = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.value: Any = _NOTHING
        self.vocabulary = ScriptVocabulary()
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(4)
        self._gesture = object()
        self._typed_at = 0.0

    def show_value(self, value: Any) -> None:
        if not same_value(value, self.value):
            self.value = value
            self._gesture = object()
            self.display(value)

    def display(self, value: Any) -> None:
        raise NotImplementedError

    @property
    def has_value(self) -> bool:
        """False after `forget`, when a field may yet be told that it has lost the focus."""
        return self.value is not _NOTHING

    def revert(self) -> None:
        """Drops what was typed and not reported."""
        if self.has_value:
            self.display(self.value)

    def inner(self) -> list[FieldInput]:
        """The inputs that this one is made of."""
        return []

    def forget(self) -> None:
        """The next value belongs to something else: show it afresh even if it is equal."""
        self.value = _NOTHING
        for part in self.inner():
            part.forget()

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        self.vocabulary = vocabulary
        for part in self.inner():
            part.set_vocabulary(vocabulary)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        """Returns those that are still to be written under it."""
        return problems

    def focus(self, part: str = "", line: int = 0) -> None:
        self.setFocus()

    def accessory(self) -> QWidget | None:
        """A button that belongs beside the label."""
        return None

    def report(self, value: Any, gesture: Hashable | None = None) -> None:
        if not same_value(value, self.value):
            self.value = value
            self.edited.emit(value, gesture)

    def report_typed(self, value: Any) -> None:
        if time.monotonic() - self._typed_at > TYPING_PAUSE:
            self._gesture = object()
        self.report(value, self._gesture)
        self._typed_at = time.monotonic()

    def watch_typing(self, widget: QWidget) -> None:
        """Undo in this widget is the document's, and coming back to it begins a new undo step."""
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._gesture = object()
        elif isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                event.ignore()
                return True
        return False


class ReadingInput(FieldInput):
    """Reads its value from typed text. Text that it refuses stays in the field, with the cause under it."""

    def __init__(self) -> None:
        super().__init__()
        self.refusal = ""
        # Where remarks go. A narrow field is given the layout of its row.
        self.remarks_box = self.box
        self.remark: QLabel | None = None
        self._text: str | None = None
        self.value_before: Any = None

    def show_value(self, value: Any) -> None:
        if not self.refusal:
            super().show_value(value)
        elif not same_value(value, self.value):
            # The field has the only copy of the text. Escape shows the new value.
            self.value = self.value_before = value

    def read(self, text: str, reader: Callable[[str], Any]) -> bool:
        """Reports what `reader` makes of the text. False if that raises Mistyped."""
        if not self.has_value:
            return False
        goes_on = self._text is not None and (text.startswith(self._text) or text == self._text[:-1])
        if not goes_on or isinstance(self.value, list | dict):
            self.value_before = self.value
        self._text = text
        try:
            value = reader(text)
        except Mistyped as error:
            # Typing "30 hp" has already reported 30, so the value from before the typing is put back.
            self.report_typed(self.value_before)
            self.refusal = tr(str(error))
            self.say(tr("Not applied. {cause}").format(cause=error), "error")
            return False
        self.refusal = ""
        self.say("")
        self.report_typed(value)
        return True

    def say(self, text: str, colour: str = "caption") -> None:
        if self.remark is None and text:
            self.remark = wrapping_label(role="caption")
            self.remarks_box.addWidget(self.remark)
        if self.remark is not None:
            self.remark.setText(text)
            self.remark.setStyleSheet(f"color: {theme.hex_colour(colour)}")
            self.remark.setVisible(bool(text))

    def say_reading(self, value: object) -> None:
        self.say(tr("Read as {value}").format(value=value))

    @property
    def refused_text(self) -> str:
        return shortened(self._text or "") if self.refusal else ""

    def drop_typing(self) -> None:
        self.refusal, self._text = "", None
        self.say("")

    def forget(self) -> None:
        # The refused text is about to be replaced, so the window tells the user that it was not applied.
        if self.refusal and (notify := getattr(main_window(self), "notify", None)):
            text = tr("“{text}” was not applied. {cause}")
            notify(text.format(text=self.refused_text, cause=self.refusal), error=True)
        self.drop_typing()
        super().forget()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and not self.refusal:
            self._text = None
        elif isinstance(event, QKeyEvent) and self.refusal and _takes_back(event):
            # Refused text is in no undo step, so it is the first thing to take back.
            if event.type() == QEvent.Type.KeyPress:
                self.revert()
            event.accept()
            return True
        return super().eventFilter(watched, event)


def _takes_back(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Undo) or event.key() == Qt.Key.Key_Escape


def example(text: str) -> str:
    """A placeholder that cannot be taken for a value."""
    return tr("e.g. {example}").format(example=text) if text else ""
