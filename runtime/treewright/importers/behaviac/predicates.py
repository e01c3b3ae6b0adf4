"""The Predicate attachments of early behaviac. What they mean depends on the node that they are on."""

from __future__ import annotations

from treewright.importers.behaviac.attachments import combined
from treewright.importers.behaviac.computing import comparison
from treewright.importers.behaviac.items import CUSTOM, Item
from treewright.importers.behaviac.operands import Operands
from treewright.model import Node

# The type of the item that stands for all of a node's predicates.
PREDICATES = "Predicates"


def take_predicates(item: Item) -> list[Item]:
    found = [each for each in item.attachments if each.type == "Predicate" and each.is_enabled]
    item.attachments = [each for each in item.attachments if each not in found]
    return found


def make_custom_condition(item: Item) -> None:
    """Gives the node the child that does its predicates' work in later versions."""
    is_composite = item.type in ("Sequence", "Selector")
    if not (is_composite or item.type in ("WaitforSignal", "DecoratorCountLimit")):
        return
    if predicates := take_predicates(item):
        condition = Item(PREDICATES, f"{item.id}_if", attachments=predicates)
        if is_composite:
            # It goes on to another child only while they hold.
            condition = Item("DecoratorNot", f"{item.id}_unless", children=[condition])
            item.settings["SparesFirst"] = "true"
        condition.role = CUSTOM
        item.children.append(condition)


def joint_test(operands: Operands, node: Node, predicates: list[Item]) -> str:
    steps = []
    for each in predicates:
        joiner = "or" if each.take("BinaryOperator") == "Or" else "and"
        steps.append((joiner, comparison(operands, node, each)))
        operands.draft.unused(node, each.settings)
    return combined(steps)
