"""Lists in columns, and the table of names and values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import (
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
)

from treewright.debugging.values import show_value
from treewright.model import Json
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.widgets.typed_values import Mistyped

_LONGEST_VALUE = 2000
DATA = Qt.ItemDataRole.UserRole


def table(*headings: str) -> QTreeWidget:
    view = QTreeWidget()
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setHeaderLabels(list(headings))
    return view


def headless_tree(columns: int) -> QTreeWidget:
    view = QTreeWidget(columnCount=columns)
    view.setHeaderHidden(True)
    view.setUniformRowHeights(True)
    return view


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

    def show_values(
        self, values: Mapping[str, Json], changed: Collection[str] = (), first: Collection[str] = ()
    ) -> None:
        if self.state() == QTreeWidget.State.EditingState:
            return
        names = sorted(values, key=lambda name: (name not in first, name))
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
