"""The step of a node that runs a script: an action, a condition, or a type of the project."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.lua.analysis import analyse
from treewright.lua.script import Role
from treewright.model import Node
from treewright.nodes.behaviour import Behaviour
from treewright.nodes.code import Code, Gives, Handover
from treewright.nodes.results import (
    ANY_RESULT,
    FINISHED,
    Branch,
    Results,
    results_of_test,
    update_results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind, NodeType


def children_of(code: Code, use: NodeUse) -> str:
    """Lua for a control type's `children`."""
    for child in use.children:
        code.node_function(child)
    return f"_rt.children(_a, {use.index}, {code.table})"


class Scripted(Behaviour):
    def __init__(self, node_type: NodeType) -> None:
        super().__init__(node_type)
        self.has_memory = self.orders_children = node_type.kind is Kind.CONTROL

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        holder = node if self.type.builtin else self.type
        if self.type.kind is Kind.CONDITION:
            return results_of_test(node.test) if self.type.builtin and node.test.strip() else FINISHED
        return ANY_RESULT if self.type.is_bound or self.has_memory else update_results(holder.update)

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        kind, out, names = use.type, code.out, code.names(use)
        holder, prefix = (use.node, "") if kind.builtin else (kind, "type.")
        if kind.kind is not Kind.CONDITION:
            if kind.kind is Kind.CONTROL:
                names["children"] = children_of(code, use)
            script = analyse(holder.update, Role.BLOCK)
            changes_nothing = handover.result == "success" and script.parsed and not script.returns
            gives = Gives.NOTHING if changes_nothing else Gives.STATUS
            code.script(use, prefix + "update", holder.update, gives, names)
        elif not holder.test.strip():
            # A type with only a precondition holds when that does. A condition with no test is nil.
            out.add('_r = "failure"' if kind.builtin else '_r = "success"')
        elif code.open_if(use, prefix + "test", holder.test, names):
            out.add('_r = "success"')
            out.turn("else")
            out.add('_r = "failure"')
            out.close()
        else:
            code.script(use, prefix + "test", holder.test, Gives.VALUE, names, explains=True)
            out.add('_r = _v and "success" or "failure"')

    def abort_leftovers(self, code: Code, use: NodeUse) -> None:
        if self.type.kind is Kind.CONTROL:
            code.out.add(f'_rt.abort_children(_a, {use.index}, "finished")')

    def surely_tried(self, children: Sequence[Branch]) -> Sequence[Branch]:
        return ()
