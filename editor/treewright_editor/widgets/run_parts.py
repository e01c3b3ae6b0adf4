"""Small parts that the preview's and the debugger's panels share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QBrush, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from treewright.debugging.values import show_value
from treewright.model import Json
from treewright_editor import icons, theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.labels import literal, plain_label
from treewright_editor.widgets.typed_values import Mistyped

_LONGEST_VALUE = 2000
DATA = Qt.ItemDataRole.UserRole


def _fill(layout: QBoxLayout, parts: tuple[QWidget | QBoxLayout | None, ...], margin: int, gap: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)


def row(*parts: QWidget | QBoxLayout | None, margin: int = 4, gap: int = 4) -> QHBoxLayout:
    """None stands for a stretch."""
    layout = QHBoxLayout()
    _fill(layout, parts, margin, gap)
    return layout


def column(*parts: QWidget | QBoxLayout | None, margin: int = 0, gap: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, margin, gap)
    return layout


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setIconSize(QSize(16, 16))
    button.setDefaultAction(action)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        # A button leaves out the text of an action of low priority.
        action.setPriority(QAction.Priority.NormalPriority)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def icon_button(icon: str, tip: str, run: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton()
    button.setIcon(icons.icon(icon))
    button.setIconSize(QSize(16, 16))
    button.setText(tip)
    button.setToolTip(tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if run is not None:
        button.clicked.connect(lambda: run())
    return button


def table(*headings: str) -> QTreeWidget:
    view = QTreeWidget()
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setHeaderLabels(list(headings))
    return view


class Steady(QWidget):
    """Holds a label that changes often. In a layout, each change would lay out the whole window again."""

    def __init__(self, label: QLabel, lines: int = 1) -> None:
        super().__init__()
        self._label = label
        label.setParent(self)
        self._least = label.fontMetrics().lineSpacing() * lines + 4
        self.setFixedHeight(self._least)

    def fit(self, may_shrink: bool) -> None:
        """Take the height that a wrapped text needs, up to three times the usual."""
        needed = min(self._label.heightForWidth(self.width()), 3 * self._least)
        self.setFixedHeight(max(needed, self._least if may_shrink else self.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.setGeometry(self.rect())


class Throttled(QWidget):
    """A panel that redraws only while it is seen, and at a pace that people can read."""

    def __init__(self, milliseconds: int = 100) -> None:
        super().__init__()
        self._stale = True
        self._rest = QTimer(self, singleShot=True, interval=milliseconds)
        self._rest.timeout.connect(self._catch_up)

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = True
        if not self._rest.isActive():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._stale and self.isVisible() and not self.visibleRegion().isEmpty():
            self._stale = False
            self._rest.start()
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._rest.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        # A dock behind another's tab counts as visible, and gets no show event when it comes forward.
        if self._stale and not self._rest.isActive():
            self._rest.start()


class Banner(QFrame):
    """A line of news with an icon, and at most one thing to do about it."""

    acted = Signal()
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._tone = "accent"
        self._icon = QLabel()
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button = QToolButton()
        self.button.clicked.connect(self.acted)
        layout = row(
            self._icon, self.label, self.button, icon_button("close", tr("Dismiss"), self.dismissed.emit)
        )
        layout.setContentsMargins(8, 4, 4, 4)
        layout.setSpacing(6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()
        theme.signals.changed.connect(self._colour)

    def say(self, text: str, tone: str = "accent", action: str = "") -> None:
        """Nothing to say hides it."""
        if not text and self.isHidden():
            return
        if text and (tone != self._tone or not self.styleSheet()):
            self._tone = tone
            self._colour()
        self.label.setText(text if len(text) < 400 else text[:400] + "…")
        self.button.setText(literal(action))
        self.button.setVisible(bool(action))
        self.setVisible(bool(text))

    def _colour(self) -> None:
        self._icon.setPixmap(
            icons.icon("info" if self._tone == "accent" else self._tone, self._tone).pixmap(16)
        )
        self.setStyleSheet(f"#banner {{ background: {theme.mix('panel', self._tone, 0.14).name()}; }}")
        self.button.setStyleSheet(f"color: {theme.hex_colour('accent')}; font-weight: 600;")


class ValueTable(QTreeWidget):
    """Names and their values. A value is edited in place, as a Lua expression."""

    def __init__(self, heading: str, set_value: Callable[[str, str], None] | None = None) -> None:
        """`set_value` takes a name and the typed text, and may raise Mistyped."""
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderLabels([heading, tr("Value")])
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.editable = set_value is not None
        self._set_value = set_value
        self._font = theme.code_font()
        self.itemActivated.connect(self._edit)
        self.itemChanged.connect(self._take)

    def _take(self, item: QTreeWidgetItem) -> None:
        name, typed = item.text(0), item.text(1)
        # The cell shows what the agent has, which changes only once the agent has taken the value.
        with QSignalBlocker(self):
            item.setText(1, item.data(1, DATA))
        try:
            if self._set_value is not None:
                self._set_value(name, typed.strip() or "nil")
        except Mistyped:
            QTimer.singleShot(0, self, lambda: self._edit_again(name, typed))
            raise

    def _edit_again(self, name: str, typed: str) -> None:
        for item in self.findItems(name, Qt.MatchFlag.MatchExactly) if self.hasFocus() else ():
            self.editItem(item, 1)
            if isinstance(line := self.focusWidget(), QLineEdit):
                line.setText(typed)

    def _edit(self, item: QTreeWidgetItem) -> None:
        if self.editable:
            self.editItem(item, 1)

    def values(self) -> dict[str, str]:
        items = (self.topLevelItem(position) for position in range(self.topLevelItemCount()))
        return {item.text(0): item.text(1) for item in items if item}

    def show_values(self, values: Mapping[str, Json], changed: Collection[str] = ()) -> None:
        if self.state() == QTreeWidget.State.EditingState:
            return
        names = sorted(values)
        self.blockSignals(True)
        while self.topLevelItemCount() > len(names):
            self.takeTopLevelItem(len(names))
        for position, name in enumerate(names):
            item = self.topLevelItem(position)
            if item is None:
                item = QTreeWidgetItem(self)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setFont(1, self._font)
            text = show_value(values[name], _LONGEST_VALUE)
            if (item.text(0), item.text(1)) != (name, text):
                item.setText(0, name)
                item.setText(1, text)
                item.setData(1, DATA, text)
                item.setToolTip(1, theme.plain_tooltip(text))
            item.setBackground(1, QBrush(theme.tint("changed", 0.22)) if name in changed else QBrush())
        self.blockSignals(False)
