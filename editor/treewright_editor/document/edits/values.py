"""Edits to the fields, arguments and transitions of nodes, and to the tree's own fields."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from treewright import limits
from treewright.model import ANY_STATE, Argument, Lua, Node, Transition, Tree
from treewright.nodes import is_machine
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.undo.operations import (
    ReplaceTree,
    SetNodeField,
    SetTreeField,
)
from treewright_editor.i18n import tr


def _is_typed(value: object) -> bool:
    """Whether a value arrives a key at a time, so that its edits should merge."""
    return isinstance(value, str | int | float | Lua) and not isinstance(value, bool)


def _check_size(value: object) -> None:
    text = value.source if isinstance(value, Lua) else value
    if isinstance(text, str) and len(text.encode("utf-8", "replace")) > limits.SCRIPT_BYTES:
        raise Refused(
            tr("A script or text can be at most {limit} KB.").format(limit=limits.SCRIPT_BYTES // 1024)
        )


def set_field(document: Document, node_id: str, field: str, value: Any) -> None:
    if field in ("id", "children"):
        raise ValueError(f"{field} is changed by the structural edits")
    _check_size(value)
    merge = (node_id, field) if _is_typed(value) else None
    with document.step(tr("Edit {field}").format(field=field), merge):
        document.apply(SetNodeField(document.node(node_id), field, value))


def set_fields(document: Document, values: Iterable[tuple[Node, str, Any]], label: str) -> None:
    """Many in one step, as in a rename."""
    with document.step(label):
        for node, field, value in values:
            _check_size(value)
            document.apply(SetNodeField(node, field, value))


def set_argument(document: Document, node_id: str, name: str, value: Argument) -> None:
    _check_size(value)
    node = document.node(node_id)
    merge = (node_id, "args", name) if _is_typed(value) else None
    with document.step(tr("Edit {field}").format(field=name), merge):
        document.apply(SetNodeField(node, "args", node.args | {name: value}))


def clear_argument(document: Document, node_id: str, name: str) -> None:
    node = document.node(node_id)
    with document.step(tr("Edit {field}").format(field=name), (node_id, "args", name)):
        document.apply(SetNodeField(node, "args", {k: v for k, v in node.args.items() if k != name}))


def set_disabled(document: Document, ids: Iterable[str], disabled: bool) -> None:
    values = [(node, "disabled", disabled) for node in filter(None, map(document.get, ids))]
    set_fields(document, values, tr("Disable") if disabled else tr("Enable"))


def set_tree_field(document: Document, field: str, value: Any, merge: Hashable | None = None) -> None:
    """`value` replaces the field's, so a dictionary or list must be a new one."""
    if field in ("root", "loose", "layout"):
        raise ValueError(f"{field} is changed by the structural edits")
    if merge is None and _is_typed(value):
        merge = ("tree", field)
    with document.step(tr("Edit {field}").format(field=field), merge):
        document.apply(SetTreeField(document.tree, field, value))


def replace_tree(document: Document, tree: Tree, label: str) -> None:
    """A variant stays one."""
    tree.origin = tree.origin or document.tree.origin
    with document.step(label):
        document.apply(ReplaceTree(document, tree))


def _check_ends(machine: Node, source: str | None, target: str | None) -> None:
    states = {None, *(child.id for child in machine.children)}
    if not is_machine(machine) or source not in {*states, ANY_STATE} or target not in states:
        raise Refused(tr("A transition joins two states of one state machine."))


def add_transition(document: Document, machine: str, source: str, target: str, **fields: Any) -> int:
    node = document.node(machine)
    _check_ends(node, source, target)
    transition = Transition(source, target, **fields)
    if not (transition.event or transition.on or transition.when):
        transition.on = "success"
    with document.step(tr("Add transition")):
        document.apply(SetNodeField(node, "transitions", [*node.transitions, transition]))
        document.select_transition(machine, len(node.transitions) - 1)
    return len(node.transitions) - 1


def set_transition(document: Document, machine: str, index: int, **fields: Any) -> None:
    node = document.node(machine)
    _check_ends(node, fields.get("source"), fields.get("target"))
    for value in fields.values():
        _check_size(value)
    transitions = list(node.transitions)
    transitions[index] = replace(transitions[index], **fields)
    typed = fields.keys() <= {"event", "when", "action"}
    with document.step(tr("Edit transition"), (machine, index, *fields) if typed else None):
        document.apply(SetNodeField(node, "transitions", transitions))


def remove_transition(document: Document, machine: str, index: int) -> None:
    node = document.node(machine)
    with document.step(tr("Delete transition")):
        remaining = [each for place, each in enumerate(node.transitions) if place != index]
        document.apply(SetNodeField(node, "transitions", remaining))
        document.select(document.selection)


def move_transition(document: Document, machine: str, index: int, to: int) -> None:
    """Changes a transition's priority."""
    node = document.node(machine)
    transitions = list(node.transitions)
    to = min(max(to, 0), len(transitions) - 1)
    transitions.insert(to, transitions.pop(index))
    with document.step(tr("Reorder transitions")):
        document.apply(SetNodeField(node, "transitions", transitions))
        if document.selected_transition == (machine, index):
            document.select_transition(machine, to)
