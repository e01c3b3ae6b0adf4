"""Text boxes that are as tall as their text."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit


class AutoHeight(QObject):
    def __init__(self, box: QPlainTextEdit, least: int = 1, most: int = 24) -> None:
        super().__init__(box)
        self._box, self._least, self._most = box, least, most
        box.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        box.document().setDocumentMargin(3)
        box.document().documentLayout().documentSizeChanged.connect(self.fit)
        self._fitting = False
        self.fit()
        box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Text is wrapped only once the box has been given its width.
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            QTimer.singleShot(0, self, self.fit)
        return False

    def fit(self) -> None:
        if self._fitting:
            return
        self._fitting = True
        box, document = self._box, self._box.document()
        box.ensurePolished()
        line = box.fontMetrics().lineSpacing()
        # Measured block by block, because a line of Chinese is taller than the font says.
        height, block = 0.0, document.firstBlock()
        while block.isValid() and height <= self._most * line:
            document.documentLayout().blockBoundingRect(block)
            height += block.layout().boundingRect().height()
            block = block.next()
        policies = Qt.ScrollBarPolicy
        overflows = height > self._most * line
        box.setVerticalScrollBarPolicy(
            policies.ScrollBarAsNeeded if overflows else policies.ScrollBarAlwaysOff
        )
        margins = box.contentsMargins()
        around = 2 * document.documentMargin() + margins.top() + margins.bottom() + 2
        box.setFixedHeight(round(min(max(height, self._least * line), self._most * line) + around))
        if not overflows:
            box.verticalScrollBar().setValue(0)
        self._fitting = False


def replace_text(box: QPlainTextEdit, old: str, new: str) -> None:
    """Shows other text. If the box has the focus, as in an undo, the cursor goes to the change."""
    box.setPlainText(new)
    if box.hasFocus():
        same = next((n for n, (a, b) in enumerate(zip(old[::-1], new[::-1], strict=False)) if a != b), None)
        cursor = QTextCursor(box.document())
        kept = min(len(old), len(new)) if same is None else same
        cursor.setPosition(min(utf16_length(new[: len(new) - kept]), box.document().characterCount() - 1))
        box.setTextCursor(cursor)


def utf16_length(text: str) -> int:
    """Qt counts positions in UTF-16 units, and Python in characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
