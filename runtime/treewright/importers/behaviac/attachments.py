"""Turns a node's preconditions and effectors into its scripts.

behaviac tests the Enter preconditions, enters the node, and then tests the Update ones at every tick, that
of the entry included. Effectors run only for a node that was entered.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from treewright.importers.behaviac.computing import comparison, effect, is_comparison
from treewright.importers.behaviac.flow import Plan
from treewright.importers.behaviac.items import Item
from treewright.importers.behaviac.operands import Operands
from treewright.importers.draft import Draft, as_block, joined, when
from treewright.importers.values import show_settings
from treewright.importers.wording import Look
from treewright.model import Node

# The purposes of a node's memory: its progress while it is entered, a count, and its children's results.
RUN, VISITS, RESULTS = "_run", "_visits", "_results"


@dataclass(slots=True)
class Entry:
    """What a node itself does on being entered, where its scripts must know of it."""

    setup: str = ""
    # False if it refuses the entry.
    gate: str = ""
    # Whether `setup` leaves a local `amount`, to be kept until the node ends.
    has_amount: bool = False
    # What it does if its Enter preconditions fail.
    refused: str = ""


def remembered(draft: Draft, node: Node, purpose: str) -> str:
    return f"bb[{draft.memory(node, purpose).source}]"


def has_call(lua: str) -> bool:
    return bool(re.search(r"[\w\]]\(", lua))


class Scripts:
    def __init__(self, operands: Operands, node: Node, attachments: list[Item]) -> None:
        self._draft, self._node = operands.draft, node
        self._entering: list[tuple[str, str]] = []
        self._updating: list[tuple[str, str]] = []
        self._effects: list[tuple[str, str]] = []
        for item in attachments:
            self._read(operands, item)

    def _read(self, operands: Operands, item: Item) -> None:
        draft, node = self._draft, self._node
        if not item.is_enabled or item.type not in ("Precondition", "Predicate", "Effector"):
            look = Look.ATTACHMENT if item.is_enabled else Look.DISABLED_ATTACHMENT
            draft.note(node, look, name=item.type, settings=show_settings(item.settings))
            return
        if item.type == "Predicate":
            draft.note(node, Look.PREDICATE)
        phase, joiner = item.take("Phase"), "or" if item.take("BinaryOperator") == "Or" else "and"
        if item.type == "Effector":
            if script := effect(operands, node, item):
                self._effects.append((phase or "Success", script))
        else:
            if is_comparison(item):
                steps = [(joiner, comparison(operands, node, item))]
            else:
                # An effect passes, which matters only after an "or".
                steps = [("", effect(operands, node, item)), (joiner, "true")]
            self._entering += steps if phase != "Update" else []
            self._updating += steps if phase in ("Update", "Both") else []
        draft.unused(node, item.settings)

    def take_guard(self) -> str:
        """The Update preconditions, for a node that tests them itself."""
        guard, self._updating = combined(self._updating), []
        return guard

    @property
    def on_failure(self) -> str:
        return joined(*(script for phase, script in self._effects if phase != "Success"))

    @property
    def tests_entry(self) -> bool:
        return any(joiner and lua != "true" for joiner, lua in self._entering)

    def write(self, plan: Plan, entry: Entry, has_memory: bool) -> str:
        """Gives the Lua that aborts the node as behaviac would, if our engine's abort does not."""
        node, first, later = self._node, combined(self._entering), combined(self._updating)
        if not (entry.has_amount or entry.refused or later or self.on_failure):
            entry = Entry()
        is_cut = plan.can_be_cut and node.type != "behaviac_composite"
        # Whether testing the same at every tick comes to the same.
        is_steady = not first or (first == later and "\n" not in first and not has_call(first))
        # A failed precondition is an abort here, which would leave the node's progress in place.
        must_end = (later and self.on_failure) or (has_memory and (later or is_cut))
        is_simple = not (entry.setup or entry.refused or must_end)
        cut = when("bb._cut", "bb._cut = nil\nreturn false") if is_cut else ""
        if is_simple and is_steady and not entry.gate and not (plan.outlasts and self.on_failure):
            node.precondition = joined(cut, as_block(later or "true")) if cut else later
            node.on_exit = joined(node.on_exit, self._on_exit())
            return f"{remembered(self._draft, node, RUN)} = nil" if has_memory else ""
        if is_simple and not (later or cut or plan.outlasts):
            self._write_entry(first, entry.gate)
            node.on_exit = joined(node.on_exit, self._on_exit())
            return ""
        return self._write_remembering(plan, entry, is_cut)

    def _write_entry(self, first: str, gate: str) -> None:
        node = self._node
        if gate:
            test = joined(*_refusing(self._entering, "return false"), as_block(gate)) if first else gate
            node.precondition, node.recheck = test, False
        elif self.tests_entry:
            node.precondition, node.recheck = first, False
        else:
            node.on_enter = joined(*(lua for joiner, lua in self._entering if not joiner), node.on_enter)

    def _write_remembering(self, plan: Plan, entry: Entry, is_cut: bool) -> str:
        """A precondition cannot see whether its node is entered, so the node leaves word."""
        node, run = self._node, remembered(self._draft, self._node, RUN)
        entering = joined(
            *_refusing(self._entering, joined(entry.refused, "return false")),
            entry.setup,
            when(f"not ({entry.gate})", "return false") if entry.gate else "",
            f"{run} = {'{ amount = amount }' if entry.has_amount else '{}'}",
        )
        ending = joined(f"{run} = nil", self.on_failure)
        failing = joined(ending, "return false")
        node.precondition = joined(
            when(f"not {run}", entering),
            when("bb._cut", joined("bb._cut = nil", failing)) if is_cut else "",
            *_refusing(self._updating, failing),
            "return true",
        )
        leaving = joined(f"{run} = nil", self._on_exit())
        node.on_exit = joined(node.on_exit, when('status ~= "aborted"' if plan.outlasts else run, leaving))
        return "" if not plan.outlasts else when(run, ending) if self.on_failure else ending

    def _on_exit(self) -> str:
        # behaviac runs the effectors of failure when it aborts a node.
        tests = {"Success": "status == SUCCESS", "Failure": "status ~= SUCCESS"}
        return joined(*(when(tests[phase], lua) if phase in tests else lua for phase, lua in self._effects))


def combined(steps: list[tuple[str, str]]) -> str:
    """Every step runs, in order, and the tests are joined from left to right with no short cut."""
    if len(steps) == 1:
        return steps[0][1]
    if steps and all(joiner == "and" and "(" not in lua for joiner, lua in steps):
        return " and ".join(lua for _, lua in steps)
    lines: list[str] = []
    has_result = False
    for joiner, lua in steps:
        if not joiner:
            lines.append(lua)
        elif not has_result:
            lines.append(f"local holds = {lua}")
            has_result = True
        elif (joiner, lua) != ("and", "true"):
            lines.append(f"holds = {lua} {joiner} holds")
    return joined(*lines, "return holds") if lines else ""


def _refusing(steps: list[tuple[str, str]], otherwise: str) -> list[str]:
    """Statements that run the steps, and then `otherwise` unless they hold."""
    if all(lua == "true" for joiner, lua in steps if joiner):
        return [lua for joiner, lua in steps if not joiner]
    lines, _, last = combined(steps).rpartition("\n")
    return [lines, when("not holds" if lines else f"not ({last})", otherwise)]
