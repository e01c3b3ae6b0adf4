"""The nodes that hold a script of their own."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.findings import Finding
from treewright.model import Node
from treewright.nodes.behaviour import built_in
from treewright.nodes.scripted import Scripted
from treewright.nodetypes import Kind
from treewright.phrases import Phrase


@built_in(
    200, "action", Kind.ACTION, "Action", "Run a script",
    "Runs its update script, which returns SUCCESS, FAILURE or RUNNING.",
    own_keys=("update",),
)  # fmt: skip
class Action(Scripted):
    pass


@built_in(
    210, "condition", Kind.CONDITION, "Condition", "Test a condition",
    "Succeeds if its test is true, and fails otherwise.",
    own_keys=("test",),
)  # fmt: skip
class Condition(Scripted):
    def check(self, node: Node) -> Iterator[Finding]:
        if not node.test.strip() and "test" not in dict(node.unread):
            yield Finding(
                "test", Phrase("a condition needs a test; type an expression, such as self.hp < 20")
            )
