"""Widgets for single plain values."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QPlainTextEdit

from treewright.model import Json
from treewright_editor import theme
from treewright_editor.document.undo.operations import same_value
from treewright_editor.i18n import tr
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.growing_text import AutoHeight, replace_text
from treewright_editor.widgets.input import FieldInput, ReadingInput
from treewright_editor.widgets.typed_values import (
    Mistyped,
    is_respelled,
    may_be_share,
    read_number,
    read_value,
    starts_as_number,
    value_text,
)


class _HintedLine(QLineEdit):
    """A line with a faint word at its end, where there is room for it."""

    hint = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hint and self.fontMetrics().horizontalAdvance(self.text() + self.hint) + 24 < self.width():
            with QPainter(self) as painter:
                painter.setPen(theme.colour("caption"))
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(self.rect().adjusted(0, 0, -6, 0), right, self.hint)


class TextInput(ReadingInput):
    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.line = _HintedLine()
        self.line.setMaxLength(2**24)
        self.line.setMinimumWidth(40)
        self.line.setPlaceholderText(placeholder)
        self.box.addWidget(self.line)
        self.setFocusProxy(self.line)
        self.watch_typing(self.line)
        self.line.textEdited.connect(self.typed)

    def to_text(self, value: Any) -> str:
        return str(value or "")

    def typed(self, text: str) -> None:
        self.report_typed(text)

    def display(self, value: Any) -> None:
        self.drop_typing()
        self.line.setText(self.to_text(value))
        if not self.line.hasFocus():
            self.line.setCursorPosition(0)

    def focus(self, part: str = "", line: int = 0) -> None:
        self.line.setFocus()
        self.line.selectAll()

    def set_hint(self, hint: str) -> None:
        self.line.hint = hint
        self.line.update()


class NameInput(TextInput):
    """Reports only when finished, because half a name would rename things to nonsense."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder)
        self.line.editingFinished.connect(self.finish)

    def typed(self, text: str) -> None:
        pass

    def finish(self) -> None:
        if self.line.isModified() and self.has_value:
            self.line.setModified(False)
            name, before = self.line.text().strip(), self.value
            # Whoever takes the new name shows it; if it is refused, the old one stands.
            self.display(before)
            if name and name != before:
                self.edited.emit(name, None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.line.isModified():
            keys = QKeySequence.StandardKey
            if event.key() == Qt.Key.Key_Escape:
                self.revert()
            elif any(map(event.matches, (keys.Save, keys.Close, keys.Quit, keys.NextChild, keys.New))):
                self.finish()
            return False
        return super().eventFilter(watched, event)


class NumberInput(TextInput):
    """Empty is None."""

    def __init__(self, integer: bool = False, minimum: float | None = None, maximum: float | None = None):
        super().__init__()
        self._integer = integer
        self._range = (-math.inf if minimum is None else minimum, math.inf if maximum is None else maximum)

    def to_text(self, value: Any) -> str:
        return "" if value is None else json.dumps(value)

    def typed(self, text: str) -> None:
        if self.read(text, self._number) and self.value is not None and is_respelled(text):
            self.say_reading(self.value)

    def _number(self, text: str) -> int | float | None:
        if not text.strip():
            return None
        most = self._range[1] if math.isfinite(self._range[1]) else self._usual()
        number = read_number(
            text, not self._integer and may_be_share(most) and may_be_share(self.value_before)
        )
        if self._integer and not (number == int(number) and abs(number) < 2**63):
            raise Mistyped(tr("This needs a whole number."))
        return int(number) if self._integer else number

    def _usual(self) -> float:
        """The default, which is shown in grey."""
        try:
            return read_number(self.line.placeholderText())
        except Mistyped:
            return 0

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}.get(event.key())
        if step is None:
            super().keyPressEvent(event)
            return
        start = self.value if isinstance(self.value, int | float) else self._usual()
        fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not self._integer
        number = min(max(round(start + (step / 10 if fine else step), 9), self._range[0]), self._range[1])
        self.line.setText(json.dumps(int(number) if self._integer else number))
        self.typed(self.line.text())


class JsonInput(TextInput):
    def __init__(self, placeholder: str = "nil") -> None:
        super().__init__(placeholder)

    def to_text(self, value: Any) -> str:
        self._name_kind(value)
        return value_text(value)

    def typed(self, text: str) -> None:
        is_read = self.read(text, lambda typed: read_value(typed, may_be_share(self.value_before)))
        self._name_kind(self.value if is_read else None)
        if is_read and starts_as_number(text) and is_respelled(text):
            self.say_reading(self.value)

    def _name_kind(self, value: Json) -> None:
        self.set_hint(tr("text") if isinstance(value, str) else "")


