"""Draws a cell, and gives it a line to type in."""

from __future__ import annotations

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from treewright_editor import theme
from treewright_editor.icons import paint_icon
from treewright_editor.widgets.grid.cell_values import cell_text, shown_text, truth
from treewright_editor.widgets.grid.model import GridModel, Index, has_check_box

ARROW_WIDTH = 18
# Stands for a line break while a cell is edited in one line.
_BREAK = "↵"


def check_box(cell: QRect) -> QRect:
    return QRect(cell.center().x() - 6, cell.center().y() - 6, 14, 14)


class CellDelegate(QStyledItemDelegate):
    # The place in the view, and the text.
    typed = Signal(int, int, str)
    # A key that ended the typing, and is now for the table.
    left_by = Signal(QKeyEvent)

    def __init__(self, model: GridModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        # Typing that replaces a cell's text ends at an arrow key, as in a spreadsheet.
        self.is_replacing = False

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, rect = self._model.cell(index), option.rect
        ink = theme.colour("text" if cell.origin == "own" else "edge")
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, theme.colour("selection"))
            ink = theme.colour("text" if cell.origin == "own" else "caption")
        elif cell.read_only:
            painter.fillRect(rect, theme.colour("window"))
        elif self._model.columns[index.column()].is_aside:
            painter.fillRect(rect, theme.tint("edge", 0.14))
            ink = theme.colour("caption" if cell.origin == "own" else "edge")
        if cell.fault:
            severity, corner = "warning" if cell.warning else "error", rect.topLeft()
            painter.fillRect(rect, theme.tint(severity, 0.16))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(severity))
            painter.drawPolygon([corner, corner + QPoint(8, 0), corner + QPoint(0, 8)])
            painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(ink)
        room = rect.adjusted(6, 0, -6, 0)
        if has_check_box(cell):
            box = QRectF(check_box(rect)).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawRoundedRect(box, 2, 2)
            if truth(cell.text):
                paint_icon(painter, "check", box.adjusted(1, 1, -1, -1), ink)
        else:
            if cell.choices and not (cell.read_only or self._model.source.read_only):
                room.setRight(rect.right() - ARROW_WIDTH)
                arrow = QRectF(room.right() + 3, rect.center().y() - 5, 12, 12)
                paint_icon(painter, "down", arrow, theme.colour("edge"))
            font = painter.font()
            font.setItalic(cell.origin == "inherited")
            painter.setFont(font)
            is_number = cell.spec is not None and cell.spec.type in ("number", "integer")
            side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
            text = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, side | Qt.AlignmentFlag.AlignVCenter, text)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(theme.colour("accent"), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        cell, line = self._model.cell(index), QLineEdit(parent)
        line.setMaxLength(2**24)
        line.setStyleSheet(
            f"border: 2px solid {theme.hex_colour('accent')}; border-radius: 0; padding: 0 2px"
        )
        text = shown_text(cell.text, cell.spec, self._model.source.table)
        if cell.origin == "own":
            line.setText(text.replace("\n", _BREAK))
        else:
            line.setPlaceholderText(text)
        if cell.choices:
            completer = QCompleter(
                [shown_text(cell_text(choice), cell.spec) for choice in cell.choices], line
            )
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            line.setCompleter(completer)
        line.setProperty("before", line.text())
        return line

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The line was filled when it was made, and a refresh must not disturb typing."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if (text := editor.text()) != editor.property("before"):
            editor.setProperty("before", text)
            self.typed.emit(index.row(), index.column(), text.replace(_BREAK, "\n"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and isinstance(watched, QLineEdit):
            keys, key = QKeySequence.StandardKey, Qt.Key
            if event.type() == QEvent.Type.ShortcutOverride:
                is_untouched = watched.text() == watched.property("before")
                travels = is_untouched and (event.matches(keys.Undo) or event.matches(keys.Redo))
                if travels or any(map(event.matches, (keys.Save, keys.Close, keys.Quit, keys.NextChild))):
                    self._finish(watched)
                    event.ignore()
                    return True
            elif event.type() == QEvent.Type.KeyPress and (
                event.key() in (key.Key_Return, key.Key_Enter, key.Key_Up, key.Key_Down)
                or (self.is_replacing and event.key() in (key.Key_Left, key.Key_Right))
            ):
                self._finish(watched)
                self.left_by.emit(event)
                return True
        return super().eventFilter(watched, event)

    def _finish(self, line: QLineEdit) -> None:
        self.commitData.emit(line)
        self.closeEditor.emit(line)
