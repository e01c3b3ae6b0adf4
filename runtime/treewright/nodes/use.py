"""One use of a node in the expanded tree."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from treewright.lua.script import Role, Script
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


class Risk(Enum):
    """What a node's scripts may do to its `args`."""

    NONE = auto()
    # It holds no table from a file, and goes to other code. A look tells whether that changed it.
    PASSED = auto()
    # It is written to, or a table in it may be changed or kept.
    CHANGED = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    """One use of a tree. `user` is the subtree node that runs it."""

    key: str
    user: NodeUse | None


@dataclass(slots=True, eq=False, repr=False)
class NodeUse:
    index: int
    node: Node
    type: NodeType
    parent: NodeUse | None
    scope: Scope
    args: dict[str, Argument]
    children: list[NodeUse] = field(default_factory=list)
    size: int = 1
    lua_args: list[str] = field(default_factory=list)
    args_use: TableUse | None = None
    state_use: TableUse | None = None
    args_risk: Risk = Risk.NONE
    # It may change `params` or a table in them, so each of its entries gets a copy.
    copies_params: bool = False
    # What its step may return, once its precondition and gate have let it in.
    results: frozenset[str] = frozenset()
    has_gate: bool = False
    has_exit: bool = False
    # Its Lua arguments are only handed on, and no script asks for them, so they stay in locals.
    passes_args_directly: bool = False
    # Whether an agent marks it live: it may keep running, or an abort has work to do in it.
    stateful: bool = False
    # Its child's slot serves as its own.
    borrows: bool = False
    # An agent's slots for it, or 0.
    slot: int = 0
    args_slot: int = 0
    params_slot: int = 0
    state_slot: int = 0
    # What outlasts an exit: a cooldown's deadline, a limit's count, the state to resume.
    keep_slot: int = 0
    # The order of its children, or a control type's `children`.
    extra_slot: int = 0
    # The status that its own on_exit is still owed, while its type's runs.
    owed_slot: int = 0
    # Its result, once it has finished under a parallel.
    done_slot: int = 0

    def inner_sources(self) -> list[tuple[str, Role]]:
        """The scripts that see the node's `args` and `state`."""
        node, kind = self.node, self.type
        blocks = [node.on_enter, node.update, node.on_exit, kind.on_enter, kind.update, kind.on_exit]
        blocks += [transition.action for transition in node.transitions]
        values = [node.test, kind.test, kind.precondition, *(each.when for each in node.transitions)]
        found = [(source, Role.BLOCK) for source in blocks if source]
        return found + [(source, Role.VALUE) for source in values if source]

    def may_be(self, name: str, value: Json) -> bool:
        given = self.args.get(name)
        return isinstance(given, Lua) or given == value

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
        return not self.type.builtin or bool(self.type.script_key) or self.type.runs_tree

    @property
    def renews_args(self) -> bool:
        """Whether each entry gets a new table, since the last may have been changed or kept."""
        use = self.args_use
        if use is None or self.type.is_bound or self.type.runs_tree:
            return False
        return use.writes or (use.escapes and self.type.kind is not Kind.CONDITION)
