"""Infers what a node may return, so that no code is written for what cannot happen."""

from __future__ import annotations

from treewright.builtin_types import CHANGED_RESULTS
from treewright.compiler.step import Step
from treewright.lua.analysis import analyse
from treewright.lua.script import FALSE, STATUS_NAMES, TRUE, UNKNOWN, Role, Script
from treewright.nodetypes import Kind

ANY_RESULT = frozenset(("success", "failure", "running"))
FINISHED = frozenset(("success", "failure"))
_SUCCESS = frozenset(("success",))


def shadows_a_status(script: Script) -> bool:
    return any(use.how == "write" and use.name in STATUS_NAMES for use in script.names)


def update_results(source: str) -> frozenset[str]:
    script = analyse(source, Role.BLOCK)
    if not script.parsed or shadows_a_status(script):
        return ANY_RESULT
    found = {"success"} if script.falls_through else set()
    for statement in script.returns:
        found |= statement.outcomes or _SUCCESS
    if UNKNOWN in found:
        return ANY_RESULT
    return frozenset({TRUE: "success", FALSE: "failure"}.get(value, value) for value in found)


def own_results(step: Step) -> frozenset[str]:
    name, kind = step.node.type, step.type
    if kind.kind is Kind.CONDITION:
        return FINISHED
    if name == "action" or not (kind.builtin or kind.is_bound):
        return update_results(step.node.update if kind.builtin else kind.update)
    if name in ("set", "request"):
        return _SUCCESS
    if name == "wait":
        return _SUCCESS | {"running"}
    if name in ("selector", "sequence"):
        # After a reload it may resume at any child, so every child counts as reachable.
        onward = "failure" if name == "selector" else "success"
        if not step.children:
            return frozenset((onward,))
        earlier = frozenset().union(*(child.outcomes for child in step.children)) - {onward}
        return earlier | step.children[-1].outcomes
    if name in ("subtree", "cooldown", "limit", "on_event", *CHANGED_RESULTS):
        changes = CHANGED_RESULTS.get(name, {})
        return frozenset(changes.get(result, result) for result in step.children[0].outcomes)
    return ANY_RESULT


def can_run(step: Step) -> bool:
    return "running" in step.results
