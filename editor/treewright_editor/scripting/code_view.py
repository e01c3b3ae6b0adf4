"""Lua text with line numbers."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextBlock, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from treewright_editor import theme


class CodeView(QPlainTextEdit):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFont(theme.code_font())
        self.setTabStopDistance(2 * self.fontMetrics().horizontalAdvance(" "))
        # The theme's colour for each marked line, by its number.
        self.marked: dict[int, str] = {}
        self._gutter = _Gutter(self)
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(self._follow_text)
        theme.signals.changed.connect(self.recolour)
        self._fit_gutter()

    def source(self) -> str:
        # toPlainText() would turn a no-break space in a string into a plain one.
        return self.document().toRawText().replace("\u2029", "\n")

    def go_to_line(self, line: int) -> None:
        block = self.document().findBlockByNumber(min(max(line, 1), self.blockCount()) - 1)
        self.setTextCursor(QTextCursor(block))
        self.ensureCursorVisible()

    def mark_lines(self, colours: dict[int, str]) -> None:
        if colours != self.marked:
            self.marked = colours
            self.paint_marks()

    def recolour(self) -> None:
        self.paint_marks()

    def visible_blocks(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while block.isValid():
            place = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if place.top() > self.viewport().height():
                return
            yield block, place
            block = block.next()

    def paint_marks(self) -> None:
        self._gutter.update()
        self.setExtraSelections([self._band(line, colour) for line, colour in self._marks_to_paint()])

    def _marks_to_paint(self) -> list[tuple[int, str]]:
        return [(line, colour) for line, colour in self.marked.items() if line <= self.blockCount()]

    def _band(self, line: int, colour: str) -> QTextEdit.ExtraSelection:
        band = QTextEdit.ExtraSelection()
        tint = QColor(theme.colour(colour))
        tint.setAlpha(36)
        band.format.setBackground(tint)
        band.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        band.cursor = QTextCursor(self.document().findBlockByNumber(line - 1))
        return band

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance("9" * len(str(self.blockCount()))) + 8
        if self.viewportMargins().left() != width:
            self.setViewportMargins(width, 0, 0, 0)
        inside = self.viewport().geometry()
        self._gutter.setGeometry(inside.left() - width, inside.top(), width, inside.height())

    def _follow_text(self, _area: QRect, _scrolled: int) -> None:
        self._gutter.update()


class _Gutter(QWidget):
    def __init__(self, view: CodeView) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self._view.font())
            height = self._view.fontMetrics().height()
            for block, place in self._view.visible_blocks():
                line = block.blockNumber() + 1
                painter.setPen(theme.colour(self._view.marked.get(line, "idle")))
                row = QRectF(0, place.top(), self.width() - 4, height)
                painter.drawText(row, Qt.AlignmentFlag.AlignRight, str(line))
