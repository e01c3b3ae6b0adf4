"""A line of news at the top of a panel."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QSizePolicy,
    QToolButton,
)

from treewright_editor import icons, theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import icon_button
from treewright_editor.widgets.labels import literal, plain_label
from treewright_editor.widgets.layouts import hbox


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
        layout = hbox(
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
