"""Typing a name, a condition or a note where it is shown."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit, QWidget

from treewright_editor import theme
from treewright_editor.canvas.widgets.floating import ENTER, Prompt
from treewright_editor.widgets.layouts import vbox


class InlineEditor(Prompt):
    """Enter, or turning to something else, keeps the text. Escape drops it."""

    def __init__(
        self,
        over: QWidget,
        place: QRectF,
        text: str,
        keep: Callable[[str], object],
        hint: str = "",
        kind: str = "name",
    ) -> None:
        """`kind` is "name", "code" or "lines"."""
        super().__init__(over)
        self._keep = keep
        self.field = QPlainTextEdit(text) if kind == "lines" else QLineEdit(text)
        self._original = self.text()
        layout = vbox(self.field, margin=5, gap=4)
        self.setLayout(layout)
        self._usual_hint = hint
        self.hint = QLabel(hint, textFormat=Qt.TextFormat.PlainText, indent=2)
        if hint:
            layout.addWidget(self.hint)
        if kind == "code":
            self.field.setFont(theme.code_font())
        width = max(round(place.width()), 340 if kind == "code" else 180, self.minimumSizeHint().width())
        height = max(round(place.height()), 120) if kind == "lines" else self.sizeHint().height()
        self.resize(min(width, over.width() - 8), min(height, over.height() - 8))
        spot = QRectF(self.rect())
        spot.moveCenter(place.center())
        self.put_at(spot.topLeft())
        self.field.selectAll()
        self.begin(self.field)

    def text(self) -> str:
        return self.field.text() if isinstance(self.field, QLineEdit) else self.field.toPlainText()

    def check_with(self, fault_of: Callable[[str], str]) -> None:
        """While the text has a fault, show that in place of the hint."""

        def check() -> None:
            fault = fault_of(self.text())
            room = self.field.width() - 4
            shown = self.hint.fontMetrics().elidedText(fault, Qt.TextElideMode.ElideRight, room)
            self.hint.setText(shown or self._usual_hint)
            self.hint.setToolTip(theme.plain_tooltip(fault) if fault else "")
            self.hint.setStyleSheet(f"color: {theme.hex_colour('error')}" if fault else "")

        self.field.textChanged.connect(check)
        check()

    def leave(self) -> None:
        text, was_open = self.text(), self.is_open
        self.dismiss()
        if was_open and text != self._original:
            self._keep(text.strip())

    def take_key(self, event: QKeyEvent) -> bool:
        if event.key() not in (*ENTER, Qt.Key.Key_Tab):
            return False
        if isinstance(self.field, QPlainTextEdit) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.field.insertPlainText("\n")
        else:
            self.leave()
        return True
