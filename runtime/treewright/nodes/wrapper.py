"""The base of the types that run one child and give its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from treewright.model import Node
from treewright.nodes.behaviour import Behaviour
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import AWAKE, Quiet
from treewright.nodes.results import (
    ANY_RESULT,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse


class Wrapper(Behaviour):
    blames_child = True
    # What it makes of its child's success and failure.
    changes: Mapping[str, str] = {}

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        return (
            frozenset(self.changes.get(each, each) for each in children[0].results)
            if children
            else ANY_RESULT
        )

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        child = use.children[0]
        code.child(child)
        possible = code.possible(child.outcomes)
        tests = [f'_r == "{old}" then _r = "{new}"' for old, new in self.changes.items() if old in possible]
        if tests:
            code.out.add(f"if {' elseif '.join(tests)} end")

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        return quiet.runs(use.children[0])

    def fails_until(self, quiet: Quiet, use: NodeUse) -> str:
        return AWAKE if "failure" in self.changes else quiet.if_entered(use, quiet.fails(use.children[0]))
