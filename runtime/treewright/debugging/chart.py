"""One compiled version of a tree: what the node numbers in a trace stand for."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from treewright.bundle import Bundle
from treewright.enums import resolved_type
from treewright.model import TREE_SUFFIX, Json, Node, Tree
from treewright.nodes import behaviour_of
from treewright.nodes.behaviour import Behaviour
from treewright.nodetypes import Kind, NodeType

NODE_FIELDS = ("key", "id", "type", "name", "tree", "parent")


def title_of(node: Node, node_type: NodeType | None, translate: Callable[[str], str]) -> str:
    """The title of a node's card. A name is the user's, and is not translated."""
    if node.name or node_type is None:
        return node.label
    if node.tree:
        return posixpath.basename(node.tree).removesuffix(TREE_SUFFIX)
    node_type = node_type.translated(translate)
    say = translate if node_type.builtin else str
    if node_type.shows_arguments:
        return node_type.caption_for(node, say(node_type.caption_template(node)))
    own_caption = "" if node_type.builtin or node.args else node_type.caption
    title = own_caption or say(node_type.title) or node.type.replace("_", " ")
    return title[:1].upper() + title[1:]


@dataclass(slots=True)
class ChartNode:
    index: int
    # The ids of the enclosing subtree nodes and its own, joined by "/".
    key: str
    id: str
    type: str
    name: str
    tree: str
    parent: int
    # The node as it was compiled; without scripts if a game runs a tree that the editor lacks.
    node: Node
    node_type: NodeType | None
    children: list[int] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.title(str)

    def title(self, translate: Callable[[str], str]) -> str:
        node, node_type = self.node, self.node_type
        # An export calls a node that has no name by its type.
        if self.name and self.name != self.type:
            return self.name
        if node.name or node_type is None:
            return self.type
        return title_of(node, node_type, translate)

    @property
    def behaviour(self) -> Behaviour:
        """A game may run a type that the editor lacks, which then counts as one of the project's."""
        return behaviour_of(self.node_type or NodeType(self.type, Kind.ACTION))

    @property
    def use(self) -> str:
        """The key of the subtree node whose tree this node is in; "" in the outermost tree."""
        return self.key.removesuffix(self.id).removesuffix("/")


class Chart:
    def __init__(self, table: Sequence[Mapping[str, Json]], bundle: Bundle) -> None:
        """`table` is an export's `Tree.nodes`. The bundle must not change afterwards."""
        self.bundle = bundle
        self.nodes: list[ChartNode] = []
        self.by_key: dict[str, ChartNode] = {}
        sources = {(key, node.id): node for key, tree in bundle.trees.items() for node in tree.walk()}
        for index, row in enumerate(table, 1):
            key, node_id, kind, name, tree = (str(row.get(name) or "") for name in NODE_FIELDS[:5])
            parent = row.get("parent") or 0
            if not isinstance(parent, int) or not (0 < parent < index or (parent, index) == (0, 1)):
                raise ValueError(f"node {index} has no valid parent")
            source = sources.get((tree, node_id))
            if source is None or source.type != kind:
                source = Node(node_id, kind, name)
            node_type = resolved_type(bundle.project, kind)
            node = ChartNode(index, key, node_id, kind, name, tree, parent, source, node_type)
            self.nodes.append(node)
            self.by_key[key] = node
            if parent:
                self[parent].children.append(index)
        self._uses: dict[str, dict[str, None]] = {}
        for node in self.nodes:
            self._uses.setdefault(node.tree, {})[node.use] = None
        self.leaves = frozenset(node.index for node in self.nodes if not node.children)

    def __getitem__(self, index: int) -> ChartNode:
        if index < 1:
            raise IndexError(index)
        return self.nodes[index - 1]

    def __len__(self) -> int:
        return len(self.nodes)

    def table(self) -> list[dict[str, Json]]:
        return [{name: getattr(node, name) for name in NODE_FIELDS} for node in self.nodes]

    def lineage(self, index: int) -> Iterator[int]:
        """The node, then its ancestors, nearest first."""
        while index:
            yield index
            index = self[index].parent

    def branch(self, ancestor: int, index: int) -> int:
        """The child of `ancestor` that holds the node, or 0."""
        return next((step for step in self.lineage(index) if self[step].parent == ancestor), 0)

    def uses(self, tree: str) -> list[str]:
        """Each place where a tree's nodes appear: a subtree node's key, or "" for the outermost."""
        return list(self._uses.get(tree, ()))

    def find(self, use: str, node_id: str) -> ChartNode | None:
        return self.by_key.get(f"{use}/{node_id}" if use else node_id)

    def as_tree(self, key: str) -> Tree:
        """A tree that the chart uses; only its outline where the editor never had the file."""
        if key in self.bundle.trees:
            return self.bundle.trees[key]
        use = self.uses(key)[0]
        own = {n.index: Node(n.id, n.type, n.name) for n in self.nodes if n.tree == key and n.use == use}
        for index, node in own.items():
            for child in self[index].children:
                if child in own:
                    node.children.append(own[child])
                else:
                    node.tree = self[child].tree
        return Tree(next(iter(own.values())))
