"""The state of writing one copy of a tree's code, and the splitting of it into functions."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from treewright.compiler.plan import Plan
from treewright.compiler.results import FINISHED
from treewright.compiler.scripts import FULL_FUNCTION, Gives, Scripts
from treewright.compiler.step import Step
from treewright.compiler.values import value_source
from treewright.compiler.writer import Body, Lines, Origin
from treewright.lua.literals import lua_index

Item = TypeVar("Item")
WIDEST = 24
RETURN = "return _r"
_MOST_NODES = 80
_MOST_LEVELS = 12


class Handover(NamedTuple):
    """What a parent knows, or wants done, where it runs a child. It saves tests and stores."""

    # The parent has just opened a block under the child's precondition.
    is_admitted: bool = False
    # What `_r` holds already.
    result: str = ""
    # A cheaper test than the child's mark, which is true whenever the child is live.
    may_be_live: str = ""
    # Statements for when the child keeps running. The last may be RETURN.
    if_running: tuple[str, ...] = ()
    # All that follows is to return the child's result.
    is_last: bool = False


NOTHING_KNOWN = Handover()
LAST = Handover(is_last=True)


class Emitter:
    def __init__(
        self,
        plan: Plan,
        scripts: Scripts,
        write_node: Callable[[Emitter, Step, Handover], None],
        watched: bool,
    ) -> None:
        self.plan = plan
        self.scripts = scripts
        # Whether this copy reports to a hook.
        self.watched = watched
        self.table = "_w" if watched else "_f"
        self.out = Body()
        self.functions: list[Lines] = []
        self._write_node = write_node
        # Functions wait here, so that a deep tree does not recurse deeply.
        self._waiting: deque[Callable[[], None]] = deque()
        self._last_number = len(plan.steps)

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

    def node_function(self, step: Step) -> str:
        def write() -> None:
            self.inline(step, LAST)
            self.out.add(RETURN)

        name = f"{self.table}[{step.index}]"
        self.define(f"{name} = function(_a)", Origin(step.index), write)
        return name

    def inline(self, step: Step, handover: Handover = NOTHING_KNOWN) -> None:
        out, outer = self.out, self.out.origin
        out.origin = Origin(step.index)
        out.nodes += 1
        out.levels += 1
        self._write_node(self, step, handover)
        out.levels -= 1
        out.origin = outer

    def has_room(self, step: Step) -> bool:
        out = self.out
        fits = step.size == 1 or out.nodes + min(step.size, _MOST_NODES // 2) <= _MOST_NODES
        return fits and out.levels < _MOST_LEVELS and out.weight < FULL_FUNCTION

    def child(self, step: Step, handover: Handover = NOTHING_KNOWN) -> None:
        """Run a node, and leave its result in `_r`."""
        if not self.has_room(step):
            self.out.add(f"_r = {self.node_function(step)}(_a)")
        elif self.watched:
            self.inline(step)
        else:
            self.inline(step, handover)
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
        """Write one statement an item. A long list goes into functions, which pass `carried` along."""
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
        """One statement, under a test if there is one."""
        self.out.add(f"if {test} then {statement} end" if test else statement)

    def trace(self, kind: str, step: Step, *values: str) -> None:
        if self.watched:
            self.out.needs.add("_h")
            self.out.add(f"_h({', '.join(['_a', repr(kind), str(step.index), *values])})")

    def possible(self, results: frozenset[str]) -> frozenset[str]:
        """A debugger may force any node to succeed or fail."""
        return results | FINISHED if self.watched else results

    def mark(self, step: Step) -> str:
        """Lua for the node's mark, which is false or nil unless it is live."""
        if step.slot:
            return f"_a[{step.slot}]"
        self.out.needs.add("_carried")
        return f"_carried and _carried[{step.index}]"

    def now(self) -> str:
        self.out.needs.add("now")
        return "now"

    def arg(self, step: Step, name: str) -> str:
        """Lua for one of a built-in node's arguments."""
        if name not in step.lua_args:
            return value_source(step.args.get(name))
        return f"_{name}" if step.passes_args_directly else lua_index(f"_a[{step.args_slot}]", name)

    def copy_params(self, step: Step) -> None:
        """Bring the node's own `params` up to date, before any of its scripts runs."""
        if step.params_slot:
            own, user = f"_a[{step.params_slot}]", step.scope.user
            lua = f", _n[{user.index}].lua" if user and user.lua_args else ""
            self.out.add(f"{own} = _rt.own_params({_tree_params(step)}, {own}, {self.mark(step)}{lua})")

    def names(self, step: Step, inner: bool = True) -> dict[str, str]:
        """What a node's scripts see. Only the inner ones see its `args` and `state`."""
        names = {"params": _tree_params(step)}
        if step.params_slot:
            # A reload may have dropped the copy just before an abort needs it.
            names["params"] = f"_a[{step.params_slot}] or _rt.own_params({names['params']})"
        if inner and step.args_use:
            names["args"] = args_table(step)
        if inner and step.state_slot:
            names["state"] = f"_a[{step.state_slot}]"
        return names

    def script(
        self,
        step: Step,
        field: str,
        source: str,
        gives: Gives = Gives.NOTHING,
        names: dict[str, str] | None = None,
        explains: bool = False,
    ) -> None:
        names = self.names(step) if names is None else names
        self.scripts.run(self.out, source, Origin(step.index, field), names, gives, explains and self.watched)

    def open_if(
        self,
        step: Step,
        field: str,
        source: str,
        names: dict[str, str],
        keyword: str = "if",
        unless: str = "",
    ) -> bool:
        """Start an `if` on a script that is a plain expression; write nothing if it is not one."""
        test = self.plain_test(source, names)
        if test is not None:
            out, outer = self.out, self.out.origin
            out.origin = Origin(step.index, field, 1)
            test = f"{unless} or {test}" if unless else test
            (out.turn if keyword == "elseif" else out.open)(f"{keyword} {test} then")
            out.origin = outer
        return test is not None

    def plain_test(self, source: str, names: dict[str, str]) -> str | None:
        return self.scripts.condition(self.out, source, names, self.watched)


def _tree_params(step: Step) -> str:
    return args_table(step.scope.user) if step.scope.user else "_a.params"


def args_table(step: Step) -> str:
    if step.args_slot:
        # A reload may have dropped the table just before an abort needs it.
        return f"_a[{step.args_slot}] or _c[{step.index}]()"
    return f"_c[{step.index}]"
