"""What every editing widget of the panels has in common."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QMenu,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.document.operations import same_value
from treewright_editor.i18n import tr
from treewright_editor.icons import icon, paint_icon
from treewright_editor.scripting.vocabulary import Vocabulary

# Typing that goes on after a rest this long, in seconds, is an undo step of its own.
TYPING_PAUSE = 2.0
# The data of a drop-down's entry that explains it.
HELP_ROLE = Qt.ItemDataRole.WhatsThisRole
_NOTHING = object()


class Input(QWidget):
    """Shows one value, and reports each change that the user makes to it.

    Being shown the value that it last reported does nothing, so a refresh never disturbs typing.
    """

    # The new value, and a gesture: edits with the same one belong in one undo step. None for a click.
    edited = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.value: Any = _NOTHING
        self.vocabulary = Vocabulary()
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

    def inner(self) -> list[Input]:
        """The inputs that this one is made of."""
        return []

    def forget(self) -> None:
        """The next value belongs to something else: show it afresh even if it is equal."""
        self.value = _NOTHING
        for part in self.inner():
            part.forget()

    def set_vocabulary(self, vocabulary: Vocabulary) -> None:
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
    """As narrow as it has to be, and deaf to a wheel that is scrolling its panel."""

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


class _Button(QToolButton):
    def setMenu(self, menu: QMenu) -> None:
        super().setMenu(menu)
        menu.aboutToHide.connect(self._unhover)

    def _unhover(self) -> None:
        # While its menu is open the button does not hear that the pointer has left.
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        self.update()


def tool_button(name: str, tip: str, run: Callable[[], object] | None = None, text: str = "") -> QToolButton:
    button = _Button()
    button.setIcon(icon(name, "caption"))
    button.setIconSize(QSize(14, 14))
    button.setMinimumSize(24, 24)
    button.setToolTip(tip)
    button.setAccessibleName(text or tip)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if text:
        button.setText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if run is not None:
        button.clicked.connect(lambda: run())
    return button


def example(text: str) -> str:
    """A placeholder that cannot be taken for a value."""
    return tr("e.g. {example}").format(example=text) if text else ""


def plain_label(text: str = "", role: str = "") -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setProperty("role", role)
    # A long word must not widen the panel.
    label.setMinimumWidth(1)
    return label
