"""The parts that the two panels share. Users' text is never taken for markup."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem

from treewright_editor import theme

_WIDEST_NAME = 180


class ChangeRow(NamedTuple):
    kind: str
    subject: str
    text: str


class ChangeList(QTreeWidget):
    """A sign, a node's name and a sentence in each row."""

    # The user, and not a refresh, chose the row with this number.
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(columnCount=3)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._rows: list[ChangeRow] = []
        self.header().setMinimumSectionSize(24)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(0, 24)
        self.currentItemChanged.connect(self._announce)
        self.itemClicked.connect(self._announce)
        theme.signals.changed.connect(self._colour)

    @property
    def number(self) -> int:
        """The current row's, from 0; -1 if there is none."""
        return self.currentIndex().row()

    def _announce(self) -> None:
        if self.number >= 0:
            self.chosen.emit(self.number)

    def show_rows(self, rows: list[ChangeRow]) -> None:
        """Stays on the same row or, if that has gone, on the one that took its place."""
        if rows == self._rows:
            return
        number = self.number
        if number >= 0 and self._rows[number] in rows:
            number = rows.index(self._rows[number])
        self._rows = rows
        self.blockSignals(True)
        self.clear()
        for row in rows:
            item = QTreeWidgetItem(
                self, [theme.CHANGE_SIGNS[row.kind], *(" ".join(text.split()) for text in row[1:])]
            )
            item.setSizeHint(0, QSize(24, max(24, self.fontMetrics().height() + 6)))
            item.setTextAlignment(0, Qt.AlignmentFlag.AlignCenter)
            item.setToolTip(2, theme.plain_tooltip(row.text))
        self._colour()
        self.setColumnWidth(1, min(self.sizeHintForColumn(1) + 12, _WIDEST_NAME))
        self.blockSignals(False)
        self.point_at(max(0, min(number, len(rows) - 1)))

    def point_at(self, number: int) -> None:
        if item := self.topLevelItem(number):
            self.blockSignals(True)
            self.setCurrentItem(item)
            self.blockSignals(False)

    def _colour(self) -> None:
        bold = self.font()
        bold.setBold(True)
        for number, row in enumerate(self._rows):
            if item := self.topLevelItem(number):
                item.setForeground(0, theme.colour(row.kind))
                item.setFont(0, bold)
                item.setFont(1, bold)


class TintedLines(QPlainTextEdit):
    """Read-only lines, each of which may be tinted with one of the theme's colours."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._tints: Sequence[str] = ()
        self.setFont(theme.code_font())
        self.setMinimumSize(60, 40)
        theme.signals.changed.connect(self._colour)

    def show_lines(self, lines: Sequence[str], tints: Sequence[str] = ()) -> None:
        text = "\n".join(lines)
        if (text, tints) == (self.toPlainText(), self._tints):
            return
        self._tints = tints
        self.setPlainText(text)
        self._colour()
        first = next((number for number, tint in enumerate(tints) if tint), 0)
        self.verticalScrollBar().setValue(self.document().findBlockByNumber(first).firstLineNumber() - 1)

    def _colour(self) -> None:
        for number, tint in enumerate(self._tints):
            if tint:
                style = QTextBlockFormat()
                style.setBackground(theme.tint(tint, 0.16))
                QTextCursor(self.document().findBlockByNumber(number)).setBlockFormat(style)
