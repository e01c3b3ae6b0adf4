"""behaviac's preconditions and effectors."""

from __future__ import annotations

from treewright.importers.behaviac.computing import comparison, effect, is_comparison
from treewright.importers.behaviac.items import Item
from treewright.importers.behaviac.operands import Operands
from treewright.importers.draft import as_block, joined, lua_source, when
from treewright.importers.values import show_settings
from treewright.importers.wording import Look
from treewright.model import Node

# behaviac runs the effectors of failure when it aborts a node.
_PHASES = {"Success": "status == SUCCESS", "Failure": "status ~= SUCCESS"}


def attach(operands: Operands, node: Node, attachments: list[Item]) -> None:
    """Turns preconditions and effectors into the node's scripts."""
    draft = operands.draft
    entering: list[tuple[str, str]] = []
    updating: list[tuple[str, str]] = []
    for item in attachments:
        if not item.is_enabled or item.type not in ("Precondition", "Predicate", "Effector"):
            look = Look.ATTACHMENT if item.is_enabled else Look.DISABLED_ATTACHMENT
            draft.note(node, look, name=item.type, settings=show_settings(item.settings))
            continue
        if item.type == "Predicate":
            draft.note(node, Look.PREDICATE)
        phase, joiner = item.take("Phase"), "or" if item.take("BinaryOperator") == "Or" else "and"
        if item.type == "Effector":
            script, test = effect(operands, node, item), _PHASES.get(phase or "Success")
            node.on_exit = joined(node.on_exit, when(test, script) if test and script else script)
        else:
            if is_comparison(item):
                steps = [(joiner, comparison(operands, node, item))]
            else:
                # An effect passes, which matters only after an "or".
                steps = [("", effect(operands, node, item)), (joiner, "true")]
            entering += steps if phase != "Update" else []
            updating += steps if phase in ("Update", "Both") else []
        draft.unused(node, item.settings)
    first, later = combined(entering), combined(updating)
    if first == later:
        node.precondition = first
    elif not later and all(lua == "true" for joiner, lua in entering if joiner):
        node.on_enter = joined(*(lua for joiner, lua in entering if not joiner), node.on_enter)
    elif not later:
        node.precondition, node.recheck = first, False
    else:
        # A precondition cannot see whether its node is live, so the node leaves word.
        live = f"bb[{lua_source(draft.memory(node, '_live'))}]"
        node.precondition = joined(when(f"not {live}", as_block(first or "true")), as_block(later))
        node.on_enter = joined(f"{live} = true", node.on_enter)
        node.on_exit = joined(f"{live} = nil", node.on_exit)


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
