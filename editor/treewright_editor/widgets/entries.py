"""A dictionary as rows of a name and a value, with adding, renaming and removing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout, QWidget

from treewright.problems import Problem
from treewright.refactoring.sources import rekeyed
from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import is_within
from treewright_editor.widgets.input import FieldInput, ReadingInput
from treewright_editor.widgets.labels import literal
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.value_inputs import NameInput

# Rows are made this many at a time: each is a dozen widgets.
_PAGE = 30


class EntryRow(QWidget):
    def __init__(self, editor: FieldInput, stacked: bool) -> None:
        super().__init__()
        self.name = NameInput()
        self.name.line.setProperty("role", "name")
        self.input = editor
        self.messages = ProblemsLabel()
        self.more = tool_button("more", tr("More"))
        self.menu = QMenu(self)
        self.more.setMenu(self.menu)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 6 if stacked else 0)
        box.setSpacing(4)
        line = hbox()
        line.addWidget(self.name, 4)
        if beside := (editor.accessory() if stacked else editor):
            line.addWidget(beside, 0 if stacked else 5)
        line.addWidget(self.more)
        for widget in filter(None, (self.name, self.more, beside)):
            line.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        box.addLayout(line)
        if stacked:
            box.addWidget(editor)
        box.addWidget(self.messages)
        if isinstance(editor, ReadingInput):
            editor.remarks_box = box


class EntriesInput(FieldInput):
    """Its value is a dictionary, and `field` is what problems call it."""

    def __init__(
        self,
        field: str,
        make_input: Callable[[], FieldInput],
        add_label: str,
        first: tuple[str, Any],
        stacked: bool = False,
    ) -> None:
        super().__init__()
        self.field = field
        self._make_input, self._first, self._stacked = make_input, first, stacked
        self.rows: list[EntryRow] = []
        # Set these where a name has uses elsewhere, or where there are names worth offering.
        self.rename: Callable[[str, str], None] | None = None
        self.find_uses: Callable[[str], None] | None = None
        self._suggest: Callable[[], Iterable[str]] = tuple
        self._rows_box = QVBoxLayout()
        self.add_button = tool_button("add", "", self._add_or_offer, add_label)
        self.add_menu = QMenu(self)
        self.filter = QLineEdit(placeholderText=tr("Filter by name"), clearButtonEnabled=True)
        self.filter.textEdited.connect(lambda: self._show_only(_PAGE))
        self.more_button = tool_button("down", "", self._show_more, " ")
        self._most = _PAGE
        # Names that have a row whatever the filter and the limit say: just added, renamed or asked for.
        self._wanted: set[str] = set()
        self._names: list[str] = []
        for widget in (self.filter, self.more_button):
            widget.hide()
        self.box.addWidget(self.filter)
        self.box.addLayout(self._rows_box)
        self.box.addLayout(hbox(self.add_button, None, self.more_button))

    def suggest(self, names: Callable[[], Iterable[str]]) -> None:
        self._suggest = names

    def inner(self) -> list[FieldInput]:
        return [part for row in self.rows for part in (row.name, row.input)]

    def row(self, name: str) -> EntryRow:
        if name not in self._names:
            self._wanted.add(name)
            self.display(self.value)
        return self.rows[self._names.index(name)]

    def forget(self) -> None:
        super().forget()
        self.filter.clear()
        self._most, self._wanted = _PAGE, set()

    def _show_only(self, most: int) -> None:
        self._most, self._wanted = most, set()
        self.display(self.value)

    def _show_more(self) -> None:
        self._most += _PAGE
        self.display(self.value)

    def _shown(self, entries: dict[str, Any]) -> dict[str, Any]:
        words = self.filter.text().strip().casefold()
        matching = [name for name in entries if words in name.casefold()]
        names = {*matching[: self._most], *self._wanted}
        left = len(set(matching) - names)
        self.filter.setVisible(len(entries) > _PAGE or bool(self.filter.text()))
        self.more_button.setVisible(left > 0)
        self.more_button.setText(tr("{count} more").format(count=left))
        return {name: entry for name, entry in entries.items() if name in names}

    def display(self, value: dict[str, Any]) -> None:
        value = self._shown(value)
        self._names = list(value)
        while len(self.rows) < len(value):
            self._add_row()
        self._move_refused_rows()
        while len(self.rows) > len(value):
            row = self.rows.pop()
            row.hide()
            row.deleteLater()
        for row, (name, entry) in zip(self.rows, value.items(), strict=True):
            if row.name.value != name:
                row.input.forget()
            row.name.show_value(name)
            row.input.show_value(entry)

    def _move_refused_rows(self) -> None:
        """A row that holds refused text follows its name, when entries before it come or go."""
        held = [
            (self._names.index(row.name.value), row)
            for row in self.rows
            if row.name.value in self._names
            and any(field.refusal for field in row.findChildren(ReadingInput))
        ]
        if any(self.rows[index] is not row for index, row in held):
            for index, row in held:
                self.rows[self.rows.index(row)] = self.rows[index]
                self.rows[index] = row
            for index, row in enumerate(self.rows):
                self._rows_box.removeWidget(row)
                self._rows_box.insertWidget(index, row)

    def _add_row(self) -> None:
        row = EntryRow(self._make_input(), self._stacked)
        row.input.set_vocabulary(self.vocabulary)
        row.name.edited.connect(partial(self._rename, row))
        row.input.edited.connect(partial(self._change, row))
        row.menu.aboutToShow.connect(partial(self._fill_menu, row))
        self.rows.append(row)
        self._rows_box.addWidget(row)
        row.show()

    def _fill_menu(self, row: EntryRow) -> None:
        name = row.name.value
        row.menu.clear()
        row.menu.addAction(icon("rename"), tr("Rename"), lambda: row.name.focus())
        if self.find_uses is not None:
            row.menu.addAction(icon("search"), tr("Find uses"), partial(self.find_uses, name))
        if name != next(iter(self.value)):
            row.menu.addAction(icon("up"), tr("Move up"), partial(self._raise, name))
        row.menu.addAction(icon("delete"), tr("Remove"), partial(self._remove, name))

    def _set(self, entries: dict[str, Any], gesture: Hashable | None = None) -> None:
        self.display(entries)
        self.report(entries, gesture)

    def _change(self, row: EntryRow, entry: Any, gesture: Hashable | None) -> None:
        self.report(self.value | {row.name.value: entry}, gesture)

    def _rename(self, row: EntryRow, new: str, _gesture: object) -> None:
        if new in self.value:
            raise Refused(tr("There is already one called “{name}”.").format(name=new))
        self._wanted.add(new)
        if self.rename is not None:
            self.rename(row.name.value, new)
        else:
            self._set(rekeyed(self.value, row.name.value, new))

    def _remove(self, name: str) -> None:
        self._set({key: entry for key, entry in self.value.items() if key != name})

    def _raise(self, name: str) -> None:
        names = list(self.value)
        names.insert(names.index(name) - 1, names.pop(names.index(name)))
        self._set({key: self.value[key] for key in names})

    def _add_or_offer(self) -> None:
        offered = [name for name in self._suggest() if name not in self.value]
        if not offered:
            self._add()
            return
        self.add_menu.clear()
        for name in offered:
            self.add_menu.addAction(literal(name), partial(self._add, name))
        self.add_menu.addSeparator()
        self.add_menu.addAction(tr("Another name…"), partial(self._add, ""))
        self.add_menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))

    def _add(self, chosen: str = "") -> None:
        stem, entry = self._first
        name = chosen or next(
            n for k in count(1) if (n := stem + (str(k) if k > 1 else "")) not in self.value
        )
        self._wanted.add(name)
        self._set(self.value | {name: entry})
        (self.rows[-1].input if chosen else self.rows[-1].name).focus()

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        for row in self.rows:
            field = f"{self.field}.{row.name.value}"
            own = [problem for problem in problems if is_within(problem.field, field)]
            problems = [problem for problem in problems if problem not in own]
            row.messages.show_problems(row.input.show_problems(own))
        return problems

    def focus(self, part: str = "", line: int = 0) -> None:
        names = [name for name in self.value if is_within(part, name)]
        if names:
            name = max(names, key=len)
            self.row(name).input.focus(part[len(name) + 1 :], line)
        else:
            self.add_button.setFocus()
