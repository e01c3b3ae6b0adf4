"""Picks the node to look at first when a rule, which belongs to no node, goes wrong."""

from __future__ import annotations

from collections.abc import Iterable

from treewright.exploring.driver import Driver
from treewright.exploring.runs import Trace
from treewright.files.usage import node_scripts
from treewright.lua.analysis import analyse
from treewright.lua.script import role_of


def suspect(driver: Driver, file: str, rule: str, trace: Trace) -> str:
    """The id of the last node of `file` to run that sets what the rule reads, or else of the last to run."""
    rows = (row for course in reversed(trace.courses) for row in reversed(course.rows))
    # Parents give their results after their children, so only a visit tells who came last.
    visits = [row.node for row in rows if row.kind == "visit"]
    entered = {row.node for course in set(trace.courses) for row in course.rows if row.kind == "enter"}
    ran = (driver.nodes[number - 1] for number in dict.fromkeys(visits) if number in entered)
    ids = [it.id for it in ran if it.tree == file]
    read = _members([("always", rule)], "read")
    nodes = driver.bundle.trees[file].walk()
    setters = {it.id for it in nodes if read & _members(node_scripts(it), "write")}
    return next((it for it in ids if it in setters), next(iter(ids), ""))


def _members(scripts: Iterable[tuple[str, str]], how: str) -> set[tuple[str, str]]:
    uses = (use for field, source in scripts for use in analyse(source, role_of(field)).members)
    return {(use.base, use.key) for use in uses if use.how == how}
