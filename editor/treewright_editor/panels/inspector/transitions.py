"""A state machine's transitions in their order, and the details of the selected one."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QVBoxLayout, QWidget

from treewright.model import ANY_STATE, Node, Transition, Unread
from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.canvas.layout.faces import state_names
from treewright_editor.document import Document, Refused, edits
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.panels.fields.unread import UnreadInput, has_faults, mend_tree, without_unread
from treewright_editor.scripting.condition_builder import ConditionField
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.value_inputs import ChoiceInput, SuggestingInput
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_MOST_LINES = 6
# The file's keys, where they differ from the model's.
_ATTRIBUTES = {"from": "source", "to": "target"}


def summary(transition: Transition, names: dict[str, str]) -> str:
    results = {"success": tr("success"), "failure": tr("failure")}
    triggers = (transition.event, results.get(transition.on, ""), " ".join(transition.when.split()))
    source, target = (names.get(end, end) for end in (transition.source, transition.target))
    return " · ".join(filter(None, [f"{source} → {target}", *triggers]))


class Transitions(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._at: tuple[Document, Node] | None = None
        self._shown: tuple[Document, str, int] | None = None
        self._events: dict[str, str] = {}
        self._lines: list[str] = []
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setIconSize(QSize(14, 14))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.add_button = tool_button("add", tr("Add a transition"), self._add)
        self.up_button = tool_button("up", tr("Try it earlier"), partial(self._move, -1))
        self.down_button = tool_button("down", tr("Try it later"), partial(self._move, 1))
        self.remove_button = tool_button("delete", tr("Remove this transition"), self._remove)
        title = wrapping_label(tr("Transitions"), "section")
        title.setToolTip(tr("The first that matches is taken."))
        heading = hbox(title, self.up_button, self.down_button, self.remove_button, self.add_button)
        heading.setStretchFactor(title, 1)
        heading.setSpacing(0)
        self.form = form = Form(self._write)
        form.add("unread", "", UnreadInput(self._mend))
        self._source = form.add("from", tr("From"), ChoiceInput())
        self._target = form.add("to", tr("To"), ChoiceInput())
        form.add("event", tr("On event"), SuggestingInput(lambda: self._events, tr("none")))
        moments = [
            (tr("At any time"), ""),
            (tr("When it succeeds"), "success"),
            (tr("When it fails"), "failure"),
        ]
        form.add("on", tr("Leave"), ChoiceInput(moments))
        form.add("when", tr("When"), ConditionField("when"), stacked=True)
        form.add("action", tr("Then do"), ScriptField("action"), stacked=True)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 6, 0, 0)
        box.addLayout(heading)
        box.addWidget(self.list)
        box.addWidget(form)

    @property
    def _subject(self) -> tuple[Document, Node]:
        assert self._at is not None
        return self._at

    @property
    def index(self) -> int:
        """-1 if none is selected."""
        document, machine = self._subject
        chosen = document.selected_transition
        return chosen[1] if chosen and chosen[0] == machine.id else -1

    def show_machine(self, document: Document, machine: Node, vocabulary: ScriptVocabulary) -> None:
        self._at, self._events = (document, machine), vocabulary.events
        states = [(name, state) for state, name in state_names(machine, document.project).items()]
        names = {ANY_STATE: tr("Any state")} | {state: name for name, state in states}
        self._list([f"{n}  {summary(each, names)}" for n, each in enumerate(machine.transitions, 1)])
        index = self.index
        self.add_button.setEnabled(bool(states))
        self.up_button.setEnabled(index > 0)
        self.down_button.setEnabled(0 <= index < len(machine.transitions) - 1)
        self.remove_button.setEnabled(index >= 0)
        self.form.setVisible(index >= 0)
        if index >= 0:
            if self._shown != (document, machine.id, index):
                self.form.forget()
            self._source.set_options([(names[ANY_STATE], ANY_STATE), *states])
            self._target.set_options(states)
            transition = machine.transitions[index]
            values = {key: getattr(transition, _ATTRIBUTES.get(key, key)) for key in self.form.rows}
            if not has_faults(transition.unread):
                del values["unread"]
            self.form.show_values(values, vocabulary)
        self._shown = (document, machine.id, index)

    def _list(self, lines: list[str]) -> None:
        self.list.blockSignals(True)
        if len(lines) != len(self._lines):
            self.list.clear()
            self.list.addItems(lines)
            self._lines = [""] * len(lines)
        for row, (old, new) in enumerate(zip(self._lines, lines, strict=True)):
            if old != new:
                self.list.item(row).setText(new)
                self.list.item(row).setToolTip(theme.plain_tooltip(new))
                self.list.item(row).setIcon(icon("transition", "caption"))
        self._lines = lines
        self.list.setCurrentRow(self.index)
        self.list.blockSignals(False)
        self.list.setVisible(bool(lines))
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 16) * min(len(lines), _MOST_LINES) + 6)

    def show_problems(self, problems: list[Problem]) -> list[Problem]:
        by_row: dict[int, list[Problem]] = {}
        others: list[Problem] = []
        for problem in problems:
            row = _row_of(problem.field)
            (by_row.setdefault(row, []) if 0 <= row < self.list.count() else others).append(problem)
        for row in range(self.list.count()):
            worst = max(by_row.get(row, ()), key=lambda problem: problem.is_error, default=None)
            mark = icon(worst.severity, worst.severity) if worst else icon("transition", "caption")
            self.list.item(row).setIcon(mark)
        if self.index < 0:
            return others
        own = without_unread(by_row.get(self.index, []), self._subject[1].transitions[self.index].unread)
        return others + self.form.show_problems(own, f"transitions.{self.index + 1}.")

    def focus(self, field: str, line: int = 0) -> None:
        document, machine = self._subject
        if 0 <= (row := _row_of(field)) < len(machine.transitions):
            document.select_transition(machine.id, row)
        if self.index < 0:
            (self.list if machine.transitions else self.add_button).setFocus()
        elif not self.form.focus(".".join(field.split(".")[2:]), line) and not self.form.focus("unread"):
            self.form.focus("event")

    def _select(self, row: int) -> None:
        document, machine = self._subject
        if row >= 0:
            document.select_transition(machine.id, row)

    def _add(self) -> None:
        document, machine = self._subject
        states = [child.id for child in machine.children]
        if not states:
            raise Refused(tr("Give the state machine a state first."))
        # The likeliest next arrow leaves the state that the last one reached.
        last = machine.transitions[-1].target if machine.transitions else None
        start = states.index(last) if last in states else 0
        edits.add_transition(document, machine.id, states[start], states[(start + 1) % len(states)])
        self._source.setFocus()

    def _move(self, by: int) -> None:
        document, machine = self._subject
        edits.move_transition(document, machine.id, self.index, self.index + by)

    def _remove(self) -> None:
        document, machine = self._subject
        edits.remove_transition(document, machine.id, self.index)

    def _write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        document, machine = self._subject
        with document.step(tr("Edit transition"), gesture):
            edits.set_transition(document, machine.id, self.index, **{_ATTRIBUTES.get(key, key): value})

    def _mend(self, unread: Unread, reread: bool) -> None:
        mend_tree(self._subject[0], self._write, unread, reread)


def _row_of(field: str) -> int:
    first, _, rest = field.partition(".")
    number = rest.partition(".")[0]
    return int(number) - 1 if first == "transitions" and number.isdecimal() else -1
