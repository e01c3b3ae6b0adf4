"""One use of a node in the expanded tree."""

from __future__ import annotations

from dataclasses import dataclass, field

from treewright.lua.script import Script
from treewright.model import Argument, Json, Lua, Node
from treewright.nodetypes import Kind, NodeType


@dataclass(slots=True)
class TableUse:
    """How scripts use a table such as `args` or `state`."""

    keys: set[str] = field(default_factory=set)
    writes: bool = False
    # The table itself is passed on or captured, so something may keep it or change it.
    escapes: bool = False

    @staticmethod
    def add(use: TableUse | None, script: Script, name: str) -> TableUse | None:
        if name not in script.free:
            return use
        use = use or TableUse()
        members = [member for member in script.members if member.base == name]
        use.keys.update(member.key for member in members)
        use.writes |= any(member.how == "write" for member in members)
        use.escapes |= any(member.how == "method" for member in members)
        use.escapes |= script.has_function or any(
            other.name == name and other.how != "member" for other in script.names
        )
        return use


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    """One use of a tree. `user` is the subtree node that runs it."""

    key: str
    user: Step | None


@dataclass(slots=True, eq=False, repr=False)
class Step:
    index: int
    node: Node
    type: NodeType
    parent: Step | None
    scope: Scope
    args: dict[str, Argument]
    children: list[Step] = field(default_factory=list)
    size: int = 1
    lua_args: list[str] = field(default_factory=list)
    args_use: TableUse | None = None
    state_use: TableUse | None = None
    # What its step may return, once its precondition and gate have let it in.
    results: frozenset[str] = frozenset()
    has_exit: bool = False
    # Whether an agent marks it live: it may keep running, or an abort has work to do in it.
    stateful: bool = False
    # Its child's slot serves as its own.
    borrows: bool = False
    # An agent's slots for it, or 0.
    slot: int = 0
    args_slot: int = 0
    state_slot: int = 0
    # What outlasts an exit: a cooldown's deadline, a limit's count, the state to resume.
    keep_slot: int = 0
    # The order of its children, or a control type's `children`.
    extra_slot: int = 0
    # The status that its own on_exit is still owed, while its type's runs.
    owed_slot: int = 0
    # Its result, once it has finished under a parallel.
    done_slot: int = 0

    def may_be(self, name: str, value: Json) -> bool:
        given = self.args.get(name)
        return isinstance(given, Lua) or given == value

    @property
    def has_gate(self) -> bool:
        return self.node.type in ("cooldown", "limit", "on_event")

    @property
    def may_be_refused(self) -> bool:
        """Whether it may fail without taking its step."""
        tests = self.node.precondition + self.type.precondition
        return self.has_gate or self.type.is_bound or bool(tests.strip())

    @property
    def outcomes(self) -> frozenset[str]:
        """What its parent may get from it."""
        return self.results | {"failure"} if self.may_be_refused else self.results

    @property
    def evaluates_every_tick(self) -> bool:
        return not self.type.builtin or self.node.type in ("action", "condition", "subtree")

    @property
    def passes_args_directly(self) -> bool:
        """A `set` or `request` that nothing else asks for its arguments keeps them in locals."""
        return self.node.type in ("set", "request") and self.args_use is None

    @property
    def renews_args(self) -> bool:
        """Whether each entry gets a new table, since the last may have been changed or kept."""
        use = self.args_use
        if use is None or self.type.is_bound or self.node.type == "subtree":
            return False
        return use.writes or (use.escapes and self.type.kind is not Kind.CONDITION)

    @property
    def may_leave_args_changed(self) -> bool:
        """Whether its scripts may change `args` with no exit to follow: by a stop, an error or a refusal.

        Merely passing them to a type's precondition does not count, or each refusal would make garbage.
        """
        if self.args_use is None or not self.renews_args:
            return False
        return self.args_use.writes or not (self.stateful or self.type.precondition.strip())
