"""The labels and small buttons that all parts of the window use. The labels never read text as markup."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QToolButton

from treewright_editor import icons


def literal(text: str) -> str:
    """For menus, tabs and buttons, which take "&" to mark a mnemonic."""
    return text.replace("&", "&&")


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def wrapping_label(text: str = "", role: str = "") -> QLabel:
    """Not even a long word in it widens its panel."""
    label = plain_label(text, role, wrap=True)
    label.setMinimumWidth(1)
    return label


def clipped_label() -> QLabel:
    """One line, cut off where its panel ends."""
    label = plain_label()
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def quiet_button(icon: str, tip: str) -> QToolButton:
    """For tabs, title bars and the canvas: it never takes the focus."""
    button = QToolButton()
    button.setIcon(icons.icon(icon, "caption"))
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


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
    button.setIcon(icons.icon(name, "caption"))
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
