"""The decorators that run their child again. The mark counts its runs."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import Quiet
from treewright.nodes.results import (
    ANY_RESULT,
    RUNNING,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind


class _Again(Behaviour):
    has_memory = True

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        inner = children[0].results if children else ANY_RESULT
        return (inner - {self.onward} if self.type.is_endless(node) else inner) | RUNNING

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        out, times = code.out, code.arg(use, "times")
        code.child(use.children[0])
        out.open(f'if _r == "{self.onward}" then')
        # Counted even without an end, since a reload may give it one.
        out.add(f"_a[{use.slot}] = _k + 1")
        is_short = f"{times} <= 0 or _k + 1 < {times}" if use.lua_args else f"_k + 1 < {times}"
        code.when(is_short if use.args["times"] else "", '_r = "running"')
        out.close()

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        return quiet.runs(use.children[0])


@built_in(
    330, "repeat", Kind.DECORATOR, "Repeat", "Repeat {times} times",
    "Runs its child again after each success, once a tick, and fails when the child fails.",
    args={"times": ArgSpec("integer", 0, minimum=0, doc="Successes needed; 0 repeats for ever.")},
    endless=("times", 0, "Repeat for ever"),
)  # fmt: skip
class Repeat(_Again):
    onward = "success"
    blames_child = True
    words = {
        "again": "{node} will run {other} again because it succeeded",
        "child_success": "{node} succeeded because {other} has succeeded often enough",
    }


@built_in(
    340, "retry", Kind.DECORATOR, "Retry", "Try {times} times",
    "Runs its child again after each failure, once a tick, and succeeds when the child succeeds.",
    args={"times": ArgSpec("integer", 0, minimum=0, doc="Failures allowed; 0 tries for ever.")},
    endless=("times", 0, "Try until it works"),
)  # fmt: skip
class Retry(_Again):
    onward = "failure"
    words = {
        "again": "{node} will try {other} again because it failed",
        "child_failure": "{node} failed because {other} has used up its tries",
    }
