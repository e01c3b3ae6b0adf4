"""Copies that later edits leave alone. Values are shared, since edits only replace them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from treewright.model import Node, Tree
from treewright.pacing import checkpoint
from treewright_editor.document.changes import Change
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


class Notes:
    """A document's values, kept up to date so that a snapshot reads only the nodes that have changed."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._rows: dict[str, tuple[Any, ...]] = {}
        self._changed: set[str] = set()
        document.changed.connect(self._on_changed)

    def _on_changed(self, change: Change) -> None:
        if change.reset:
            self._rows = {}
        self._changed.update(change.added, change.removed, change.children, change.fields)

    def snapshot(self) -> Callable[[], Tree]:
        """Notes the values now, which is quick. Making a tree of them can be left to another thread."""
        document, nodes = self._document, self._document.nodes
        if document.journal.is_recording or document.journal.is_announcing:
            # A dialog is open in the middle of a step, whose changes nobody has heard of yet.
            return _builder(document.tree, list(map(_values_of, nodes.values())))
        for node_id in self._changed if self._rows else nodes:
            if node_id in nodes:
                self._rows[node_id] = _values_of(nodes[node_id])
            else:
                self._rows.pop(node_id, None)
        self._changed.clear()
        return _builder(document.tree, list(self._rows.values()))


def _builder(live: Tree, rows: list[tuple[Any, ...]]) -> Callable[[], Tree]:
    layout = live.layout
    tree = replace(live, layout=replace(layout, positions=dict(layout.positions), folded=set(layout.folded)))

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
