"""Tries its children by their scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from treewright.findings import Finding, warning
from treewright.lua.lines import Origin
from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import built_in
from treewright.nodes.code import Code, Gives, Handover
from treewright.nodes.quiet import AWAKE, FOR_EVER, Quiet
from treewright.nodes.ranking import Ranking
from treewright.nodes.results import (
    Branch,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind
from treewright.phrases import Phrase


@built_in(
    140, "utility", Kind.CONTROL, "Utility", "Best score first",
    "Tries its children from the highest score down, leaving out scores of 0 or less.",
    args={
        "every": ArgSpec("number", minimum=0, doc="Seconds between scorings; only on entry if empty."),
        "margin": ArgSpec("number", 0, minimum=0, doc="By how much a child must beat the running one."),
    },
    child_keys=("score",), details={"every": "Scores every {every} s", "margin": "Margin {margin}"},
)  # fmt: skip
class Utility(Ranking):
    words = {
        "failure": "{node} failed because every child that it tried failed",
        "no_child": "{node} failed because no child that was left to try scored above 0",
        "tried": "{node} did not run because {other} has already failed in this run of {parent}",
    }

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        out, order, every = code.out, f"_a[{use.extra_slot}]", code.arg(use, "every")

        def score(child: NodeUse) -> None:
            out = code.out
            code.copy_params(child)
            code.script(
                child, "score", child.node.score, Gives.VALUE, code.names(child, inner=False), explains=True
            )
            outer, out.origin = out.origin, Origin(child.index, "score")
            out.add('_rt.expect(_v, "number")')
            out.origin = outer
            code.trace("score", child, "_v")
            out.add(f"_scores[{child.index}] = _v")

        is_due = f" or {every} and {code.now()} + 1e-6 >= ({order}.due or 0)" if _rescores(use) else ""
        out.open(f"if _k == 0{is_due} then")
        out.add(f"local _scores = _rt.scores(_a, {use.extra_slot})")
        code.each(use.children, score, "_scores")
        out.add(f"_rt.rank(_a, {use.index})")
        if _rescores(use):
            out.add(f"{order}.due = {every} and {code.now()} + {every}")
            code.when("_k > 0", f"_rt.defend(_a, {use.index}, {code.arg(use, 'margin')})")
            out.add("_k = 0")
        out.close()
        self.try_in_order(code, use)

    def abort_leftovers(self, code: Code, use: NodeUse) -> None:
        if _rescores(use):
            code.out.add(f'_rt.abort(_a, _a[{use.slot}], {use.index}, "takeover")')

    def has_rival(self, use: NodeUse, child: NodeUse) -> str:
        return f"_a[{use.slot}] ~= {child.index}" if _rescores(use) else ""

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        order = f"_a[{use.extra_slot}]"
        scoring = f"({order} and {order}.due or {AWAKE})" if _rescores(use) else FOR_EVER
        return quiet.earliest(scoring, super().runs_until(quiet, use))

    def check_child(self, child: Node) -> Iterator[Finding]:
        if not child.score.strip():
            message = Phrase("a child of a utility node needs a score; type an expression, such as 1")
            yield Finding("score", message)

    def check_branches(self, node: Node, children: Sequence[Branch]) -> Iterator[tuple[Node, Finding]]:
        message = Phrase("this never runs, as its score is 0; raise it, or disable the node")
        for child in children:
            if child.node.score.strip() == "0":
                yield child.node, warning("score", message)

    def surely_tried(self, children: Sequence[Branch]) -> Sequence[Branch]:
        return ()


def _rescores(use: NodeUse) -> bool:
    return use.args["every"] is not None
