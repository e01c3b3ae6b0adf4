"""The inspector: the selected nodes, or the tree itself when none is."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QLabel, QWidget

from treewright.model import Unread
from treewright.problems import Problem
from treewright_editor.document import Change, Document, edits
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.panels.fields.unread import UnreadInput, has_faults, mend_tree, without_unread
from treewright_editor.panels.inspector.node_page import NodePage
from treewright_editor.panels.inspector.rules import RulesInput
from treewright_editor.panels.inspector.several_page import SeveralPage
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.panels import FormPanel
from treewright_editor.widgets.value_inputs import NoteInput, TextInput
from treewright_editor.widgets.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class TreePage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._document: Document | None = None
        self._icon = QLabel()
        self.title = wrapping_label(role="heading")
        self.messages = ProblemsLabel()
        self.form = Form(self._write)
        self.form.add("unread", "", UnreadInput(self._mend))
        self._name = self.form.add("name", tr("Name"), TextInput())
        self.form.add("note", tr("Note"), NoteInput(tr("What this tree is for")), stacked=True)
        self.form.add("always", tr("Always true"), RulesInput(), stacked=True)
        header = hbox(self._icon, self.title)
        header.setStretchFactor(self.title, 1)
        header.setSpacing(6)
        self.title.setMinimumHeight(24)
        self.setLayout(
            vbox(
                header,
                wrapping_label(tr("Select a node to edit it."), "caption"),
                self.messages,
                self.form,
                gap=6,
            )
        )

    def show_tree(self, document: Document) -> None:
        if document is not self._document:
            self.form.forget()
        self._document, tree = document, document.tree
        self._icon.setPixmap(icon("tree", "caption").pixmap(18, 18))
        self.title.setText(document.title)
        self._name.line.setPlaceholderText(document.title)
        faults = {"unread": tree.unread} if has_faults(tree.unread) else {}
        values = {"name": tree.name, "note": tree.note, "always": tree.always}
        self.form.show_values(values | faults, vocabulary_for(document.project, tree))

    def show_problems(self, problems: list[Problem]) -> None:
        assert self._document is not None
        elsewhere = ("blackboard", "params", "handlers")
        # A variant's list of differences shows these, with a button to settle each.
        unsettled = origin.unsettled if (origin := self._document.tree.origin) else ()
        own = [p for p in problems if not p.field.startswith(elsewhere) and p.field not in unsettled]
        self.messages.show_problems(self.form.show_problems(without_unread(own, self._document.tree.unread)))

    def focus(self, field: str = "", line: int = 0) -> None:
        any(self.form.focus(key, line) for key in (field, "unread", "name"))

    def _write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        assert self._document is not None
        with self._document.step(
            tr("Edit {field}").format(field=self.form.rows[key].label.text() or key), gesture
        ):
            edits.set_tree_field(self._document, key, value)

    def _mend(self, unread: Unread, reread: bool) -> None:
        assert self._document is not None
        mend_tree(self._document, self._write, unread, reread)


class Inspector(FormPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.several = SeveralPage(shell)
        self.tree_page = TreePage()
        self.node_page = NodePage(shell)
        self._problems: dict[str, list[Problem]] | None = None
        for widget in (self.several, self.tree_page, self.node_page):
            self.column.addWidget(widget)
            widget.hide()
        for signal in (shell.selection_changed, shell.project_changed, shell.theme_changed):
            signal.connect(self.refresh_if_visible)
        shell.selection_changed.connect(self._follow_selection)
        shell.edited.connect(self._on_edited)
        shell.document_changed.connect(self._on_problems)
        shell.problems_changed.connect(self._on_problems)

    def _follow_selection(self) -> None:
        document = self._shell.document
        if document is not None and document.selected_transition is not None:
            self.scroll_to(self.node_page.transitions)
        else:
            self.verticalScrollBar().setValue(0)

    def _on_edited(self, change: Change) -> None:
        if change.affects_behaviour:
            self.refresh_if_visible()

    def _on_problems(self, *_: object) -> None:
        self._problems = None
        self.refresh_if_visible()

    def refresh(self) -> None:
        document = self._shell.document
        node = document.current if document else None
        nodes = [*filter(None, map(document.get, document.selection))] if document and node else []
        if document is not None:
            if self._problems is None:
                self._problems = self._shell.workspace.own_problems(document)
            if node is None:
                self.tree_page.show_tree(document)
                self.tree_page.show_problems(self._problems.get("", []))
            elif len(nodes) > 1:
                self.several.show_nodes(document, nodes)
                self.several.show_problems([p for each in nodes for p in self._problems.get(each.id, [])])
            else:
                self.node_page.show_node(document, node)
                self.node_page.show_problems(self._problems.get(node.id, []))
        self.several.setVisible(len(nodes) > 1)
        self.node_page.setVisible(len(nodes) == 1)
        self.tree_page.setVisible(document is not None and node is None)

    def focus(self, field: str = "", line: int = 0) -> None:
        self.refresh()
        if (document := self._shell.document) is not None:
            selected = self.node_page if self.several.isHidden() else self.several
            (self.tree_page if document.current is None else selected).focus(field, line)
            self.scroll_to_focus()
