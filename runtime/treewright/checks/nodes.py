"""One node by itself: its type, keys, arguments, children and scripts."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.checks.arguments import check_arguments, check_feeds, check_value
from treewright.checks.machines import check_transitions
from treewright.checks.methods import check_method_node
from treewright.checks.names import Names, Site
from treewright.enums import all_resolved
from treewright.files.layout import RESERVED_IDS
from treewright.files.tree_reader import node_unread_reasons
from treewright.files.usage import node_scripts
from treewright.findings import Finding, softened, warning
from treewright.model import ANY_STATE, Lua, Node, Tree
from treewright.nodes import FIRST_TYPES, behaviour_of, is_machine, present_children
from treewright.nodes.calls import method_of
from treewright.nodetypes import Kind, NodeType
from treewright.phrases import Phrase
from treewright.problems import did_you_mean

_OWN_KEYS = {key: each.name for each in FIRST_TYPES.values() for key in each.own_keys}
_CHILD_KEYS = {key: each.name for each in FIRST_TYPES.values() for key in each.child_keys}
_BLANK = Node("", "")
# What other tools call these types.
_SYNONYMS = {
    "fallback": "selector",
    "priority": "selector",
    "inverter": "invert",
    "not": "invert",
    "loop": "repeat",
}


def check_node(
    node: Node, parent: Node | None, tree: Tree, subtree: Tree | None, names: Names
) -> list[Finding]:
    """`subtree` is the tree that the node runs, if it is known."""
    node_type = names.project.node_type(node.type)
    found = [Finding(*pair) for pair in node_unread_reasons(node)] if node.unread or node.transitions else []
    if node.id in (ANY_STATE, "", *RESERVED_IDS):
        found.append(Finding("id", Phrase('"{id}" cannot be an id; choose another', id=node.id)))
    if method_of(node.type):
        found += check_method_node(node.type, names.project)
    elif node_type is None:
        found += _unknown_type(node, names)
    if node_type is not None:
        if node.update or node.test or node.tree or node.transitions:
            found += _foreign_keys(node, node_type)
        found += behaviour_of(node_type).check(node)
        if node.args or node_type.args or subtree:
            found += _arguments(node, node_type, subtree, names)
        if not node_type.builtin:
            found += names.check_type_use(node_type, tree)
        if node.children or node_type.min_children:
            found += _children(node, node_type, names)
    if parent:
        found += _child_keys(node, names.project.node_type(parent.type))
    site = Site(tree, node, node_type)
    for field, source in node_scripts(node):
        if not field.startswith("transitions."):
            found += names.check(source, field, site)
    if is_machine(node):
        found += check_transitions(node, site, names)
    return found


def _unknown_type(node: Node, names: Names) -> Iterator[Finding]:
    if not node.type:
        if not any(key == "type" for key, _ in node.unread):
            likely = (
                "condition"
                if node.test
                else "subtree"
                if node.tree
                else "sequence"
                if node.children
                else "action"
            )
            yield Finding(
                "type", Phrase('the node has no "type"; give it one, such as "{likely}"', likely=likely)
            )
        return
    synonym = _SYNONYMS.get(node.type.lower(), node.type)
    hint = did_you_mean(synonym, names.project.node_types()) or Phrase(
        '; declare it in the project\'s "types"'
    )
    yield Finding("type", Phrase('unknown type "{type}"', type=node.type) + hint)


def _foreign_keys(node: Node, node_type: NodeType) -> Iterator[Finding]:
    for key, owner in _OWN_KEYS.items():
        value = getattr(node, key)
        is_given = bool(value.strip() if isinstance(value, str) else value)
        if is_given and key not in node_type.own_keys:
            if key in ("update", "test") and node_type.script_key:
                cure = Phrase('here the script is called "{own_keys}"', own_keys=node_type.own_keys[0])
            else:
                cure = Phrase('remove it, or make the node\'s type "{owner}"', owner=owner)
            yield Finding(key, Phrase('"{type}" has no "{key}"; {cure}', type=node.type, key=key, cure=cure))


def _arguments(node: Node, node_type: NodeType, subtree: Tree | None, names: Names) -> Iterator[Finding]:
    specs = subtree.params if subtree else node_type.specs_for(node)
    if subtree or not node_type.builtin:
        specs = all_resolved(specs, names.project)
    if subtree:
        faults = list(check_arguments(node.args, specs, f'"{node.tree}"', is_strict=bool(specs)))
        yield from faults
        for name, demands in names.demands.get(id(subtree), {}).items():
            field, value = f"args.{name}", node.args.get(name)
            if not isinstance(value, Lua) and all(each.field != field for each in faults):
                yield from check_feeds(field, name, value, demands)
    elif node_type.script_key or node_type.runs_tree:
        for name, value in node.args.items():
            yield from check_value(f"args.{name}", value)
    else:
        is_strict = node_type.builtin or bool(specs or method_of(node.type))
        yield from check_arguments(node.args, specs, f'"{node.type}"', is_strict=is_strict)
    for name, value in node.args.items():
        if not isinstance(value, str) or name not in specs:
            continue
        field, doubt = f"args.{name}", ""
        if specs[name].type == "key":
            doubt = names.key_doubt(value, makes=True) if value else ""
        elif node_type.builtin and not subtree and specs[name].type == "string" and specs[name].required:
            if not value:
                yield Finding(field, Phrase('"{name}" is empty; type a name', name=name))
            elif name == node_type.event_arg:
                doubt = names.event_doubt(value)
        if doubt:
            yield warning(field, doubt)


def _children(node: Node, node_type: NodeType, names: Names) -> Iterator[Finding]:
    count, what = len(node.children), f'"{node.type}"'
    if node_type.max_children == 0:
        yield Finding(
            "children",
            Phrase(
                "{what} takes no children, but has {count}; put them all in a sequence",
                what=what,
                count=count,
            ),
        )
    elif count == 0:
        needed = Phrase("one child") if node_type.kind is Kind.DECORATOR else Phrase("at least one child")
        yield Finding(
            "children", Phrase("{what} needs {needed}; connect a node below it", what=what, needed=needed)
        )
    elif node_type.max_children == 1 and count > 1:
        yield Finding(
            "children",
            Phrase(
                "{what} takes one child, but has {count}; put them in a sequence or a selector",
                what=what,
                count=count,
            ),
        )
    elif node_type.kind is Kind.CONTROL and not present_children(node, names.project.own_types):
        empty = [
            Finding(
                "children",
                Phrase("every child of this {what} is disabled; enable one, or disable it too", what=what),
            )
        ]
        yield from empty if node_type.is_machine else softened(empty)


def _child_keys(node: Node, parent: NodeType | None) -> Iterator[Finding]:
    for key, owner in _CHILD_KEYS.items():
        if getattr(node, key) != getattr(_BLANK, key) and not (parent and key in parent.child_keys):
            message = Phrase(
                '"{key}" means something only under a "{owner}"; remove it', key=key, owner=owner
            )
            yield warning(key, message)
    if parent and parent.child_keys:
        yield from behaviour_of(parent).check_child(node)
