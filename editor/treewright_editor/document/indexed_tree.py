"""A tree whose nodes can be found by id, each with its parent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from treewright.model import Frame, Node, Tree


class IndexedTree:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.nodes: dict[str, Node] = {}
        self.parents: dict[str, Node] = {}
        self.reindex()

    def reindex(self) -> None:
        self.nodes = {node.id: node for node in self.tree.walk()}
        self.parents = {child.id: node for node in self.nodes.values() for child in node.children}

    def __contains__(self, node_id: object) -> bool:
        return node_id in self.nodes

    def __len__(self) -> int:
        return len(self.nodes)

    def __bool__(self) -> bool:
        return True

    def node(self, node_id: str) -> Node:
        return self.nodes[node_id]

    def get(self, node_id: str) -> Node | None:
        return self.nodes.get(node_id)

    def parent(self, node_id: str) -> Node | None:
        return self.parents.get(node_id)

    def ancestors(self, node_id: str) -> Iterator[Node]:
        """Nearest first."""
        while (parent := self.parents.get(node_id)) is not None:
            yield parent
            node_id = parent.id

    def tops(self) -> list[Node]:
        """The root, if there is one, and the detached branches."""
        return [top for top in (self.tree.root, *self.tree.loose) if top is not None]

    def top(self, node_id: str) -> Node:
        return [self.nodes[node_id], *self.ancestors(node_id)][-1]

    def index(self, node_id: str) -> int:
        """The node's place among its siblings, or among `tops`."""
        parent = self.parents.get(node_id)
        siblings = parent.children if parent else self.tops()
        return next(place for place, node in enumerate(siblings) if node.id == node_id)

    def is_loose(self, node_id: str) -> bool:
        return self.top(node_id) is not self.tree.root

    def frame(self, frame_id: str) -> Frame | None:
        return next((frame for frame in self.tree.layout.frames if frame.id == frame_id), None)

    def topmost(self, ids: Iterable[str]) -> list[str]:
        """Those of the nodes that are below none of the others, in run order."""
        chosen = self.nodes.keys() & ids
        if len(chosen) < 2:
            return list(chosen)
        found = []
        pending = self.tops()[::-1]
        while pending:
            node = pending.pop()
            if node.id in chosen:
                found.append(node.id)
            else:
                pending.extend(reversed(node.children))
        return found
