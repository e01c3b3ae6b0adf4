"""Labels that never read text as markup."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget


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


class LabelHolder(QWidget):
    """Holds a label that changes often. In a layout, each change would lay out the whole window again."""

    def __init__(self, label: QLabel, lines: int = 1) -> None:
        super().__init__()
        self._label = label
        label.setParent(self)
        self._least = label.fontMetrics().lineSpacing() * lines + 4
        self.setFixedHeight(self._least)

    def fit(self, may_shrink: bool) -> None:
        """Takes the height that a wrapped text needs, up to three times the usual."""
        needed = min(self._label.heightForWidth(self.width()), 3 * self._least)
        self.setFixedHeight(max(needed, self._least if may_shrink else self.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.setGeometry(self.rect())
