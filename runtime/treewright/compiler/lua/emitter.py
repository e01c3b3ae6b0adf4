"""The state of writing one copy of a tree's code, and the splitting of it into functions."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from treewright.compiler.lua.scripts import FULL_FUNCTION, Scripts
from treewright.compiler.plan.expansion import Plan
from treewright.lua.lines import Body, Lines, Origin
from treewright.lua.literals import lua_index
from treewright.lua.values import value_source
from treewright.nodes import behaviour_of
from treewright.nodes.code import LAST, NOTHING_KNOWN, RETURN, WIDEST, Gives, Handover
from treewright.nodes.results import FINISHED
from treewright.nodes.use import NodeUse

Item = TypeVar("Item")
_MOST_RIVAL_TESTS = 3
_MOST_NODES = 80
_MOST_LEVELS = 12


class Emitter:
    """The `Code` that node types write through."""

    def __init__(
        self,
        plan: Plan,
        scripts: Scripts,
        write_node: Callable[[Emitter, NodeUse, Handover], None],
        watched: bool,
    ) -> None:
        self.plan = plan
        self.scripts = scripts
        # Whether this copy reports to a hook.
        self.watched = watched
        self.table = "_w" if watched else "_f"
        self.out = Body()
        self.functions: list[Lines] = []
        # The nodes that a shortcut has been written for. They stay in its function, to see its `_known`.
        self.on_shortcut: set[NodeUse] = set()
        self._write_node = write_node
        # Functions wait here, so that a deep tree does not recurse deeply.
        self._waiting: deque[Callable[[], None]] = deque()
        self._last_number = len(plan.uses)

    def define(self, head: str, origin: Origin, write: Callable[[], None], scratch: str = "_r, _v") -> None:
        def write_function() -> None:
            self.out = Body()
            self.out.origin = origin
            write()
            self.functions.append(self.out.as_function(head, origin, scratch))

        self._waiting.append(write_function)

    def finish(self) -> list[Lines]:
        while self._waiting:
            self._waiting.popleft()()
        return self.functions

    def new_number(self) -> int:
        """A place in the table of functions that no node has."""
        self._last_number += 1
        return self._last_number

    def node_function(self, use: NodeUse) -> str:
        def write() -> None:
            self.inline(use, LAST)
            self.out.add(RETURN)

        name = f"{self.table}[{use.index}]"
        self.define(f"{name} = function(_a)", Origin(use.index), write)
        return name

    def inline(self, use: NodeUse, handover: Handover = NOTHING_KNOWN) -> None:
        out, outer = self.out, self.out.origin
        out.origin = Origin(use.index)
        out.nodes += 1
        out.levels += 1
        self._write_node(self, use, handover)
        out.levels -= 1
        out.origin = outer

    def levels_left(self) -> int:
        """How many nodes may still nest in this function, counting the one being written."""
        return _MOST_LEVELS - self.out.levels + 1

    def has_room(self, use: NodeUse) -> bool:
        if use in self.on_shortcut:
            return True
        if use.index in self.plan.apart:
            return False
        out = self.out
        fits = use.size == 1 or out.nodes + min(use.size, _MOST_NODES // 2) <= _MOST_NODES
        return fits and out.levels < _MOST_LEVELS and out.weight < FULL_FUNCTION

    def child(self, use: NodeUse, handover: Handover = NOTHING_KNOWN) -> None:
        if not self.has_room(use):
            self.out.add(f"_r = {self.node_function(use)}(_a)")
        elif self.watched:
            self.inline(use)
        else:
            self.inline(use, handover)
            return
        self.when_running(handover.if_running)

    def when_running(self, statements: Sequence[str], is_sure: bool = False) -> None:
        if statements:
            self.out.open("do" if is_sure else 'if _r == "running" then')
            for statement in statements:
                self.out.add(statement)
            self.out.close()

    def each(
        self,
        items: Sequence[Item],
        write: Callable[[Item], None],
        carried: str,
        worth_calling: Callable[[Sequence[Item]], str] = lambda _: "",
    ) -> None:
        if len(items) <= WIDEST:
            for item in items:
                write(item)
            return
        size = WIDEST
        while size * WIDEST < len(items):
            size *= WIDEST
        for start in range(0, len(items), size):
            group = items[start : start + size]

            def write_group(group: Sequence[Item] = group) -> None:
                self.each(group, write, carried, worth_calling)
                self.out.add(f"return {carried}")

            name = f"{self.table}[{self.new_number()}]"
            scratch = "_v" if "_r" in carried else "_r, _v"
            self.define(f"{name} = function(_a, {carried})", self.out.origin, write_group, scratch=scratch)
            self.when(worth_calling(group), f"{carried} = {name}(_a, {carried})")

    def when(self, test: str, statement: str) -> None:
        self.out.add(f"if {test} then {statement} end" if test else statement)

    def trace(self, kind: str, use: NodeUse, *values: str) -> None:
        if self.watched:
            self.out.needs.add("_h")
            self.out.add(f"_h({', '.join(['_a', repr(kind), str(use.index), *values])})")

    def possible(self, results: frozenset[str]) -> frozenset[str]:
        """A debugger may force any node to succeed or fail."""
        return results | FINISHED if self.watched else results

    def mark(self, use: NodeUse) -> str:
        """Lua for the node's mark, which is false or nil unless it is live."""
        if use.slot:
            return f"_a[{use.slot}]"
        self.out.needs.add("_carried")
        return f"_carried and _carried[{use.index}]"

    def now(self) -> str:
        self.out.needs.add("now")
        return "now"

    def arg(self, use: NodeUse, name: str) -> str:
        if name not in use.lua_args:
            return value_source(use.args.get(name))
        return f"_{name}" if use.passes_args_directly else lua_index(f"_a[{use.args_slot}]", name)

    def make_way(self, use: NodeUse, only_if: str = "") -> None:
        tests: list[str] = []
        branch = use
        while (parent := branch.parent) and len(tests) <= _MOST_RIVAL_TESTS:
            if test := behaviour_of(parent.type).has_rival(parent, branch):
                tests.append(test)
            branch = parent
        if tests:
            any_rival = " or ".join(tests) if len(tests) <= _MOST_RIVAL_TESTS else "true"
            test = f"{only_if} and ({any_rival})" if only_if else any_rival
            self.when(test, f"_rt.make_way(_a, {use.index})")

    def copy_params(self, use: NodeUse) -> None:
        """Bring the node's own `params` up to date, before any of its scripts runs."""
        if use.params_slot:
            own, user = f"_a[{use.params_slot}]", use.scope.user
            lua = f", _n[{user.index}].lua" if user and user.lua_args else ""
            self.out.add(f"{own} = _rt.own_params({_tree_params(use)}, {own}, {self.mark(use)}{lua})")

    def names(self, use: NodeUse, inner: bool = True) -> dict[str, str]:
        """What a node's scripts see. Only the inner ones see its `args` and `state`."""
        names = {"params": _tree_params(use)}
        if use.params_slot:
            # A reload may have dropped the copy just before an abort needs it.
            names["params"] = f"_a[{use.params_slot}] or _rt.own_params({names['params']})"
        if inner and use.args_use:
            names["args"] = args_table(use)
        if inner and use.state_slot:
            names["state"] = f"_a[{use.state_slot}]"
        return names

    def script(
        self,
        use: NodeUse,
        field: str,
        source: str,
        gives: Gives = Gives.NOTHING,
        names: dict[str, str] | None = None,
        explains: bool = False,
    ) -> None:
        names = self.names(use) if names is None else names
        watched = self.watched and (explains or gives is Gives.STATUS)
        self.scripts.run(self.out, source, Origin(use.index, field), names, gives, watched)

    def open_if(
        self,
        use: NodeUse,
        field: str,
        source: str,
        names: dict[str, str],
        keyword: str = "if",
        form: str = "{}",
    ) -> bool:
        """Start an `if` on a script that is a plain expression; write nothing if it is not one."""
        test = self.plain_test(source, names)
        if test is not None:
            out, outer = self.out, self.out.origin
            out.origin = Origin(use.index, field, 1)
            (out.turn if keyword == "elseif" else out.open)(f"{keyword} {form.format(test)} then")
            out.origin = outer
        return test is not None

    def plain_test(self, source: str, names: dict[str, str]) -> str | None:
        return self.scripts.condition(self.out, source, names, self.watched)


def _tree_params(use: NodeUse) -> str:
    return args_table(use.scope.user) if use.scope.user else "_a.params"


def args_table(use: NodeUse) -> str:
    if use.args_slot:
        # A reload may have dropped the table just before an abort needs it.
        return f"_a[{use.args_slot}] or _c[{use.index}]()"
    return f"_c[{use.index}]"
