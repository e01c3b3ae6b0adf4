"""Writes the abort of a running branch that comes just before an earlier one sets anything up."""

from __future__ import annotations

from treewright.compiler.emitter import Emitter
from treewright.compiler.step import Step

_MOST_TESTS = 3


def is_reactive(step: Step) -> bool:
    return step.node.type in ("selector", "sequence") and step.may_be("reactive", True)


def rescores(step: Step) -> bool:
    return step.node.type == "utility" and step.args["every"] is not None


def make_way(code: Emitter, step: Step, only_if: str = "") -> None:
    tests: list[str] = []
    branch = step
    while (parent := branch.parent) and len(tests) <= _MOST_TESTS:
        if parent.stateful and is_reactive(parent) and branch is not parent.children[-1]:
            tests.append(f"_a[{parent.slot}] > {branch.index}")
        elif rescores(parent):
            tests.append(f"_a[{parent.slot}] ~= {branch.index}")
        branch = parent
    if tests:
        any_rival = " or ".join(tests) if len(tests) <= _MOST_TESTS else "true"
        code.when(f"{only_if} and ({any_rival})" if only_if else any_rival, f"_rt.make_way(_a, {step.index})")
