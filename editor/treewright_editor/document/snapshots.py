"""Copies that later edits leave alone. Values are shared, since edits only replace them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from operator import attrgetter

from treewright.model import Node, Tree

# A node made from these is a shallow copy, in a fraction of the time of `copy.copy`.
_values_of = attrgetter(*(field.name for field in fields(Node)))


def of_branches(branches: Sequence[Node]) -> list[Node]:
    copies = [Node(*_values_of(branch)) for branch in branches]
    pending = list(copies)
    for node in pending:
        node.children = [Node(*_values_of(child)) for child in node.children]
        pending += node.children
    return copies


def of_tree(tree: Tree) -> Tree:
    layout = replace(tree.layout, positions=dict(tree.layout.positions), folded=set(tree.layout.folded))
    root = tree.root and of_branches([tree.root])[0]
    return replace(tree, root=root, loose=of_branches(tree.loose), layout=layout)
