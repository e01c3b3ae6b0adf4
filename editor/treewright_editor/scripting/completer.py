"""The list of completions that opens under the cursor."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, QStringListModel, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QCompleter,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from treewright_editor import theme
from treewright_editor.scripting.completions import Completion
from treewright_editor.widgets.growing_text import utf16_length

_WIDEST = 440


class Completer(QCompleter):
    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self._editor = editor
        self.offers: list[Completion] = []
        # The help is lined up after names this wide.
        self.column = 0
        self._labels = QStringListModel(self)
        self.setModel(self._labels)
        self.setWidget(editor)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setMaxVisibleItems(9)
        self.view.setItemDelegate(_OfferDelegate(self))
        self.view.clicked.connect(self.accept)

    @property
    def view(self) -> QAbstractItemView:
        view = self.popup()
        assert view is not None
        return view

    def offer(self, offers: list[Completion]) -> None:
        self.offers = offers
        if not offers:
            self.view.hide()
            return
        if not self.view.isVisible():
            paper, edge = theme.hex_colour("card"), theme.hex_colour("edge")
            self.view.setStyleSheet(f"QListView {{ background: {paper}; border: 1px solid {edge}; }}")
        self._labels.setStringList([offer.label for offer in offers])
        code, plain = self._editor.fontMetrics(), QFontMetrics(QApplication.font())
        self.column = min(max(code.horizontalAdvance(offer.label) for offer in offers), _WIDEST // 4)
        width = max(
            max(code.horizontalAdvance(o.label), self.column) + plain.horizontalAdvance(o.doc) for o in offers
        )
        place = self._editor.cursorRect().translated(self._editor.viewport().pos())
        place.translate(-code.horizontalAdvance("m" * offers[0].replaces) - 8, 2)
        place.setWidth(min(width + 56, _WIDEST))
        self.complete(place)
        self.view.setCurrentIndex(self.completionModel().index(0, 0))

    def accept(self) -> None:
        offer = self.offers[max(self.view.currentIndex().row(), 0)]
        self.view.hide()
        cursor = self._editor.textCursor()
        line = cursor.block().text().encode("utf-16-le", "surrogatepass")
        split = 2 * cursor.positionInBlock()
        before, after = (part.decode("utf-16-le", "surrogatepass") for part in (line[:split], line[split:]))
        replaced = utf16_length(before[len(before) - offer.replaces :])
        cursor.setPosition(cursor.position() - replaced, cursor.MoveMode.KeepAnchor)
        has_brackets = offer.text.endswith("()") and after.startswith("(")
        cursor.insertText(offer.text[:-2] if has_brackets else offer.text)
        cursor.setPosition(cursor.position() - (0 if has_brackets else offer.back))
        self._editor.setTextCursor(cursor)


class _OfferDelegate(QStyledItemDelegate):
    def __init__(self, completer: Completer) -> None:
        super().__init__(completer)
        self._completer = completer

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, option.fontMetrics.height() + 8)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if index.row() >= len(self._completer.offers):
            return
        offer = self._completer.offers[index.row()]
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("selection"))
        room = option.rect.adjusted(8, 0, -8, 0)
        for text, font, colour in (
            (offer.label, theme.code_font(), "text"),
            (offer.doc, QApplication.font(), "caption"),
        ):
            painter.setFont(font)
            painter.setPen(theme.colour(colour))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
            taken = max(painter.fontMetrics().horizontalAdvance(shown), self._completer.column)
            room.setLeft(room.left() + taken + 16)
        painter.restore()
