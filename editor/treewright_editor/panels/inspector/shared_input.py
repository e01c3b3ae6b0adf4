"""One field for the values of several nodes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from treewright.nodetypes import show_argument
from treewright.problems import Problem
from treewright_editor.document.undo.operations import same_value
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.arguments import ArgumentInput
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import literal
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.typed_values import shortened
from treewright_editor.widgets.value_inputs import SuggestingInput, TextInput

_MOST_OFFERED = 20


def _distinct(values: Sequence[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())


class SharedInput(FieldInput):
    """Its value is a list, with an item for each node. Where they differ, a menu offers each for all."""

    def __init__(
        self,
        field: FieldInput,
        blank: Any = "",
        options: Sequence[Any] = (),
        shown: Callable[[Any], Any] = lambda value: value,
    ) -> None:
        """`blank` is the value of an empty field, and `options` are offered beside the nodes' own."""
        super().__init__()
        self.field, self._blank, self._options = field, blank, options
        self._named = shown
        self.mixed = tool_button("down", tr("The selected nodes differ. Choose one value for all."), text=" ")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.mixed.setMenu(self.menu)
        line = hbox(field, self.mixed, gap=2, grow=field)
        line.addStretch(0)
        self.box.addLayout(line)
        field.edited.connect(self._edited)
        # The line that says "Mixed", with its own placeholder.
        self._line: tuple[QLineEdit, str] | None = None
        # The differing values that typing has replaced, and the gesture that did it.
        self._replaced: tuple[list[Any], Hashable] | None = None

    def inner(self) -> list[FieldInput]:
        return [self.field]

    def accessory(self) -> QWidget | None:
        return self.field.accessory()

    @property
    def is_mixed(self) -> bool:
        return self.has_value and not all(same_value(self.value[0], each) for each in self.value)

    def display(self, value: list[Any]) -> None:
        self._replaced = None
        self.field.show_value(self._blank if self.is_mixed else value[0])
        self._mark()

    def _typed_line(self) -> QLineEdit | None:
        shown = self.field.active if isinstance(self.field, ArgumentInput) else self.field
        return shown.line if isinstance(shown, TextInput | SuggestingInput) else None

    def _mark(self) -> None:
        if self._line is not None:
            self._line[0].setPlaceholderText(self._line[1])
        line = self._typed_line() if self.is_mixed else None
        self._line = (line, line.placeholderText()) if line else None
        if line:
            line.setPlaceholderText(tr("Mixed"))
        if isinstance(self.field, ArgumentInput):
            # Differing values have no one default to give a parameter.
            self.field.parameter_button.setEnabled(not self.is_mixed)
        self.field.setVisible(bool(line) or not self.is_mixed)
        if (accessory := self.accessory()) and accessory.parent():
            accessory.setVisible(not self.is_mixed)
        self.mixed.setText("" if line else tr("Mixed"))
        self.mixed.setVisible(self.is_mixed)

    def _edited(self, value: Any, gesture: Hashable | None) -> None:
        if self.is_mixed and gesture is not None:
            self._replaced = (self.value, gesture)
        values = [value] * len(self.value)
        if self._replaced and gesture is not None and same_value(value, self._blank):
            # Text that is refused, or erased as it is typed, leaves each node its own value.
            line = self._typed_line()
            if gesture is self._replaced[1] or (line and line.text()):
                values = self._replaced[0]
        self.report(values, gesture)
        self._mark()

    def _fill_menu(self) -> None:
        self.menu.clear()
        offered = _distinct([*self._options, *_distinct(self.value)[:_MOST_OFFERED]])
        for value in offered:
            if not same_value(value, self._blank):
                text = literal(shortened(" ".join(show_argument(self._named(value)).split())))
                self.menu.addAction(text, partial(self._use, value))
        self.menu.addSeparator()
        self.menu.addAction(tr("Reset all"), partial(self._use, self._blank))

    def _use(self, value: Any) -> None:
        self.report([value] * len(self.value))
        self.revert()

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        return problems if self.is_mixed else self.field.show_problems(problems)

    def focus(self, part: str = "", line: int = 0) -> None:
        if self.field.isHidden():
            self.mixed.setFocus()
        else:
            self.field.focus(part, line)