class ListInput(TextInput):
    """A tuple, typed with commas between."""

    def __init__(self, placeholder: str = "", of_json: bool = False) -> None:
        super().__init__(placeholder)
        self._of_json = of_json

    def to_text(self, value: Any) -> str:
        return ", ".join(self._show(item) if self._of_json else item for item in value)

    @staticmethod
    def _show(item: Json) -> str:
        text = value_text(item)
        plain = text and text == text.strip() and not re.search('[,，"]', text)
        return text if plain else json.dumps(item, ensure_ascii=False)

    def typed(self, text: str) -> None:
        self.read(text, self._items)

    def _items(self, text: str) -> tuple[Json, ...]:
        items = [item.strip() for item in re.findall(r'(?:"(?:\\.|[^"\\])*"|[^,，])+', text) if item.strip()]
        if not self._of_json:
            return tuple(items)
        unquoted = re.sub(r'"(?:\\.|[^"\\])*"', '""', text)
        if re.search(r"\d[,，]\d", unquoted):
            raise Mistyped(
                tr("A comma between digits is unclear. Write 1.5 for one number, or 1, 5 for two.")
            )
        return tuple(map(read_value, items))


class NoteInput(FieldInput):
    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.text = QPlainTextEdit()
        self.text.setPlaceholderText(placeholder)
        self.text.setTabChangesFocus(True)
        AutoHeight(self.text, least=2, most=12)
        self.box.addWidget(self.text)
        self.setFocusProxy(self.text)
        self.watch_typing(self.text)
        self._showing = False
        self.text.textChanged.connect(self._typed)

    def display(self, value: str) -> None:
        self._showing = True
        replace_text(self.text, self.text.toPlainText(), value)
        self._showing = False

    def _typed(self) -> None:
        if not self._showing:
            self.report_typed(self.text.toPlainText())


class CheckInput(FieldInput):
    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.check = QCheckBox(text)
        self.check.setMinimumHeight(24)
        self.box.addWidget(self.check)
        self.setFocusProxy(self.check)
        self.check.clicked.connect(lambda checked: self.report(checked))

    def display(self, value: Any) -> None:
        self.check.setChecked(bool(value))


def choice_label(value: Json) -> str:
    return value if isinstance(value, str) and value.isprintable() else value_text(value)


class ChoiceInput(FieldInput):
    """A value that is not among the options is shown all the same."""

    def __init__(
        self, options: Iterable[tuple[str, Any]] = (), picture: Callable[[Any], QIcon | None] | None = None
    ) -> None:
        super().__init__()
        self._picture = picture
        self.combo = DropDown()
        self._options = list(options)
        self._listed: list[tuple[str, Any]] = []
        self.box.addWidget(self.combo)
        self.setFocusProxy(self.combo)
        self.combo.activated.connect(lambda row: self.report(self._listed[row][1]))

    def set_options(self, options: list[tuple[str, Any]]) -> None:
        if options != self._options:
            self._options = options
            self.forget()

    def display(self, value: Any) -> None:
        listed = self._options
        if not any(same_value(value, option) for _, option in listed):
            listed = [*listed, (choice_label(value), value)]
        if listed != self._listed:
            self._listed = listed
            self.combo.clear()
            self.combo.addItems([label for label, _ in listed])
            for row, (_, option) in enumerate(listed):
                if self._picture and (picture := self._picture(option)):
                    self.combo.setItemIcon(row, picture)
        self.combo.setCurrentIndex(next(n for n, (_, each) in enumerate(listed) if same_value(value, each)))


class SuggestingInput(FieldInput):
    """Text that is typed, or picked from what `suggest` gives when the list opens."""

    def __init__(self, suggest: Callable[[], Iterable[str]], placeholder: str = "") -> None:
        super().__init__()
        self.combo = _LazyDropDown(suggest)
        line = self.combo.lineEdit()
        assert line is not None
        self.line = line
        self.line.setPlaceholderText(placeholder)
        self.row = QHBoxLayout()
        self.row.setSpacing(2)
        self.row.addWidget(self.combo)
        self.box.addLayout(self.row)
        self.setFocusProxy(self.combo)
        self.watch_typing(self.combo)
        self.combo.editTextChanged.connect(self.report_typed)

    def display(self, value: Any) -> None:
        self.combo.blockSignals(True)
        self.combo.setEditText(value or "")
        self.combo.blockSignals(False)


class _LazyDropDown(DropDown):
    def __init__(self, suggest: Callable[[], Iterable[str]]) -> None:
        super().__init__(editable=True)
        self._suggest = suggest

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._refill()
        return super().event(event)

    def showPopup(self) -> None:
        self._refill()
        super().showPopup()

    def _refill(self) -> None:
        items, text = list(self._suggest()), self.currentText()
        self.blockSignals(True)
        if items != [self.itemText(row) for row in range(self.count())]:
            self.clear()
            self.addItems(items)
        self.setCurrentIndex(self.findText(text))
        if self.currentText() != text:
            self.setEditText(text)
        self.blockSignals(False)


class PathInput(TextInput):
    """A path that is typed, or chosen through `browse`."""

    def __init__(self, browse: Callable[[], str | None], placeholder: str = "") -> None:
        super().__init__(placeholder)
        self._browse = browse
        self.button = tool_button("folder", tr("Browse…"), self._choose)
        row = QHBoxLayout()
        row.setSpacing(2)
        row.addWidget(self.line)
        row.addWidget(self.button)
        self.box.addLayout(row)

    def _choose(self) -> None:
        if (path := self._browse()) is not None:
            self.display(path)
            self.report(path)
