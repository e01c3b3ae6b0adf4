"""The inspector's page for several nodes: the fields and arguments that they share."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from treewright.model import ArgSpec, Argument, Node
from treewright.problems import Problem
from treewright_editor.document import Document, edits
from treewright_editor.i18n import tr
from treewright_editor.panels.fields.arguments import ArgumentInput
from treewright_editor.panels.inspector.node_page import declared_arguments
from treewright_editor.panels.inspector.parameters import make_parameter
from treewright_editor.panels.inspector.shared_input import SharedInput
from treewright_editor.scripting.condition_builder import ConditionField
from treewright_editor.scripting.script_field import ScriptField
from treewright_editor.translations.argument_labels import argument_label, translated_spec
from treewright_editor.widgets.field_problems import ProblemsLabel
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.value_inputs import (
    CheckInput,
    NoteInput,
    NumberInput,
    SuggestingInput,
    TextInput,
)
from treewright_editor.widgets.vocabulary import vocabulary_for

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

_ALWAYS = {"name", "precondition", "on_enter", "on_exit", "note"}


def shared_specs(declared: list[dict[str, ArgSpec]]) -> dict[str, ArgSpec]:
    """The arguments that all have under one name and type, with only the choices that all allow."""
    shared = {}
    for name, first in declared[0].items():
        specs = [each[name] for each in declared if name in each]
        if len(specs) == len(declared) and all((s.type, s.many) == (first.type, first.many) for s in specs):
            shared[name] = replace(
                first,
                default=first.default if all(s.default == first.default for s in specs) else None,
                choices=tuple(each for each in first.choices if all(each in s.choices for s in specs)),
                enum=first.enum if all(s.enum == first.enum for s in specs) else "",
                names=first.names if all(s.names == first.names for s in specs) else {},
                minimum=max((s.minimum for s in specs if s.minimum is not None), default=None),
                maximum=min((s.maximum for s in specs if s.maximum is not None), default=None),
            )
    return shared


class SeveralPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._document: Document | None = None
        self._nodes: list[Node] = []
        self._specs: dict[str, ArgSpec] = {}
        self._declared: list[dict[str, ArgSpec]] = []
        self._make_parameter = partial(make_parameter, shell)
        self.title = wrapping_label(role="heading")
        self.enabled = CheckInput(tr("Enabled"))
        self.enabled.check.clicked.connect(self._enable)
        self.messages = ProblemsLabel()
        self.form = form = Form(self._write)
        self.arguments = Form(self._write_argument)
        form.add("name", tr("Name"), SharedInput(TextInput(tr("optional"))))
        form.add("tree", tr("Tree"), SharedInput(SuggestingInput(self._other_trees, tr("required"))))
        form.box.addWidget(self.arguments)
        form.add("weight", tr("Weight"), SharedInput(NumberInput(minimum=0), None))
        form.add("final", tr("Final"), SharedInput(CheckInput(), None, (True, False)))
        scripts = (
            ("score", tr("Score"), ScriptField("score")),
            ("test", tr("Test"), ConditionField("test")),
            ("precondition", tr("Precondition"), ConditionField()),
        )
        for key, label, field in scripts:
            form.add(key, label, SharedInput(field), stacked=True)
        form.add("recheck", tr("Keep testing"), SharedInput(CheckInput(), None, (True, False)))
        for key, label in (
            ("on_enter", tr("On enter")),
            ("update", tr("Update")),
            ("on_exit", tr("On exit")),
        ):
            form.add(key, label, SharedInput(ScriptField(key)), stacked=True)
        form.add("note", tr("Note"), SharedInput(NoteInput()), stacked=True)
        header = hbox(self.title, self.enabled, grow=self.title)
        caption = wrapping_label(tr("A change here goes to all of them."), "caption")
        self.setLayout(vbox(header, caption, self.messages, form, gap=6))

    def show_nodes(self, document: Document, nodes: list[Node]) -> None:
        if document is not self._document or [*map(id, nodes)] != [*map(id, self._nodes)]:
            self.form.forget()
            self.arguments.forget()
        self._document, self._nodes = document, nodes
        self.title.setText(tr("{count} nodes").format(count=len(nodes)))
        states = {Qt.CheckState.Unchecked if node.disabled else Qt.CheckState.Checked for node in nodes}
        self.enabled.check.setTristate(len(states) > 1)
        self.enabled.check.setCheckState(Qt.CheckState.PartiallyChecked if len(states) > 1 else states.pop())
        # Nodes of one type that run one tree declare the same.
        kinds = {(node.type, node.tree): node for node in nodes}
        declared = {kind: declared_arguments(self._shell, document, node) for kind, node in kinds.items()}
        self._declared = [
            {name: ArgSpec() for name in node.args} | declared[node.type, node.tree] for node in nodes
        ]
        specs = shared_specs(self._declared)
        if [*specs.items()] != [*self._specs.items()]:
            self._make_arguments(document, specs)
        vocabulary = replace(
            vocabulary_for(document.project, document.tree, specs), make_parameter=self._make_parameter
        )
        keys = _ALWAYS | set.intersection(*(self._own_keys(document, node) for node in nodes))
        if any(node.precondition or not node.recheck for node in nodes):
            keys.add("recheck")
        values = {key: [getattr(node, key) for node in nodes] for key in keys & self.form.rows.keys()}
        if "weight" in values:
            values["weight"] = self._weights(values["weight"])
        self.form.show_values(values, vocabulary)
        self.arguments.show_values({name: self._values(name) for name in specs}, vocabulary)

    def _defaults(self, name: str) -> list[Argument]:
        """Each node's where they differ, and so have to be shown as values. Otherwise None for each."""
        defaults = [specs[name].default for specs in self._declared]
        return [None] * len(defaults) if all(each == defaults[0] for each in defaults) else defaults

    def _values(self, name: str) -> list[Argument]:
        return [
            node.args.get(name, usual) for node, usual in zip(self._nodes, self._defaults(name), strict=True)
        ]

    def _weights(self, weights: list[float]) -> list[Any]:
        """A field that has been emptied stays so, though its nodes weigh 1."""
        shown = self.form["weight"].value
        return shown if shown == [None] * len(weights) and set(weights) == {1} else weights

    @staticmethod
    def _own_keys(document: Document, node: Node) -> set[str]:
        parent = document.parent(node.id)
        own, above = document.node_type(node.id), document.node_type(parent.id) if parent else None
        return {*(own.own_keys if own else ()), *(above.child_keys if above else ())}

    def _make_arguments(self, document: Document, specs: dict[str, ArgSpec]) -> None:
        self._specs = specs
        while self.arguments.rows:
            _, stale = self.arguments.rows.popitem()
            stale.hide()
            stale.deleteLater()
        first = self._nodes[0]
        builtin = bool((node_type := document.node_type(first.id)) and node_type.builtin and not first.tree)
        for name, declared in specs.items():
            spec = translated_spec(declared, builtin)
            options = () if spec.many else (True, False) if spec.type == "boolean" else spec.choices
            field = SharedInput(
                ArgumentInput(spec, is_event=name == "event", name=name), None, options, spec.shown
            )
            self.arguments.add(name, argument_label(name, spec, builtin), field, f"args.{name}")

    def show_problems(self, problems: list[Problem]) -> None:
        distinct = {(problem.field, problem.message): problem for problem in problems}
        left = self.arguments.show_problems(distinct.values(), "args.")
        self.messages.show_problems(self.form.show_problems(left))

    def focus(self, field: str = "", line: int = 0) -> None:
        if not self.arguments.focus(field.removeprefix("args."), line) and not self.form.focus(field, line):
            self.form.focus("name")

    def _enable(self) -> None:
        assert self._document is not None
        disable = not any(node.disabled for node in self._nodes)
        edits.set_disabled(self._document, [node.id for node in self._nodes], disable)

    def _write(self, key: str, values: list[Any], gesture: Hashable | None) -> None:
        usual = getattr(Node("", ""), key)
        values = [usual if value is None else value for value in values]
        self._set(key, values, self.form.rows[key].label.text(), gesture)

    def _write_argument(self, name: str, values: list[Any], gesture: Hashable | None) -> None:
        pairs = zip(values, self._defaults(name), strict=True)
        values = [None if value == usual else value for value, usual in pairs]
        args = [
            {k: v for k, v in (node.args | {name: value}).items() if k != name or value is not None}
            for node, value in zip(self._nodes, values, strict=True)
        ]
        self._set("args", args, tr("Arguments"), gesture)

    def _set(self, key: str, values: list[Any], title: str, gesture: Hashable | None) -> None:
        assert self._document is not None
        label = tr("Edit {field}").format(field=title)
        changes = [(node, key, value) for node, value in zip(self._nodes, values, strict=True)]
        with self._document.step(label, gesture):
            edits.set_fields(self._document, changes, label)

    def _other_trees(self) -> list[str]:
        return self._shell.workspace.references_from(self._document) if self._document else []
