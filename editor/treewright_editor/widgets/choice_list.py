"""The list under a field that filters it. The field keeps the focus."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from treewright_editor import theme

# The keys that the field passes on to the list.
STEERING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class ChoiceList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    def show_rows(self, rows: Iterable[tuple[QIcon, str, str]]) -> None:
        """Each has an icon, a title and a remark at the right. The first becomes current."""
        self.clear()
        for icon, title, remark in rows:
            item = QTreeWidgetItem(self, [title, remark])
            item.setIcon(0, icon)
            item.setForeground(1, theme.colour("caption"))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setCurrentIndex(self.model().index(0, 0))
