"""The operations that all edits are made of.

They replace lists and dictionaries of the model instead of changing them, so that a copy can share them.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from treewright.model import Node, Tree, all_nodes
from treewright_editor.document.changes import TOP, Change
from treewright_editor.document.file import Operation
from treewright_editor.document.indexed_tree import IndexedTree

Point = tuple[float, float]


def same_value(one: object, other: object) -> bool:
    """Equal as a file would have them: 1, 1.0 and true all differ, and so does the order of keys."""
    return one is other or (one == other and repr(one) == repr(other))


@dataclass(eq=False)
class SetAttribute(Operation):
    owner: Any
    name: str
    value: Any

    def swap(self, change: Change) -> None:
        previous = getattr(self.owner, self.name)
        setattr(self.owner, self.name, self.value)
        self.value = previous
        self.describe(change)

    def describe(self, change: Change) -> None:
        raise NotImplementedError

    def slot(self) -> Hashable:
        return id(self.owner), self.name

    def is_idle(self) -> bool:
        return same_value(getattr(self.owner, self.name), self.value)


class SetNodeField(SetAttribute):
    def describe(self, change: Change) -> None:
        change.fields[self.owner.id] = frozenset([self.name, *change.fields.get(self.owner.id, ())])


class SetTreeField(SetAttribute):
    def describe(self, change: Change) -> None:
        change.tree_fields.add(self.name)


class SetLayoutField(SetAttribute):
    """Sets `frames` or `direction`."""

    def describe(self, change: Change) -> None:
        setattr(change, self.name, True)


@dataclass(eq=False)
class SetChildren(Operation):
    """A node that changes parent must leave the old list before it joins the new one."""

    document: IndexedTree
    parent: Node
    children: list[Node]

    def swap(self, change: Change) -> None:
        self.parent.children, self.children = self.children, self.parent.children
        self.document.parents.update((child.id, self.parent) for child in self.parent.children)
        change.children.add(self.parent.id)

    def is_idle(self) -> bool:
        return list(map(id, self.children)) == list(map(id, self.parent.children))


@dataclass(eq=False)
class SetTops(Operation):
    document: IndexedTree
    root: Node | None
    loose: list[Node]

    def swap(self, change: Change) -> None:
        tree = self.document.tree
        tree.root, self.root = self.root, tree.root
        tree.loose, self.loose = self.loose, tree.loose
        for top in self.document.tops():
            self.document.parents.pop(top.id, None)
        change.children.add(TOP)

    def is_idle(self) -> bool:
        tree = self.document.tree
        return self.root is tree.root and list(map(id, self.loose)) == list(map(id, tree.loose))


@dataclass(eq=False)
class Register(Operation):
    """Enters whole branches in the document's index, or takes them out of it."""

    document: IndexedTree
    branches: list[Node]
    entering: bool

    def swap(self, change: Change) -> None:
        nodes = {node.id: node for node in all_nodes(self.branches)}
        index, parents = self.document.nodes, self.document.parents
        if self.entering:
            index.update(nodes)
            for node in nodes.values():
                for child in node.children:
                    parents[child.id] = node
            # Removed and entered again within one step: to observers, only a change of content.
            change.reset |= not change.removed.isdisjoint(nodes)
            _note(nodes, change.added, change.removed)
        else:
            for node_id in nodes:
                del index[node_id]
                parents.pop(node_id, None)
            _note(nodes, change.removed, change.added)
        self.entering = not self.entering


def _note(ids: dict[str, Node], among: set[str], opposite: set[str]) -> None:
    """Coming and going within one step cancel out."""
    both = opposite.intersection(ids) if opposite else set()
    among.update(ids)
    among -= both
    opposite -= both


@dataclass(eq=False)
class SetPositions(Operation):
    document: IndexedTree
    positions: dict[str, Point | None]

    def swap(self, change: Change) -> None:
        current = self.document.tree.layout.positions
        previous = {node_id: current.get(node_id) for node_id in self.positions}
        for node_id, position in self.positions.items():
            if position is None:
                current.pop(node_id, None)
            else:
                current[node_id] = position
        self.positions = previous
        change.moved.update(previous)

    def slot(self) -> Hashable:
        return id(self.document.tree), frozenset(self.positions)

    def is_idle(self) -> bool:
        current = self.document.tree.layout.positions
        return all(current.get(node_id) == position for node_id, position in self.positions.items())


@dataclass(eq=False)
class ToggleFolded(Operation):
    document: IndexedTree
    ids: set[str]

    def swap(self, change: Change) -> None:
        self.document.tree.layout.folded ^= self.ids
        change.folded |= self.ids

    def is_idle(self) -> bool:
        return not self.ids


@dataclass(eq=False)
class ReplaceTree(Operation):
    document: IndexedTree
    tree: Tree

    def swap(self, change: Change) -> None:
        self.document.tree, self.tree = self.tree, self.document.tree
        self.document.reindex()
        change.reset = True


# Those that change what a tree holds, and not where its file is.
TREE_OPERATIONS = (SetAttribute, SetChildren, SetTops, Register, SetPositions, ToggleFolded, ReplaceTree)
