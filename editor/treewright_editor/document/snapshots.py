"""Copies that later edits leave alone. Values are shared, since edits only replace them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from operator import attrgetter

from treewright.model import Node, Tree
from treewright.pacing import checkpoint
from treewright_editor.document.document import Document

# A node made from these is a shallow copy, in a fraction of the time of `copy.copy`.
_values_of = attrgetter(*(field.name for field in fields(Node)))


def of_branches(branches: Sequence[Node]) -> list[Node]:
    copies = [Node(*_values_of(branch)) for branch in branches]
    pending = list(copies)
    for node in pending:
        node.children = [Node(*_values_of(child)) for child in node.children]
        pending += node.children
    return copies


def of_document(document: Document) -> Callable[[], Tree]:
    """Notes the values now, which is quick. Making a tree of them can be left to another thread."""
    layout = document.tree.layout
    tree = replace(
        document.tree, layout=replace(layout, positions=dict(layout.positions), folded=set(layout.folded))
    )
    rows = list(map(_values_of, document.nodes.values()))

    def build() -> Tree:
        copies = {}
        for row in rows:
            checkpoint()
            node = Node(*row)
            copies[node.id] = node
        for node in copies.values():
            checkpoint()
            node.children = [copies[child.id] for child in node.children]
        return replace(
            tree, root=tree.root and copies[tree.root.id], loose=[copies[top.id] for top in tree.loose]
        )

    return build
