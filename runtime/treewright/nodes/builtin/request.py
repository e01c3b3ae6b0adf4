"""Asks the game for something."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.lua.lines import Origin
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
    240, "request", Kind.ACTION, "Request", "Request {name}",
    "Asks the game to do something, and succeeds.",
    args={
        "name": ArgSpec("string", required=True, doc="What the game is asked for."),
        "data": ArgSpec("any", doc="Goes to the game with the request."),
    },
)  # fmt: skip
class Request(Behaviour):
    hands_on_args = True

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        return SUCCESS

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        out = code.out
        outer, out.origin = out.origin, Origin(use.index, "args.name")
        out.add(f"_a:request({code.arg(use, 'name')}, {code.arg(use, 'data')})")
        out.origin = outer
        out.add('_r = "success"')
