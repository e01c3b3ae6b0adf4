"""What a file held that could not be read, with ways to mend it or drop it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import TypeAlias

from PySide6.QtWidgets import QPushButton, QWidget

from treewright.files import dump_project, dump_tree, parse_json, parse_project
from treewright.files.json.fields import Stray, stray, unread_reasons
from treewright.files.tree_reader import unread_problems
from treewright.model import Json, Unread
from treewright.problems import Problem, TreeError
from treewright_editor.document import Document, Refused, Workspace, edits
from treewright_editor.i18n import tr
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import Write
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.value_inputs import TextInput

# Takes the list as it should now be, and whether the file is then to be read again.
Mend: TypeAlias = Callable[[Unread, bool], None]


def mend_tree(document: Document, write: Write, unread: Unread, reread: bool) -> None:
    """Stores the corrected entries. With `reread`, the reader makes of them what it would in the file."""
    if not reread:
        write("unread", unread, None)
        return
    before = unread_problems(document.tree, "")
    with document.step(tr("Mend")):
        write("unread", unread, None)
        try:
            tree = document.tree_from(dump_tree(document.tree))
        except TreeError as error:
            raise Refused(str(error)) from error
        _require_fewer(before, unread_problems(tree, ""))
        edits.replace_tree(document, tree, tr("Mend"))


def mend_project(workspace: Workspace, unread: Unread, reread: bool) -> None:
    with workspace.edit_project(tr("Mend")) as project:
        before = [Problem(reason) for _, reason in unread_reasons(project.unread)]
        project.unread = unread
        if reread:
            fresh, problems = parse_project(dump_project(project), folder=project.folder)
            _require_fewer(before, problems)
            for field in fields(project):
                setattr(project, field.name, getattr(fresh, field.name))


def _require_fewer(before: list[Problem], after: list[Problem]) -> None:
    if len(after) >= len(before):
        known = {problem.message for problem in before}
        fresh = [problem.message for problem in after if problem.message not in known]
        raise Refused(fresh[0] if fresh else tr("Change the key or the value first."))


class UnreadRow(QWidget):
    def __init__(self, key: str, value: Json, reason: str) -> None:
        super().__init__()
        self.key, self.text = TextInput(), TextInput()
        self.key.show_value(key.place[-1] if isinstance(key, Stray) else key)
        self.text.show_value(json.dumps(value, ensure_ascii=False, default=str))
        self.fix, self.drop = QPushButton(tr("Apply")), QPushButton(tr("Drop"))
        self.key.line.returnPressed.connect(self.fix.click)
        self.text.line.returnPressed.connect(self.fix.click)
        message = ProblemsLabel()
        message.show_problems([Problem(reason)])
        self.setLayout(vbox(message, hbox(self.key, self.text), hbox(None, self.fix, self.drop), gap=4))
        self.setContentsMargins(0, 0, 0, 4)


class UnreadInput(FieldInput):
    def __init__(self, mend: Mend) -> None:
        super().__init__()
        self._mend = mend
        self.rows: list[UnreadRow] = []

    def display(self, value: Unread) -> None:
        while self.rows:
            self.rows[-1].hide()
            self.rows.pop().deleteLater()
        for index, (key, held) in enumerate(value):
            for _, reason in unread_reasons([(key, held)]):
                row = UnreadRow(key, held, reason)
                row.fix.clicked.connect(partial(self._fix, index, row))
                row.drop.clicked.connect(partial(self._drop, index))
                self.rows.append(row)
                self.box.addWidget(row)
                row.show()

    def focus(self, part: str = "", line: int = 0) -> None:
        if self.rows:
            self.rows[0].key.focus()

    def _drop(self, index: int, _checked: bool = False) -> None:
        self._mend([*self.value[:index], *self.value[index + 1 :]], False)

    def _fix(self, index: int, row: UnreadRow, _checked: bool = False) -> None:
        old = self.value[index][0]
        old = old if isinstance(old, Stray) else stray((old,), "")
        try:
            value = parse_json(row.text.value)
        except TreeError as error:
            raise Refused(error.problems[0].message) from error
        place = (*old.place[:-1], row.key.value.strip())
        stays = place == old.place
        key = stray(place, old.reason, is_item=old.is_item and stays, replaces=old.replaces and stays)
        self._mend([*self.value[:index], (key, value), *self.value[index + 1 :]], True)


def has_faults(unread: Unread) -> bool:
    return any(unread_reasons(unread))


def is_unread(field: str, unread: Unread) -> bool:
    return any(key == field for key, _ in unread)


def without_unread(problems: list[Problem], unread: Unread) -> list[Problem]:
    """Without those that an UnreadInput already shows."""
    shown = {reason for _, reason in unread_reasons(unread)}
    return [problem for problem in problems if problem.message not in shown]
