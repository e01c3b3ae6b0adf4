"""Gives up on its child. Its mark is its deadline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from treewright.findings import Finding, warning
from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import Quiet
from treewright.nodes.results import (
    ANY_RESULT,
    FAILURE,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind
from treewright.phrases import Phrase


@built_in(
    350, "timeout", Kind.DECORATOR, "Timeout", "Give up after {seconds} s",
    "Aborts its child and fails once the time is up.",
    args={"seconds": ArgSpec("number", required=True, minimum=0, doc="How long the child may run.")},
)  # fmt: skip
class Timeout(Behaviour):
    has_memory = True
    words = {
        "no_child": "{node} failed because its time was up",
        "ended_above": "{node} did not run because the time of {other} was up",
    }

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        return children[0].results | FAILURE if children else ANY_RESULT

    def first_mark(self, code: Code, use: NodeUse) -> str:
        return f"{code.now()} + {code.arg(use, 'seconds')}"

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        out = code.out
        out.open(f"if {code.now()} + 1e-6 >= _k then")
        out.add(f'_rt.abort_children(_a, {use.index}, "timeout")')
        out.add('_r = "failure"')
        out.turn("else")
        code.child(use.children[0])
        out.close()

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        return quiet.earliest(f"_a[{use.slot}]", quiet.runs(use.children[0]))

    def fails_until(self, quiet: Quiet, use: NodeUse) -> str:
        return quiet.if_entered(use, quiet.fails(use.children[0]))

    def check_branches(self, node: Node, children: Sequence[Branch]) -> Iterator[tuple[Node, Finding]]:
        if node.args.get("seconds") == 0:
            message = Phrase("this never runs, as its timeout is 0 s; allow it some time")
            yield children[0].node, warning("", message)
