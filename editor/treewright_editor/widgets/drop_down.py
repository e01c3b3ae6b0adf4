"""The panels' drop-down list, whose entries can carry a line of help."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from treewright_editor import theme
from treewright_editor.icons import paint_icon

# The data of a drop-down's entry that explains it.
HELP_ROLE = Qt.ItemDataRole.WhatsThisRole


class _EntryDelegate(QStyledItemDelegate):
    """Writes an entry's help after it."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        size = super().sizeHint(option, index)
        if text := index.data(HELP_ROLE):
            size.setWidth(size.width() + option.fontMetrics.horizontalAdvance(text) + 16)
        return size

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if text := index.data(HELP_ROLE):
            room = option.rect.adjusted(max(super().sizeHint(option, index).width() + 8, 124), 0, -4, 0)
            shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.save()
            painter.setPen(theme.colour("caption"))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
            painter.restore()


class DropDown(QComboBox):
    """As narrow as it has to be. It ignores the wheel, which scrolls its panel instead."""

    def __init__(self, editable: bool = False) -> None:
        super().__init__()
        self.setEditable(editable)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(2)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(_EntryDelegate(self))
        if editable and (completer := self.completer()):
            # Inline completion would report half-typed words as whole ones.
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # A style sheet can take its arrow only from a file, which would not follow the theme.
        with QPainter(self) as painter:
            place = QRectF(self.width() - 16, self.height() / 2 - 6, 12, 12)
            paint_icon(painter, "down", place, theme.colour("caption" if self.isEnabled() else "border"))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 32, 480))
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        super().showPopup()
