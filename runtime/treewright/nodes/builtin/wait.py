"""Waits. Its mark is its deadline."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import FOR_EVER, Quiet
from treewright.nodes.results import (
    RUNNING,
    SUCCESS,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind


@built_in(
    220, "wait", Kind.ACTION, "Wait", "Wait {seconds} s",
    "Keeps running for a time, then succeeds. With Forever, it runs until it is interrupted.",
    args={
        "seconds": ArgSpec("number", required=True, minimum=0, doc="How long to wait."),
        "forever": ArgSpec("boolean", False, doc="Wait until it is interrupted; this needs no seconds."),
    },
    endless=("forever", True, "Wait for ever"), end_arg="seconds",
)  # fmt: skip
class Wait(Behaviour):
    has_memory = True
    added_args = ("forever",)
    words = {
        "success": "{node} succeeded because its time was up",
        "time_left": "{node} is waiting, with {seconds} s left",
        "running": "{node} is waiting until it is interrupted",
    }

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        return RUNNING if self.type.is_endless(node) else SUCCESS | RUNNING

    def first_mark(self, code: Code, use: NodeUse) -> str:
        return code.now() if use.args["seconds"] is None else f"{code.now()} + {code.arg(use, 'seconds')}"

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        if self.type.is_endless(use.node):
            code.out.add('_r = "running"')
            return
        may_end = f"not {code.arg(use, 'forever')} and " if "forever" in use.lua_args else ""
        code.out.add(f'_r = {may_end}{code.now()} + 1e-6 >= _k and "success" or "running"')

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        if "forever" in use.lua_args:
            return quiet.either(quiet.arg(use, "forever"), FOR_EVER, f"_a[{use.slot}]")
        return FOR_EVER if self.type.is_endless(use.node) else f"_a[{use.slot}]"

    def situation(self, node: Node, situation: str) -> str:
        if situation == "running" and not self.type.is_endless(node):
            return ""
        return "" if situation == "time_left" and node.args.get("forever") else situation
