"""The inspector's page for one node. What it shows follows from the node's type and its parent's."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QLabel, QMenu, QWidget

from treewright.enums import all_resolved
from treewright.model import ArgSpec, Node, Unread
from treewright.nodes import runs_tree, script_key
from treewright.nodetypes import NodeType
from treewright.parameters import parameter_demands
from treewright.problems import Problem, TreeError
from treewright_editor.document import Document, edits
from treewright_editor.i18n import tr
from treewright_editor.icons import type_icon
from treewright_editor.panels.fields.arguments import ArgumentsInput
from treewright_editor.panels.fields.unread import (
    UnreadInput,
    has_faults,
    is_unread,
    mend_tree,
    without_unread,
)
from treewright_editor.panels.inspector.parameters import make_parameter
from treewright_editor.panels.inspector.transitions import Transitions
from treewright_editor.scripting.condition_builder import ConditionField
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import Form, is_within
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.value_inputs import (
    CheckInput,
    ChoiceInput,
    NoteInput,
    NumberInput,
    SuggestingInput,
    TextInput,
)
from treewright_editor.widgets.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

_BLANK = Node("", "")
_MENU = ("refactor.make_type", "types.edit", "search.uses", "refactor.rename_type")


def declared_arguments(shell: Shell, document: Document, node: Node) -> dict[str, ArgSpec]:
    node_type = document.node_type(node.id)
    if not runs_tree(node) or not node.tree:
        return all_resolved(node_type.args, document.project) if node_type else {}
    workspace = shell.workspace
    try:
        bundle = workspace.bundle(workspace.subtree_path(document, node))
        return {name: each.narrowest for name, each in parameter_demands(bundle).items()}
    except (TreeError, OSError, ValueError):
        return {}


class NodePage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._at: tuple[Document, Node] | None = None
        # What has been on show for this node stays, so that emptying a field does not take it away.
        self._opened: set[str] = set()
        self._undeclared: dict[str, ArgSpec] = {}
        self._was = ""
        self._make_parameter = partial(make_parameter, shell)
        self._icon = QLabel()
        self.title = wrapping_label(role="heading")
        self.enabled = CheckInput(tr("Enabled"))
        self.enabled.edited.connect(lambda on, _: edits.set_disabled(self._document, [self._node.id], not on))
        self.more = tool_button("more", tr("More"))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more.setMenu(self.menu)
        self.help = wrapping_label(role="caption")
        self.messages = ProblemsLabel()
        self.transitions = Transitions()
        self.form = Form(self._write)
        self._add_rows(self.form)
        self.extras = {
            key: tool_button("add", "", partial(self.focus, key), self.form.rows[key].label.text())
            for key in ("on_enter", "on_exit", "note")
        }
        header = hbox(self._icon, self.title, self.enabled, self.more)
        header.setStretchFactor(self.title, 1)
        header.setSpacing(6)
        self.setLayout(
            vbox(header, self.help, self.messages, self.form, hbox(*self.extras.values(), None), gap=6)
        )

    def _add_rows(self, form: Form) -> None:
        form.add("unread", "", UnreadInput(self._mend))
        self._type = form.add("type", tr("Type"), ChoiceInput())
        form.add("name", tr("Name"), TextInput(tr("optional")))
        tree = form.add("tree", tr("Tree"), SuggestingInput(self._other_trees, tr("required")))
        self.open_tree = tool_button("open", tr("Open this tree"), self._open_subtree)
        tree.row.addWidget(self.open_tree)
        self.arguments = form.add("args", "", ArgumentsInput(self._declare))
        weight = form.add(
            "weight", tr("Weight"), NumberInput(minimum=0), tr("A heavier child tends to go first.")
        )
        weight.line.setPlaceholderText("1")
        form.add("final", "", CheckInput(tr("Final: its result ends the machine")))
        form.add("score", tr("Score"), ScriptField("score", "1 - self.hp / 100"), stacked=True)
        form.add("test", tr("Test"), ConditionField("test"), stacked=True)
        form.box.addWidget(self.transitions)
        tip = tr("The node runs only while this holds.")
        form.add("precondition", tr("Precondition"), ConditionField(), tip, stacked=True)
        tip = tr("Otherwise it is tested only when the node starts.")
        form.add("recheck", "", CheckInput(tr("Keep testing while the node runs")), tip)
        form.add("on_enter", tr("On enter"), ScriptField("on_enter"), stacked=True)
        form.add("update", tr("Update"), ScriptField("update", "return SUCCESS"), stacked=True)
        form.add("on_exit", tr("On exit"), ScriptField("on_exit"), stacked=True)
        form.add("note", tr("Note"), NoteInput(), stacked=True)

    @property
    def _document(self) -> Document:
        assert self._at is not None
        return self._at[0]

    @property
    def _node(self) -> Node:
        assert self._at is not None
        return self._at[1]

    def show_node(self, document: Document, node: Node) -> None:
        if (
            self._at is None
            or self._at[0] is not document
            or self._node is not node
            or self._was != node.type
        ):
            self._opened, self._undeclared = set(), {}
            self.form.forget()
        self._at, self._was = (document, node), node.type
        node_type = document.node_type(node.id)
        self._show_header(node, node_type)
        declared = declared_arguments(self._shell, document, node)
        self._undeclared |= {name: ArgSpec() for name in node.args}
        specs = declared | {name: spec for name, spec in self._undeclared.items() if name not in declared}
        self.arguments.set_specs(specs, bool(declared and node_type and node_type.builtin and not node.tree))
        keys = self._keys(node, node_type) | ({"args"} if specs else set())
        if "type" in keys:
            self._type.set_options([(name, name) for name in document.project.node_types()])
        values = {key: getattr(node, key) for key in keys & self.form.rows.keys()}
        if "weight" in values and node.weight == 1 and self.form["weight"].value is None:
            values["weight"] = None
        vocabulary = replace(
            vocabulary_for(document.project, document.tree, specs), make_parameter=self._make_parameter
        )
        self.form.show_values(values, vocabulary)
        if node_type and node_type.end_arg and self.arguments.form:
            self.arguments.form.rows[node_type.end_arg].setVisible(not node_type.is_endless(node))
        self.open_tree.setEnabled(bool(node.tree))
        if "transitions" in keys:
            self.transitions.show_machine(document, node, vocabulary)
        self.transitions.setVisible("transitions" in keys)
        for key, button in self.extras.items():
            button.setVisible(key not in keys)

    def _show_header(self, node: Node, node_type: NodeType | None) -> None:
        node_type = node_type and node_type.translated(tr)
        say = tr if node_type and node_type.builtin else str
        self._icon.setPixmap(type_icon(node_type).pixmap(18, 18))
        self.title.setText(say(node_type.title or node.type) if node_type else node.type)
        self.help.setText(tr(node_type.doc) if node_type else "")
        self.help.setVisible(bool(self.help.text()))
        self.enabled.show_value(not node.disabled)

    def _keys(self, node: Node, node_type: NodeType | None) -> set[str]:
        parent = self._document.parent(node.id)
        parent_type = self._document.node_type(parent.id) if parent else None
        # A key that the type has no use for is shown while it holds something, so that it can be cleared.
        optional = ("on_enter", "on_exit", "note", "update", "test", "tree", "score", "weight", "final")
        self._opened |= {key for key in optional if getattr(node, key) != getattr(_BLANK, key)}
        wanted = {
            "type": node_type is None,
            "unread": has_faults(node.unread),
            "recheck": bool(node.precondition) or not node.recheck,
            "transitions": bool(node.transitions),
        }
        return {
            "name",
            "precondition",
            *self._opened,
            *(node_type.own_keys if node_type else ()),
            *(parent_type.child_keys if parent_type else ()),
            *(key for key, shown in wanted.items() if shown),
        }

    def show_problems(self, problems: list[Problem]) -> None:
        problems = without_unread(problems, self._node.unread)
        if not self.transitions.isHidden():
            problems = self.transitions.show_problems(problems)
        self.messages.show_problems(self.form.show_problems(problems))

    def focus(self, field: str = "", line: int = 0) -> None:
        """With no field, the one that matters most for this type."""
        if field in self.extras:
            self._opened.add(field)
            self.show_node(self._document, self._node)
        unread = is_unread(field, self._node.unread)
        if is_within(field, "transitions") and not unread and not self.transitions.isHidden():
            self.transitions.focus(field, line)
        elif not field:
            any(self.form.focus(key) for key in ("update", "test", "tree", "args", "name"))
        elif not self.form.focus("unread" if unread else field, line):
            self.form.focus("name")

    def _write(self, key: str, value: Any, gesture: Hashable | None) -> None:
        label = tr("Arguments") if key == "args" else self.form.rows[key].label.text() or key
        with self._document.step(tr("Edit {field}").format(field=label), gesture):
            if key == "type":
                edits.change_type(self._document, self._node.id, value)
            else:
                edits.set_field(self._document, self._node.id, key, 1 if value is None else value)

    def _mend(self, unread: Unread, reread: bool) -> None:
        mend_tree(self._document, self._write, unread, reread)

    def _declare(self, key: str) -> None:
        with self._document.step(tr("Add key")):
            edits.set_tree_field(self._document, "blackboard", self._document.tree.blackboard | {key: None})

    def _other_trees(self) -> list[str]:
        return self._shell.workspace.references_from(self._document)

    def _open_subtree(self) -> None:
        self._shell.open_subtree(self._document, self._node.id)

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addActions(
            [action for name in _MENU if (action := self._shell.commands.action(name)).isEnabled()]
        )
        if script_key(self._node):
            self.menu.addAction(tr("Add an argument…"), self._add_argument)

    def _add_argument(self) -> None:
        name = (
            self._shell.dialogs.text(tr("Add an argument"), tr("Its name, as in args.name:")) or ""
        ).strip()
        if name:
            self._undeclared.setdefault(name, ArgSpec())
            self.show_node(self._document, self._node)
            self.focus(f"args.{name}")
