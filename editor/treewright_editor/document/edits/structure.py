"""Edits to the shape of a tree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from treewright.enums import all_resolved
from treewright.model import ArgSpec, Argument, Node, fresh_id
from treewright.nodes import is_machine
from treewright.nodetypes import NodeType
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.edits import framing, links, states
from treewright_editor.document.edits.drawing import move, set_folded
from treewright_editor.document.undo.operations import (
    Point,
    SetChildren,
    SetLayoutField,
    SetNodeField,
    SetTops,
)
from treewright_editor.i18n import tr

# The keys that only some types have, with their defaults.
_OWN_KEYS: dict[str, Any] = {"update": "", "test": "", "tree": "", "transitions": []}


def _known_type(document: Document, name: str) -> NodeType:
    node_type = document.project.node_type(name)
    if node_type is None:
        raise Refused(tr("This project has no node type “{name}”.").format(name=name))
    return node_type


def _starting_value(spec: ArgSpec) -> Argument:
    """A value that makes a new node valid, where one can be guessed."""
    if spec.many:
        return []
    if spec.type in ("number", "integer"):
        value = max(1, spec.minimum) if spec.minimum is not None else 1
        return min(value, spec.maximum) if spec.maximum is not None else value
    if spec.type == "choice" and spec.choices:
        return spec.choices[0]
    return False if spec.type == "boolean" else None


def _with_required(document: Document, node_type: NodeType, args: dict[str, Argument]) -> dict[str, Argument]:
    specs = all_resolved(node_type.args, document.project)
    guesses = {name: _starting_value(spec) for name, spec in specs.items() if spec.required}
    return {name: value for name, value in guesses.items() if value is not None} | args


def _create(document: Document, type_name: str, at: Point | None, **fields: Any) -> Node:
    node = Node(fresh_id(document), type_name, **fields)
    node.args = _with_required(document, _known_type(document, type_name), node.args)
    links.register(document, [node])
    move(document, {node.id: at})
    return node


def add(
    document: Document,
    type: str,
    parent: str | None = None,
    index: int | None = None,
    at: Point | None = None,
    **fields: Any,
) -> str:
    """Adds a node and selects it. With no parent it is the root, or detached if there is a root."""
    with document.step(tr("Add node")):
        node = _create(document, type, at, **fields)
        if parent is None:
            links.link_as_root_or_loose(document, [node])
        else:
            links.link(document, [node], document.node(parent), index)
            set_folded(document, [parent], False)
            framing.arrive(document, [node])
        document.select([node.id])
    return node.id


def why_not_connect(document: Document, parent: str, child: str) -> str:
    """The reason why `connect` would refuse, or nothing."""
    above, below = document.node(parent), document.node(child)
    if above is below:
        return tr("A node cannot be its own child.")
    if any(ancestor is below for ancestor in document.ancestors(parent)):
        reason = tr("That would make a cycle: {parent} is already below {child}.")
        return reason.format(parent=above.label, child=below.label)
    if document.parent(child) is above:
        return ""
    return links.why_no_room(document, above, 1) or links.why_too_deep(
        links.depth(document, above) + links.height(below)
    )


def connect(document: Document, parent: str, child: str, index: int | None = None) -> None:
    """Makes `child` the child of `parent` at `index`, wherever it was before."""
    above = document.node(parent)
    if document.parent(child) is above:
        order = [node.id for node in above.children if node.id != child]
        order.insert(len(order) if index is None else max(index, 0), child)
        reorder(document, parent, order)
    else:
        adopt(document, parent, [child], index)


def adopt(document: Document, parent: str, children: Sequence[str], index: int | None = None) -> None:
    """Moves branches, none of them within another or a child of `parent` yet, to `parent` at `index`."""
    above, below = document.node(parent), [document.node(child) for child in children]
    line = {parent, *(node.id for node in document.ancestors(parent))}
    for child in line.intersection(children):
        raise Refused(why_not_connect(document, parent, child))
    with document.step(tr("Connect")):
        was_root = any(node is document.tree.root for node in below)
        states.pack(document, below)
        links.unlink(document, below)
        links.link(document, below, above, index)
        if index is None:
            states.restore_first(document, above, below)
        states.unpack(document, above)
        framing.arrive(document, below)
        if was_root:
            set_root(document, document.top(parent).id)


def reorder(document: Document, parent: str, ids: Sequence[str]) -> None:
    node = document.node(parent)
    if sorted(ids) != sorted(child.id for child in node.children):
        raise Refused(tr("Only the children of one node can be reordered."))
    with document.step(tr("Reorder")):
        document.apply(SetChildren(document, node, [document.node(child) for child in ids]))


def detach(document: Document, ids: Iterable[str]) -> None:
    """Makes branches loose: saved, but never run."""
    root = document.tree.root
    nodes = [document.node(node_id) for node_id in document.topmost(ids)]
    nodes = [node for node in nodes if node is root or document.parent(node.id)]
    with document.step(tr("Detach")):
        states.pack(document, nodes)
        links.unlink(document, nodes)
        links.link(document, nodes, None)
        # A card with a position of its own stays where it is, and so in its frame.
        framing.arrive(document, [node for node in nodes if node.id not in document.tree.layout.positions])


def set_root(document: Document, node_id: str) -> None:
    """What remains of the old root is detached."""
    node, tree = document.node(node_id), document.tree
    if node is tree.root:
        return
    with document.step(tr("Make root")):
        states.pack(document, [node])
        links.unlink(document, [node])
        document.apply(SetTops(document, node, [*([tree.root] if tree.root else []), *tree.loose]))
        links.fit_to_parent(document, [node], None)


def insert_above(document: Document, node_id: str, child: str) -> None:
    """Puts an existing node on the wire that leads into `child`."""
    node, below = document.node(node_id), document.node(child)
    if node is below or any(ancestor is node for ancestor in document.ancestors(child)):
        raise Refused(tr("A node cannot be dropped on a wire of its own branch."))
    with document.step(tr("Insert node")):
        states.pack(document, [node])
        links.unlink(document, [node])
        links.substitute(document, [below], [node])
        if parent := document.parent(node_id):
            states.unpack(document, parent)
        framing.arrive(document, [node])
        framing.join(document, [node], [child])
        links.link(document, [below], node)


def wrap(document: Document, ids: Iterable[str], type: str, at: Point | None = None) -> str:
    """Puts siblings under a new node, which takes their place."""
    nodes = [document.node(node_id) for node_id in document.topmost(ids)]
    if not nodes:
        raise Refused(tr("Select a node first."))
    if any(document.parent(node.id) is not document.parent(nodes[0].id) for node in nodes):
        raise Refused(tr("Only nodes that have the same parent can be wrapped together."))
    with document.step(tr("Wrap")):
        wrapper = _create(document, type, at)
        framing.join(document, [wrapper], [node.id for node in nodes])
        if is_machine(wrapper) and len(nodes) > 1 and (parent := document.parent(nodes[0].id)):
            _hand_down_transitions(document, parent, nodes, wrapper)
        links.substitute(document, nodes, [wrapper])
        links.link(document, nodes, wrapper)
        document.select([wrapper.id])
    return wrapper.id


def _hand_down_transitions(document: Document, outer: Node, nodes: Sequence[Node], inner: Node) -> None:
    """Those between states that become a machine of their own go on joining them there."""
    ids = {node.id for node in nodes}
    between = [each for each in outer.transitions if {each.source, each.target} <= ids]
    document.apply(SetNodeField(inner, "transitions", between))
    document.apply(SetNodeField(outer, "transitions", [t for t in outer.transitions if t not in between]))


def delete(document: Document, ids: Iterable[str]) -> None:
    """Deletes whole branches, and frames."""
    chosen = set(ids)
    nodes = [document.node(node_id) for node_id in document.topmost(chosen)]
    layout = document.tree.layout
    with document.step(tr("Delete")):
        if nodes:
            links.unlink(document, nodes)
            links.discard(document, nodes)
        document.apply(SetLayoutField(layout, "frames", [f for f in layout.frames if f.id not in chosen]))


def dissolve(document: Document, node_id: str) -> None:
    """Deletes one node; its children take its place."""
    node = document.node(node_id)
    children = node.children
    with document.step(tr("Remove node")):
        parent = document.parent(node_id)
        if parent is None or is_machine(parent):
            states.pack(document, children)
        links.unlink(document, children)
        links.substitute(document, [node], children)
        if parent is not None:
            states.unpack(document, parent)
        links.discard(document, [node])
        document.select(child.id for child in children)


def change_type(document: Document, node_id: str, type: str) -> None:
    """Keeps all that the new type can have; children that it cannot have are detached."""
    node, new_type = document.node(node_id), _known_type(document, type)
    if node.type == type:
        return
    # A misspelt type's arguments were meant for the type that replaces it.
    keep_all = document.node_type(node_id) is None
    args = {name: value for name, value in node.args.items() if keep_all or name in new_type.args}
    with document.step(tr("Change type")):
        if is_machine(node):
            states.pack(document, node.children)
            document.apply(SetNodeField(node, "transitions", []))
        if new_type.max_children is not None:
            detach(document, [child.id for child in node.children[new_type.max_children :]])
        document.apply(SetNodeField(node, "type", type))
        document.apply(SetNodeField(node, "args", _with_required(document, new_type, args)))
        script = node.update or node.test
        for key, default in _OWN_KEYS.items():
            if key not in new_type.own_keys:
                document.apply(SetNodeField(node, key, default.copy() if key == "transitions" else default))
            elif key in ("update", "test"):
                document.apply(SetNodeField(node, key, script))
        links.fit_to_parent(document, node.children, node)
        states.unpack(document, node)
