"""The bases of the types that put their children in an order of their own; support/choosing.lua runs it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from treewright.findings import Finding, warning
from treewright.model import Node
from treewright.nodes.behaviour import Behaviour
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import Quiet
from treewright.nodes.results import (
    Branch,
)
from treewright.nodes.use import NodeUse
from treewright.phrases import Phrase


class Ranking(Behaviour):
    has_memory = marks_child = orders_children = True
    onward = "failure"

    def try_in_order(self, code: Code, use: NodeUse) -> None:
        for child in use.children:
            code.node_function(child)
        code.out.add(f'_r = _rt.try_in_order(_a, {use.index}, {code.table}, _k, "{self.onward}")')

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        return quiet.by_mark(use, {child: quiet.runs(child) for child in use.children})


class Shuffling(Ranking):
    takes_turns = True

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        code.when("_k == 0", f"_rt.shuffle(_a, {use.index})")
        self.try_in_order(code, use)

    def check_child(self, child: Node) -> Iterator[Finding]:
        if not 0 <= child.weight < (2**63 if isinstance(child.weight, int) else math.inf):
            yield Finding("weight", Phrase('"weight" should be 0 or more, not {weight}', weight=child.weight))

    def check_branches(self, node: Node, children: Sequence[Branch]) -> Iterator[tuple[Node, Finding]]:
        message = Phrase("this never runs, as its weight is 0; raise it, or disable the node")
        yield from ((child.node, warning("weight", message)) for child in children if child.node.weight == 0)
