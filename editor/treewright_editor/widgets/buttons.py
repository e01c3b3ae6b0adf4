"""The small buttons that all parts of the window use."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QMenu,
    QToolButton,
)

from treewright_editor import icons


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
