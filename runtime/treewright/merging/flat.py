"""A tree as tables by id, in which what a node holds and where it stands change independently."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TypeAlias

from treewright.files import node_to_json, tree_from_json, tree_to_json
from treewright.files.formats import TREE_FORMAT
from treewright.model import Json, Layout, Tree


class Top(Enum):
    """What holds the nodes that have no parent."""

    ROOT = "root"
    LOOSE = "loose"


Parent: TypeAlias = str | Top


@dataclass(slots=True)
class Flat:
    # The tree's own keys, and each node's, as they are saved.
    own: dict[str, Json] = field(default_factory=dict)
    nodes: dict[str, dict[str, Json]] = field(default_factory=dict)
    parents: dict[str, Parent] = field(default_factory=dict)
    children: defaultdict[Parent, list[str]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def of(cls, tree: Tree) -> Flat:
        flat = cls(tree_to_json(replace(tree, root=None, loose=[], conflicts=[], layout=Layout())))
        del flat.own["format"]
        if flat.own["root"] is None:
            del flat.own["root"]
        flat.children[Top.ROOT] = [tree.root.id] if tree.root else []
        flat.children[Top.LOOSE] = [node.id for node in tree.loose]
        for node in tree.walk():
            flat.nodes[node.id] = node_to_json(replace(node, id="", children=[]))
            if node.children:
                flat.children[node.id] = [child.id for child in node.children]
        flat.parents = {child: parent for parent, children in flat.children.items() for child in children}
        return flat

    def to_tree(self, layout: Layout, conflicts: list[Json]) -> Tree:
        """A tree that shares nothing with any other. Raises TreeError if it is past a limit."""
        made = {node_id: {"id": node_id} | keys for node_id, keys in deepcopy(self.nodes).items()}
        for parent, children in self.children.items():
            if isinstance(parent, str) and children:
                made[parent]["children"] = [made[child] for child in children]
        root = next((made[node_id] for node_id in self.children[Top.ROOT]), None)
        loose = [made[node_id] for node_id in self.children[Top.LOOSE]]
        tree, _ = tree_from_json({"format": TREE_FORMAT, "root": root, "loose": loose} | deepcopy(self.own))
        tree.layout, tree.conflicts = deepcopy(layout), deepcopy(conflicts)
        return tree

    def label(self, node_id: str) -> str:
        keys = self.nodes[node_id]
        return str(keys.get("name") or keys.get("type") or "node")

    def ancestors(self, node_id: Parent) -> Iterator[str]:
        """The node itself, then those above it."""
        while isinstance(node_id, str):
            yield node_id
            node_id = self.parents[node_id]

    def branch(self, top: str, within: Container[str]) -> list[str]:
        """The node and those below it, as far as they are all `within`."""
        found = [top]
        for node_id in found:
            found += [child for child in self.children.get(node_id, ()) if child in within]
        return found

    def detach(self, node_id: str) -> tuple[Parent, int]:
        """Takes the node from its parent, and tells where it was."""
        parent = self.parents.pop(node_id)
        index = self.children[parent].index(node_id)
        del self.children[parent][index]
        return parent, index

    def attach(self, node_id: str, parent: Parent, index: int | None = None) -> None:
        """A new root leaves the old one loose."""
        if parent is Top.ROOT:
            for old in self.children[parent][:]:
                self.detach(old)
                self.attach(old, Top.LOOSE)
        siblings = self.children[parent]
        siblings.insert(len(siblings) if index is None else index, node_id)
        self.parents[node_id] = parent
