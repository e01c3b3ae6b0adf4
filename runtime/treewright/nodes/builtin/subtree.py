"""Runs another tree, whose root the compiler makes its child."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.findings import Finding
from treewright.model import Node
from treewright.nodes.behaviour import built_in
from treewright.nodes.wrapper import Wrapper
from treewright.nodetypes import Kind
from treewright.phrases import Phrase


@built_in(
    260, "subtree", Kind.ACTION, "Subtree", "Run {tree}",
    "Runs another tree on the same blackboard. Its arguments are that tree's parameters.",
    own_keys=("tree",),
)  # fmt: skip
class Subtree(Wrapper):
    is_transparent = True

    def check(self, node: Node) -> Iterator[Finding]:
        if not node.tree.strip() and "tree" not in dict(node.unread):
            yield Finding("tree", Phrase('a subtree needs a "tree"; choose the file that it runs'))
