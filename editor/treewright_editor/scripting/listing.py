"""A long, read-only Lua text. Only the lines in view are ever coloured."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from treewright_editor.scripting.code_view import CodeView
from treewright_editor.scripting.highlighting import coloured_spans, left_open


class Listing(CodeView):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._carried: dict[int, str] = {}
        self._coloured: set[int] = set()
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.verticalScrollBar().valueChanged.connect(self._colour_visible)

    def show_source(self, source: str) -> None:
        """Replaces the text, and stays scrolled to the same line."""
        self._carried = {}
        bracket = ""
        if "[[" in source or "[=" in source:
            for number, line in enumerate(source.split("\n"), 1):
                if bracket := left_open(line, bracket):
                    self._carried[number] = bracket
        scrolled = self.verticalScrollBar().value()
        self.setPlainText(source)
        self.verticalScrollBar().setValue(scrolled)
        self.recolour()

    def recolour(self) -> None:
        self._coloured.clear()
        self._colour_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._colour_visible()

    def _marks_to_paint(self) -> list[tuple[int, str]]:
        lines = (block.blockNumber() + 1 for block, _ in self.visible_blocks())
        return [(line, self.marked[line]) for line in lines if line in self.marked]

    def _colour_visible(self) -> None:
        for block in [block for block, _ in self.visible_blocks()]:
            number = block.blockNumber()
            if number not in self._coloured:
                self._coloured.add(number)
                ranges = []
                for start, length, style in coloured_spans(block.text(), self._carried.get(number, "")):
                    span = QTextLayout.FormatRange()
                    span.start, span.length, span.format = start, length, style
                    ranges.append(span)
                block.layout().setFormats(ranges)
        self.paint_marks()
        self.viewport().update()
