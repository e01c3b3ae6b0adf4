"""Putting branches into a tree and taking them out: what the structural edits share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from treewright import limits
from treewright.model import Node, Transition, all_nodes
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.edits import framing
from treewright_editor.document.undo.operations import (
    Register,
    SetChildren,
    SetNodeField,
    SetPositions,
    SetTops,
    ToggleFolded,
)
from treewright_editor.i18n import tr

# The keys that a node has only under certain parents, with their defaults.
CHILD_KEYS: dict[str, Any] = {"weight": 1, "score": "", "final": False}


def height(*branches: Node) -> int:
    """Of the tallest."""
    levels, level = 0, list(branches)
    while level:
        levels += 1
        level = [child for node in level for child in node.children]
    return levels


def depth(document: Document, node: Node | None) -> int:
    return 0 if node is None else 1 + sum(1 for _ in document.ancestors(node.id))


def why_no_room(document: Document, parent: Node, arriving: int) -> str:
    """Why `parent` cannot take that many more children, or nothing."""
    node_type = document.project.node_type(parent.type)
    most = node_type.max_children if node_type else None
    if most == 0:
        return tr("{node} cannot have children.").format(node=parent.label)
    if most is not None and len(parent.children) + arriving > most:
        return tr("{node} takes only one child. Put a sequence below it to run several.").format(
            node=parent.label
        )
    return ""


def why_too_deep(levels: int) -> str:
    if levels <= limits.LEVELS:
        return ""
    return tr("A tree can be at most {limit} levels deep.").format(limit=limits.LEVELS)


def refuse_if(reason: str) -> None:
    if reason:
        raise Refused(reason)


def register(document: Document, branches: list[Node]) -> None:
    """Makes new branches known to the document; `link` then gives them their place."""
    document.apply(Register(document, branches, entering=True))
    if len(document) > limits.NODES:
        raise Refused(tr("A tree can have at most {limit} nodes.").format(limit=f"{limits.NODES:,}"))


def discard(document: Document, branches: list[Node]) -> None:
    """Forgets branches that have been unlinked."""
    layout = document.tree.layout
    if layout.positions or layout.folded:
        ids = [node.id for node in all_nodes(branches)]
        document.apply(SetPositions(document, dict.fromkeys(filter(layout.positions.__contains__, ids))))
        document.apply(ToggleFolded(document, layout.folded.intersection(ids)))
    framing.leave(document, branches)
    document.apply(Register(document, branches, entering=False))


def unlink(document: Document, nodes: Sequence[Node]) -> None:
    """Takes nodes from their parents, with the transitions that lead to or from them."""
    leaving = {node.id for node in nodes}
    parents = {parent.id: parent for node in nodes if (parent := document.parent(node.id))}
    tree = document.tree
    if any(document.parent(node_id) is None for node_id in leaving):
        root = None if tree.root is None or tree.root.id in leaving else tree.root
        document.apply(SetTops(document, root, [top for top in tree.loose if top.id not in leaving]))
    for parent in parents.values():
        staying = [child for child in parent.children if child.id not in leaving]
        document.apply(SetChildren(document, parent, staying))
        kept = [each for each in parent.transitions if leaving.isdisjoint((each.source, each.target))]
        document.apply(SetNodeField(parent, "transitions", kept))


def link(document: Document, nodes: Sequence[Node], parent: Node | None, index: int | None = None) -> None:
    """Gives unlinked nodes a parent; with none, they are detached branches."""
    tree = document.tree
    if parent is None:
        document.apply(SetTops(document, tree.root, [*tree.loose, *nodes]))
    else:
        refuse_if(why_no_room(document, parent, len(nodes)))
        refuse_if(why_too_deep(depth(document, parent) + height(*nodes)))
        place = len(parent.children) if index is None else max(index, 0)
        children = [*parent.children[:place], *nodes, *parent.children[place:]]
        document.apply(SetChildren(document, parent, children))
    fit_to_parent(document, nodes, parent)


def link_as_root_or_loose(document: Document, nodes: Sequence[Node]) -> None:
    if document.tree.root is None and len(nodes) == 1:
        document.apply(SetTops(document, nodes[0], document.tree.loose))
        fit_to_parent(document, nodes, None)
    else:
        link(document, nodes, None)


def fit_to_parent(document: Document, nodes: Sequence[Node], parent: Node | None) -> None:
    """Drops the keys that the parent's type does not give its children, which would be errors."""
    parent_type = document.project.node_type(parent.type) if parent else None
    if parent and parent_type is None:
        return
    for key, default in CHILD_KEYS.items():
        if parent_type is None or key not in parent_type.child_keys:
            for node in nodes:
                if getattr(node, key) != default:
                    document.apply(SetNodeField(node, key, default))


def substitute(document: Document, old: Sequence[Node], new: Sequence[Node]) -> None:
    """Puts unlinked nodes in the place of the siblings `old`, which end unlinked.

    The first new node inherits the first old one's part in its parent: transitions, weight and score.
    """
    parent, tree = document.parent(old[0].id), document.tree
    if parent is None:
        was_root = any(node is tree.root for node in old)
        unlink(document, old)
        if was_root and new:
            link_as_root_or_loose(document, new[:1])
        link(document, new[1:] if was_root else new, None)
        return
    index, transitions = document.index(old[0].id), parent.transitions
    unlink(document, old)
    link(document, new, parent, index)
    if new:
        for key in CHILD_KEYS:
            document.apply(SetNodeField(new[0], key, getattr(old[0], key)))
        ids = {node.id: new[0].id for node in old}
        document.apply(SetNodeField(parent, "transitions", remapped(transitions, ids)))


def remapped(transitions: Sequence[Transition], ids: Mapping[str, str]) -> list[Transition]:
    return [
        replace(each, source=ids.get(each.source, each.source), target=ids.get(each.target, each.target))
        for each in transitions
    ]
