"""Shows a Markdown page, with the spacing, tables and pictures that Qt's own rendering lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QFrame, QTextBrowser

from treewright_editor import theme

_PICTURE_WIDTH = 760


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeFence)


class PageView(QTextBrowser):
    def __init__(self, folder: Path) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._folder = folder
        self._markdown = ""
        theme.signals.changed.connect(self._draw)

    def show_markdown(self, text: str) -> None:
        self._markdown = text
        self._draw()

    def go_to_heading(self, anchor: str) -> None:
        for block in self._blocks():
            slug = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                return

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture = QImage(str(self._folder / QUrl(name).path()))
        if picture.width() > _PICTURE_WIDTH:
            ratio = self.devicePixelRatioF()
            picture = picture.scaledToWidth(
                round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(ratio)
        return picture

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _draw(self) -> None:
        self.setMarkdown(self._markdown)
        document = self.document()
        document.setDocumentMargin(24)
        batch = QTextCursor(document)
        batch.beginEditBlock()
        for block in self._blocks():
            self._style_block(block)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setBorderCollapse(True)
                style.setBorder(1)
                style.setBorderBrush(theme.colour("border"))
                style.setCellPadding(5)
                table.setFormat(style)
        batch.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _style_block(self, block: QTextBlock) -> None:
        style, cursor = block.blockFormat(), QTextCursor(block)
        if style.headingLevel():
            style.setTopMargin(20 if block.position() else 0)
            style.setBottomMargin(8)
        elif _is_code(block):
            style.setBackground(theme.colour("code_line"))
            style.setTopMargin(0 if _is_code(block.previous()) else 10)
            style.setBottomMargin(0 if _is_code(block.next()) else 10)
        elif not cursor.currentTable():
            style.setTopMargin(3 if block.textList() else 10)
            style.setBottomMargin(3 if block.textList() else 10)
        cursor.setBlockFormat(style)
        code = QTextCharFormat()
        code.setFontFamilies(theme.code_font().families())
        for span in block.textFormats():
            if span.format.fontFixedPitch() or _is_code(block):
                cursor.setPosition(block.position() + span.start)
                cursor.setPosition(
                    block.position() + span.start + span.length, QTextCursor.MoveMode.KeepAnchor
                )
                cursor.mergeCharFormat(code)
