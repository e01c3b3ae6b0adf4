"""Runs all its children at once."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import AWAKE, FOR_EVER, Quiet
from treewright.nodes.results import (
    ANY_RESULT,
    SUCCESS,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind

_TALLY = 'if _r == "success" then _won = _won + 1 elseif _r == "failure" then _lost = _lost + 1 end'


@built_in(
    120, "parallel", Kind.CONTROL, "Parallel", "All at once",
    "Runs all its unfinished children at every tick, until enough have succeeded or failed.",
    args={
        "success": ArgSpec("integer", minimum=1, doc="How many must succeed; all if empty."),
        "failure": ArgSpec("integer", 1, minimum=1, doc="How many failures make it fail."),
    },
    details={"success": "Needs {success} successes", "failure": "Ends at {failure} failures"},
)  # fmt: skip
class Parallel(Behaviour):
    has_memory = keeps_child_results = takes_turns = True
    words = {
        "running": "{node} is running because too few of its children have finished",
        "success": "{node} succeeded because enough of its children did",
        "failure": "{node} failed because too many of its children did",
        "skipped": "{node} did not run because {other} has already finished in this run of {parent}",
    }

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        results = frozenset().union(*(child.results for child in children)) if children else ANY_RESULT
        never = node.args.get("success") is None and any("success" not in child.results for child in children)
        return results - SUCCESS if never else results

    def write_entry(self, code: Code, use: NodeUse) -> None:
        if use.children:
            first, last = use.children[0].done_slot, use.children[-1].done_slot
            code.out.add(f"for _i = {first}, {last} do _a[_i] = false end")

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        count = len(use.children)

        def write(child: NodeUse) -> None:
            out, done = code.out, f"_a[{child.done_slot}]"
            out.add(f"_r = {done}")
            out.open("if not _r then")
            code.child(child)
            code.when('_r ~= "running"', f"{done} = _r")
            out.close()
            out.add(_TALLY)

        code.out.add("local _won, _lost = 0, 0")
        code.each(use.children, write, "_won, _lost")
        enough = f"_won == {count}"
        if use.args["success"] is not None:
            enough += f" or _won >= ({code.arg(use, 'success')} or {count})"
        too_many = f"_lost >= {code.arg(use, 'failure')} or _won + _lost == {count}"
        code.out.add(f'_r = ({enough}) and "success" or ({too_many}) and "failure" or "running"')

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        times = [quiet.either(f"_a[{each.done_slot}]", FOR_EVER, quiet.runs(each)) for each in use.children]
        return quiet.earliest(*times) if times else AWAKE

    def abort_leftovers(self, code: Code, use: NodeUse) -> None:
        code.when(f"_won + _lost < {len(use.children)}", f'_rt.abort_children(_a, {use.index}, "finished")')
