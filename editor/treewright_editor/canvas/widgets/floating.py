"""What the small widgets that float over the canvas share: their look, and how they take keys."""

from __future__ import annotations

from collections.abc import Callable
from string import Template

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from treewright_editor import theme
from treewright_editor.widgets.buttons import quiet_button

MARGIN = 12
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MODIFIER_KEYS = (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt, Qt.Key.Key_Meta)
_STYLE = Template("""
QFrame#floating { background: $card; border: 1px solid $outline; border-radius: 8px; }
QFrame#floating QTreeView, QFrame#floating QPlainTextEdit { background: $card; border: none; }
QFrame#floating QTreeView::item { padding: 3px 0; }
QFrame#floating QTreeView::item:selected { background: $selection; color: $text; }
QFrame#floating QLabel { color: $caption; }
""")


class Floating(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.over = over
        self.setObjectName("floating")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        theme.signals.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        colours = {name: theme.hex_colour(name) for name in theme.COLOURS}
        self.setStyleSheet(_STYLE.substitute(colours, outline=theme.mix("border", "edge", 0.3).name()))

    def put_at(self, corner: QPointF) -> None:
        """As near to there as fits in the canvas."""
        x = min(round(corner.x()), self.over.width() - self.width() - 4)
        y = min(round(corner.y()), self.over.height() - self.height() - 4)
        self.move(max(x, 4), max(y, 4))

    def put_beside(self, rect: QRectF) -> None:
        """On the side where it covers least of `rect`."""
        below, right = rect.bottomLeft() + QPointF(0, 16), rect.topRight() + QPointF(28, -8)
        left, above = (
            rect.topLeft() - QPointF(self.width() + 28, 8),
            rect.topLeft() - QPointF(0, self.height() + 16),
        )

        def covered(corner: QPointF) -> float:
            self.put_at(corner)
            shared = rect.adjusted(-8, -8, 8, 8).intersected(QRectF(self.geometry()))
            return shared.width() * shared.height()

        self.put_at(min((below, right, left, above), key=covered))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A key that the field had no use for must not go on to edit the tree.
        event.accept()


class Prompt(Floating):
    """Takes the keyboard for one answer, and goes away."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.is_open = True

    def begin(self, field: QWidget) -> None:
        field.installEventFilter(self)
        self.show()
        self.raise_()
        field.setFocus()

    def dismiss(self) -> None:
        if self.is_open:
            self.is_open = False
            if self.isAncestorOf(self.window().focusWidget()):
                self.over.setFocus()
            self.hide()
            self.deleteLater()

    def leave(self) -> None:
        """The user has turned to something else."""
        self.dismiss()

    def take_key(self, event: QKeyEvent) -> bool:
        raise NotImplementedError

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            passing = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
            if self.is_open and event.reason() not in passing:
                self.leave()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if not keep_for_typing(watched, event):
                self.leave()
            return True
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() != Qt.Key.Key_Escape:
                return self.take_key(event)
            self.dismiss()
            return True
        return False


def keep_for_typing(field: QObject, event: QKeyEvent) -> bool:
    """Settles whether a key belongs to the text field, or may be one of the window's shortcuts."""
    event.ignore()
    field.event(event)
    keys = event.modifiers()
    # AltGr arrives as Ctrl+Alt on Windows, and types a character.
    commanding = keys & Qt.KeyboardModifier.ControlModifier and not keys & Qt.KeyboardModifier.AltModifier
    is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
    if event.key() in _MODIFIER_KEYS or not (commanding or is_function_key):
        event.accept()
    return event.isAccepted()


def floating_button(icon: str, tip: str, run: Callable[[], object]) -> QToolButton:
    button = quiet_button(icon, tip)
    button.setMinimumSize(24, 24)
    button.clicked.connect(lambda: run())
    return button
