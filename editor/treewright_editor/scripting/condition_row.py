"""One row of the condition builder: field, comparison and value."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QStandardItemModel
from PySide6.QtWidgets import QHBoxLayout, QLabel, QListView, QWidget

from treewright.lua.literals import is_name, lua_value
from treewright.model import ArgSpec
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.scripting.conditions import (
    COMPARISONS,
    MEMBERSHIPS,
    ORDERINGS,
    TEXTS,
    ConditionRow,
    comparison_labels,
    is_number,
    is_path,
    literal_value,
    value_label,
    value_to_lua,
    value_to_text,
)
from treewright_editor.scripting.row_parameters import name_hint, parameter_for
from treewright_editor.scripting.subjects import Subject, reads_percent, subjects, value_suggestions
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.drop_down import HELP_ROLE, DropDown
from treewright_editor.widgets.input import FieldInput, ReadingInput
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.typed_values import Mistyped, is_respelled
from treewright_editor.widgets.vocabulary import ScriptVocabulary

# The pixels of a drop-down that are not its text's.
_BOX_TRIM = 34


def fill_with_subjects(box: DropDown, offered: list[Subject]) -> None:
    """Lists them under their groups' headings, each with its Lua as the item's data."""
    box.clear()
    model = box.model()
    assert isinstance(model, QStandardItemModel)
    group = ""
    for subject in offered:
        if subject.group != group:
            group = subject.group
            box.addItem(group)
            heading, bold = model.item(box.count() - 1), box.font()
            bold.setBold(True)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(bold)
        box.addItem(subject.label, subject.lua)
        box.setItemData(box.count() - 1, subject.doc, HELP_ROLE)
        box.setItemData(box.count() - 1, theme.plain_tooltip(subject.doc), Qt.ItemDataRole.ToolTipRole)


def _are_alike(before: Subject, chosen: Subject) -> bool:
    """Whether a comparison with the one makes sense with the other."""
    same = (before.type, before.choices, before.many) == (chosen.type, chosen.choices, chosen.many)
    return same and chosen.lua != "random"


class OperandInput(ReadingInput):
    """Its value is the Lua for a number, a text or a field, which is picked or typed."""

    def __init__(self) -> None:
        super().__init__()
        self.combo = DropDown(editable=True)
        self._suggestions: list[str] = []
        self.parameter_button = tool_button("params", tr("Make this a parameter"))
        self.parameter_button.setFixedWidth(20)
        self.parameter_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.addLayout(hbox(self.combo, self.parameter_button, gap=0))
        self.setFocusProxy(self.combo)
        self.watch_typing(self.combo)
        # What it is compared with: see `value_to_lua`.
        self.wanted, self.takes_percent = "any", True
        # The declaration whose values' names are shown and read.
        self._declared = ArgSpec()
        self.combo.editTextChanged.connect(self._typed)

    def _lua(self, typed: str) -> str:
        declared = self._declared
        if (named := declared.named(typed.strip())) is not None:
            return lua_value(named)
        lua = value_to_lua(typed, self.wanted, self.takes_percent)
        if declared.names and isinstance(word := literal_value(lua), str) and word not in declared.choices:
            raise Mistyped(tr("“{text}” is not one of the choices.").format(text=word))
        return lua

    def _typed(self, text: str) -> None:
        is_read = self.read(text, self._lua)
        if (
            is_read
            and is_number(self.value)
            and self._declared.named(text.strip()) is None
            and is_respelled(text)
        ):
            self.say_reading(self.value)
        self.offer_parameter()

    def offer_parameter(self) -> None:
        is_fixed = self.has_value and literal_value(self.value) is not None
        self.parameter_button.setVisible(is_fixed and self.vocabulary.make_parameter is not None)

    def make_parameter(self, hint: str, subject: str) -> None:
        if make := self.vocabulary.make_parameter:
            make(hint, parameter_for(self.value, subject, self.vocabulary), self.report)
            self.revert()

    def suggest(self, values: list[str], declared: ArgSpec | None) -> None:
        before, self._declared = self._declared, declared or ArgSpec()
        if before.names != self._declared.names and self.has_value:
            self.display(self.value)
        texts = [value_label(value, self._declared) for value in values]
        if texts != self._suggestions and not self.combo.hasFocus():
            self._suggestions = texts
            text = self.combo.currentText()
            self.combo.blockSignals(True)
            self.combo.clear()
            self.combo.addItems(texts)
            self.combo.setCurrentIndex(-1)
            self.combo.setEditText(text)
            self.combo.blockSignals(False)

    def display(self, value: str) -> None:
        self.combo.blockSignals(True)
        self.combo.setCurrentIndex(-1)
        self.drop_typing()
        self.combo.setEditText("" if value == '""' else value_label(value, self._declared))
        self.combo.blockSignals(False)
        if (line := self.combo.lineEdit()) and not self.combo.hasFocus():
            line.setCursorPosition(0)
        self.offer_parameter()


class RowInput(FieldInput):
    def __init__(self) -> None:
        super().__init__()
        self.subject = DropDown()
        self.comparison = DropDown()
        self._comparisons = QStandardItemModel(self)
        self.comparison.setModel(self._comparisons)
        self.operand = OperandInput()
        self.remove_button = tool_button("close", tr("Remove this condition"))
        self.arguments: list[OperandInput] = []
        self._argument_lines: list[tuple[QWidget, QLabel]] = []
        self._offered: dict[str, Subject] = {}
        for comparison, label in comparison_labels().items():
            self.comparison.addItem(label, comparison)
        self.comparison.setToolTip(tr("Any value but false and nil counts as true"))
        self._line = hbox(self.subject, self.comparison, self.operand, self.remove_button)
        self.box.addLayout(self._line)
        self.operand.remarks_box = self.box
        self.bad_subject = wrapping_label(
            tr("Not applied. A field's name has letters, digits and _."), "error"
        )
        self.bad_subject.hide()
        self.box.addWidget(self.bad_subject)
        self.subject.activated.connect(self._choose_subject)
        self.comparison.activated.connect(self._choose_comparison)
        self.operand.edited.connect(lambda lua, gesture: self.report(replace(self.value, value=lua), gesture))
        self.operand.parameter_button.clicked.connect(
            lambda: self.operand.make_parameter(name_hint(self.value), self.value.subject)
        )
        for changed in (self.operand.edited, self.operand.parameter_button.clicked):
            changed.connect(lambda *_: self._share_width())

    def inner(self) -> list[FieldInput]:
        return [self.operand, *self.arguments]

    def set_vocabulary(self, vocabulary: ScriptVocabulary) -> None:
        if vocabulary != self.vocabulary or not self._offered:
            super().set_vocabulary(vocabulary)
            self._offered = {subject.lua: subject for subject in subjects(vocabulary)}
            # Where the owner's fields are not declared, they have to be typed.
            self.subject.setEditable(not vocabulary.owner.fields)
            if line := self.subject.lineEdit():
                line.editingFinished.connect(self._type_subject, Qt.ConnectionType.UniqueConnection)
            fill_with_subjects(self.subject, [*self._offered.values()])
            self.revert()

    def display(self, value: ConditionRow) -> None:
        known = self._offered.get(value.subject)
        self.bad_subject.hide()
        while self.subject.count() and self.subject.itemData(self.subject.count() - 1) not in self._offered:
            self.subject.removeItem(self.subject.count() - 1)
        if known is None:
            self.subject.addItem(value.subject, value.subject)
        self.subject.setCurrentIndex(self.subject.findData(value.subject))
        self.subject.setToolTip(theme.plain_tooltip(f"{value.subject}\n{known.doc if known else ''}".strip()))
        compares = value.comparison in (*COMPARISONS, *MEMBERSHIPS)
        self.comparison.setCurrentIndex(self.comparison.findData(value.comparison))
        self.comparison.setFixedWidth(
            self.fontMetrics().horizontalAdvance(self.comparison.currentText()) + _BOX_TRIM
        )
        kind = known.type if known else "any"
        for sign in ORDERINGS:
            self._comparisons.item(self.comparison.findData(sign)).setEnabled(kind != "boolean")
        listed = self.comparison.view()
        assert isinstance(listed, QListView)
        for sign in MEMBERSHIPS:
            is_offered = value.arguments is None and (kind == "any" or bool(known and known.many))
            listed.setRowHidden(self.comparison.findData(sign), not is_offered)
            self._comparisons.item(self.comparison.findData(sign)).setEnabled(is_offered)
        # Lua raises an error when it orders a number and a text.
        wanted = "ordered" if value.comparison in ORDERINGS and kind not in TEXTS else kind
        takes_percent = reads_percent(value.subject, known, self.vocabulary)
        if not compares or (wanted, takes_percent) != (self.operand.wanted, self.operand.takes_percent):
            self.operand.forget()
        self.operand.wanted, self.operand.takes_percent = wanted, takes_percent
        self.operand.setVisible(compares)
        if compares:
            table, _, name = value.subject.replace(":", ".").partition(".")
            declared = self.vocabulary.declaration(table, name)
            self.operand.suggest(value_suggestions(value.subject, False, self.vocabulary), declared)
            self.operand.show_value(value.value)
        self._display_arguments(value, (known.params if known else None) or ())
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """By the length of their texts. A value that does not fit beside the field goes below it."""
        measure, line, operand = self.fontMetrics().horizontalAdvance, self._line, self.operand
        subject = measure(self.subject.currentText()) + _BOX_TRIM
        value = max(measure(operand.combo.currentText()), measure("0000")) + _BOX_TRIM
        value += 0 if operand.parameter_button.isHidden() else operand.parameter_button.width()
        rest = self.comparison.width() + self.remove_button.sizeHint().width() + 3 * line.spacing()
        fits, is_beside = subject + value + rest <= self.width(), line.indexOf(operand) >= 0
        if is_beside and not fits:
            line.removeWidget(operand)
            self.box.insertWidget(1, operand)
        # It does not jump back while it is typed in.
        elif fits and not is_beside and not operand.combo.hasFocus():
            self.box.removeWidget(operand)
            line.insertWidget(2, operand)
        line.setStretchFactor(self.subject, subject)
        line.setStretchFactor(operand, value)

    def _display_arguments(self, row: ConditionRow, names: tuple[str, ...]) -> None:
        given = row.arguments or ()
        count = max(len(given), len(names)) if row.arguments is not None else 0
        while len(self.arguments) < count:
            self._add_argument_line()
        table, *path = row.subject.replace(":", ".").split(".")
        method = self.vocabulary.member(path) if table == "self" and path else None
        specs = [self.vocabulary.resolved(each) for each in method.parameters.values()] if method else []
        for number, (line, label) in enumerate(self._argument_lines):
            line.setVisible(number < count)
            if number < count:
                label.setText(names[number] if number < len(names) else str(number + 1))
                spec = specs[number] if number < len(specs) else ArgSpec()
                others = value_suggestions(row.subject, True, self.vocabulary)
                self.arguments[number].suggest([*map(lua_value, spec.choices), *others], spec)
                self.arguments[number].show_value(given[number] if number < len(given) else "nil")

    def _add_argument_line(self) -> None:
        line, label, operand = QWidget(), wrapping_label(role="caption"), OperandInput()
        layout = QHBoxLayout(line)
        layout.setContentsMargins(12, 0, 28, 0)
        layout.addWidget(label, 1)
        layout.addWidget(operand, 2)
        operand.remarks_box = self.box
        operand.set_vocabulary(self.vocabulary)
        operand.parameter_button.clicked.connect(lambda: operand.make_parameter(label.text(), ""))
        operand.edited.connect(partial(self._change_argument, len(self.arguments)))
        self.arguments.append(operand)
        self._argument_lines.append((line, label))
        self.box.addWidget(line)

    def _change_argument(self, number: int, lua: str, gesture: Hashable | None) -> None:
        arguments = [*self.value.arguments, *["nil"] * (number + 1 - len(self.value.arguments))]
        arguments[number] = lua
        self.report(replace(self.value, arguments=tuple(arguments)), gesture)

    def _pick(self, row: ConditionRow) -> None:
        self.display(row)
        self.report(row)

    def _choose_subject(self) -> None:
        chosen = self._offered.get(self.subject.currentData())
        if chosen is None or chosen.lua == self.value.subject:
            return
        row, before = chosen.first_row(self.vocabulary), self._offered.get(self.value.subject)
        if before is not None and _are_alike(before, chosen) and self.value.comparison not in MEMBERSHIPS:
            row = replace(row, comparison=self.value.comparison, value=self.value.value)
        self._pick(row)

    def _type_subject(self) -> None:
        if not self.has_value:
            return
        text = self.subject.currentText().strip()
        if (listed := self.subject.findText(text)) >= 0:
            self.subject.setCurrentIndex(listed)
            self._choose_subject()
        elif is_path(text):
            self._pick(replace(self.value, subject=f"self.{text}" if is_name(text) else text, arguments=None))
        elif text:
            self.bad_subject.show()
        else:
            self.display(self.value)

    def _choose_comparison(self) -> None:
        comparison = self.comparison.currentData()
        known = self._offered.get(self.value.subject)
        first = known.choices[0] if known and known.choices else "0"
        value = (self.value.value or first) if comparison in (*COMPARISONS, *MEMBERSHIPS) else ""
        if comparison in ORDERINGS and not (known and known.type in TEXTS):
            try:
                value = value_to_lua(value_to_text(value), "ordered")
            except Mistyped:
                value = "0"
        self._pick(replace(self.value, comparison=comparison, value=value))
