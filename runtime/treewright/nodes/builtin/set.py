"""Writes to the blackboard."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.results import (
    SUCCESS,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind


@built_in(
    230, "set", Kind.ACTION, "Set", "Set {key} to {value}",
    "Writes a value to the blackboard, and succeeds.",
    args={
        "key": ArgSpec("key", required=True, doc="The blackboard key to write."),
        "value": ArgSpec("any", doc="The value; empty clears the key."),
    },
)  # fmt: skip
class Set(Behaviour):
    hands_on_args = True

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        return SUCCESS

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        code.out.needs.add("bb")
        code.out.add(f"bb[{code.arg(use, 'key')}] = {code.arg(use, 'value')}")
        code.out.add('_r = "success"')
