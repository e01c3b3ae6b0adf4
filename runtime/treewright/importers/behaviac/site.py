"""A behaviac node while it is converted, with what its conversion may ask for."""

from __future__ import annotations

from dataclasses import dataclass, field
from textwrap import indent

from treewright.importers.behaviac.attachments import (
    RUN,
    Entry,
    Scripts,
    has_call,
    remembered,
)
from treewright.importers.behaviac.flow import Plan
from treewright.importers.behaviac.items import CUSTOM, Item
from treewright.importers.behaviac.operands import Operands
from treewright.importers.draft import Draft, joined, when
from treewright.importers.values import whole
from treewright.importers.wording import Look
from treewright.model import Argument, Lua, Node

# Stands for the tree, as the owner of its count of frames.
FRAME = Node("frame", "")


@dataclass(slots=True)
class BehaviacNode:
    """One node while it is converted. Its children are converted already, in the order of the item's."""

    draft: Draft
    operands: Operands
    node: Node
    item: Item
    plan: Plan
    scripts: Scripts
    # By node id, the Lua that aborts a node that outlasts our engine's abort.
    endings: dict[str, str]
    entry: Entry = field(default_factory=Entry)

    def argument(self, *names: str) -> Argument:
        return self.operands.argument(self.node, self.item.take(*names))

    def amount(self, name: str, gate: str, default: int = 0) -> float | Lua:
        """A count or a time, which is read once on entry. The node is entered only if it passes `gate`."""
        amount = self.draft.number(self.node, name, self.argument(name), default)
        if not isinstance(amount, Lua):
            self.entry.gate = "" if (amount != 0 if gate == "~= 0" else amount >= 0) else "false"
        elif has_call(amount.source):
            self.entry = Entry(f"local amount = {amount.source}", f"amount {gate}", has_amount=True)
            return Lua(f"{remembered(self.draft, self.node, RUN)}.amount")
        else:
            self.entry.gate = f"{amount.source} {gate}"
        return amount

    def count(self, default: int = 0) -> float | Lua:
        return self.amount("Count", "~= 0", default)

    def seconds(self) -> float | Lua:
        time = self.amount("Time", ">= 0")
        return Lua(f"{time.source} / 1000") if isinstance(time, Lua) else whole(time / 1000)

    def frames(self) -> dict[str, Argument]:
        """Frames pass while a node is abandoned, so such a node reads the tree's count of them."""
        clock = Lua(frame_count(self.draft)) if self.plan.resumes else None
        return {"frames": self.amount("Frames", ">= 0"), "frame": clock}

    def progress(self) -> Lua | None:
        return self.draft.memory(self.node, RUN) if self.plan.resumes else None

    def on_abort(self) -> Lua | None:
        """A function that aborts what outlasts our engine's abort, in the child of a given number."""
        present = [child for child in self.node.children if not child.disabled]
        scripts = [(number, ending(child, self.endings)) for number, child in enumerate(present, 1)]
        body = joined(*(when(f"child == {number}", script) for number, script in scripts if script))
        return Lua(f"return function(child)\n{indent(body, '  ')}\nend") if body else None

    def when_child_ends(self) -> bool | None:
        return self.item.flag("DecorateWhenChildEnds") or None

    def become(self, type: str, **args: Argument) -> Node:
        return self.draft.become(self.node, type, **args)

    def stand_in(self, suffix: str, origin: str, role: str) -> Node:
        """A new node that fails, in place of a branch that is missing."""
        node = self.draft.constant(self.draft.node(self.node.id + suffix, origin=origin), "failure")
        self.draft.note(node, Look.MISSING_BRANCH, name=role)
        return node

    def put_first(self, nodes: list[Node]) -> None:
        others = [child for child in self.node.children if not any(child is each for each in nodes)]
        self.node.children = nodes + others

    def with_role(self, role: str) -> list[Node]:
        pairs = zip(self.item.children, self.node.children, strict=True)
        return [node for item, node in pairs if item.role == role]

    def put_condition_first(self) -> bool:
        """Whether it has a custom condition. A disabled one stays, and is simply absent."""
        conditions = self.with_role(CUSTOM)[:1]
        self.put_first(conditions)
        return any(not each.disabled for each in conditions)


def frame_count(draft: Draft) -> str:
    return remembered(draft, FRAME, "")


def ending(node: Node, endings: dict[str, str]) -> str:
    """The Lua that aborts a branch, children first."""
    below = (ending(child, endings) for child in node.children if not child.disabled)
    return joined(*below, endings.get(node.id, ""))
