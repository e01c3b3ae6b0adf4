"""Sets of the results that a node may give, and those that a script's text allows."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from treewright import limits
from treewright.lua.analysis import analyse
from treewright.lua.script import FALSE, STATUS_NAMES, TRUE, UNKNOWN, Role, Script
from treewright.model import Node

Results: TypeAlias = frozenset[str]
SUCCESS, FAILURE, RUNNING = (frozenset([status]) for status in ("success", "failure", "running"))
FINISHED = SUCCESS | FAILURE
ANY_RESULT = FINISHED | RUNNING


class Branch(NamedTuple):
    """What is known of a node and all below it."""

    node: Node
    results: Results = ANY_RESULT
    # A node whose on_enter runs whenever this branch is tried, with no test before it.
    eager: Node | None = None


def shadows_a_status(script: Script) -> bool:
    return any(use.how == "write" and use.name in STATUS_NAMES for use in script.names)


def _returned(source: str, role: Role, for_nothing: str) -> set[str]:
    if len(source) > limits.SCRIPT_BYTES:
        return {UNKNOWN}
    script = analyse(source, role)
    if not script.parsed or shadows_a_status(script):
        return {UNKNOWN}
    found = {for_nothing} if script.falls_through else set()
    return found.union(*(statement.outcomes or {for_nothing} for statement in script.returns))


def update_results(source: str) -> Results:
    found = _returned(source, Role.BLOCK, TRUE)
    if UNKNOWN in found:
        return ANY_RESULT
    return frozenset({TRUE: "success", FALSE: "failure"}.get(value, value) for value in found)


def results_of_test(source: str) -> Results:
    found = _returned(source, Role.VALUE, UNKNOWN)
    return SUCCESS if found == {TRUE} else FAILURE if found == {FALSE} else FINISHED
