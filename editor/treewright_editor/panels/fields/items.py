"""A list as a row for each item, with adding, moving and removing."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.layouts import hbox

# Rows are made this many at a time, as an enum may have thousands of values.
_PAGE = 30


class ItemRow(QWidget):
    def __init__(self, editor: FieldInput, move_up: Callable[[], None], remove: Callable[[], None]) -> None:
        super().__init__()
        self.input = editor
        self.up_button: QToolButton = tool_button("up", tr("Move up"), move_up)
        self.remove_button: QToolButton = tool_button("close", tr("Remove"), remove)
        line = hbox(editor, self.up_button, self.remove_button)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(2)
        line.setStretchFactor(editor, 1)
        self.setLayout(line)


class ItemsInput(FieldInput):
    """Its value is a list. `fresh` is given the list, and gives the item that Add appends."""

    def __init__(self, make_input: Callable[[], FieldInput], fresh: Callable[[list[Any]], Any]) -> None:
        super().__init__()
        self._make_input, self._fresh = make_input, fresh
        self.rows: list[ItemRow] = []
        self._most = _PAGE
        self._rows_box = QVBoxLayout()
        self._rows_box.setSpacing(2)
        self.add_button = tool_button("add", "", self._add, tr("Add item"))
        self.more_button = tool_button("down", "", self._show_more, " ")
        self.box.addLayout(self._rows_box)
        self.box.addLayout(hbox(self.add_button, None, self.more_button))
        self.setFocusProxy(self.add_button)

    def inner(self) -> list[FieldInput]:
        return [row.input for row in self.rows]

    def display(self, value: list[Any]) -> None:
        shown = value[: self._most]
        while len(self.rows) < len(shown):
            self._add_row(len(self.rows))
        while len(self.rows) > len(shown):
            row = self.rows.pop()
            row.hide()
            row.deleteLater()
        for row, item in zip(self.rows, shown, strict=True):
            row.input.show_value(item)
        self.more_button.setVisible(len(value) > len(shown))
        self.more_button.setText(tr("{count} more").format(count=len(value) - len(shown)))

    def change(self, place: int, item: Any, gesture: Hashable | None) -> None:
        # An emptied field is on its way to another value, and a Lua list cannot hold nil.
        if item is not None:
            self.report([*self.value[:place], item, *self.value[place + 1 :]], gesture)

    def _add_row(self, place: int) -> None:
        row = ItemRow(self._make_input(), partial(self._raise, place), partial(self._remove, place))
        row.up_button.setEnabled(place > 0)
        row.input.set_vocabulary(self.vocabulary)
        row.input.edited.connect(partial(self.change, place))
        self.rows.append(row)
        self._rows_box.addWidget(row)
        row.show()

    def _set(self, items: list[Any]) -> None:
        self.display(items)
        self.report(items)

    def _show_more(self) -> None:
        self._most += _PAGE
        self.display(self.value)

    def _add(self) -> None:
        self._most = max(self._most, len(self.value) + 1)
        self._set([*self.value, self._fresh(self.value)])
        if self.rows:
            self.rows[-1].input.focus()

    def _raise(self, place: int) -> None:
        items = list(self.value)
        items.insert(place - 1, items.pop(place))
        self._set(items)

    def _remove(self, place: int) -> None:
        self._set([*self.value[:place], *self.value[place + 1 :]])
