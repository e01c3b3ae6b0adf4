"""Writes the function that tells a crowd until when an agent needs no tick. Most trees can never sleep."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from treewright.compiler.lua.emitter import Emitter
from treewright.lua.lines import Lines
from treewright.nodes import behaviour_of
from treewright.nodes.quiet import AWAKE, FOR_EVER
from treewright.nodes.use import NodeUse

# A longer expression becomes a function, to stay inside Lua's limits on nesting.
_LONGEST = 400
_CALL = re.compile(r"_f\[(-\d+)\]\(_a\)")


class _Times:
    """The `Quiet` that node types speak through."""

    def __init__(self, code: Emitter) -> None:
        self.arg = code.arg
        self.parts: dict[str, str] = {}
        self._running: dict[NodeUse, str] = {}
        self._failing: dict[NodeUse, str] = {}

    def note(self, use: NodeUse) -> None:
        """Its children have been noted."""
        behaviour, is_guarded = behaviour_of(use.type), bool(use.node.precondition.strip())
        evaluates = use.lua_args and use.evaluates_every_tick
        if "running" in use.results and not (evaluates or (is_guarded and use.node.recheck)):
            time = behaviour.runs_until(self, use)
            # A reload may have dropped the arguments, which the next tick then evaluates.
            self._running[use] = self.either(f"_a[{use.args_slot}]", time, AWAKE) if use.lua_args else time
        if not (is_guarded or use.lua_args):
            self._failing[use] = behaviour.fails_until(self, use)

    def runs(self, use: NodeUse) -> str:
        time = self._running.get(use, AWAKE)
        return time if use.borrows else self.either(f"_a[{use.slot}]", time, AWAKE)

    def fails(self, use: NodeUse) -> str:
        return self._failing.get(use, AWAKE)

    def if_entered(self, use: NodeUse, time: str) -> str:
        return AWAKE if use.has_exit or use.node.on_enter.strip() else time

    def earliest(self, *times: str) -> str:
        left = [time for time in dict.fromkeys(times) if time != FOR_EVER]
        if AWAKE in left:
            return AWAKE
        if len(left) < 2:
            return left[0] if left else FOR_EVER
        half = len(left) // 2
        return self._short(f"_rt.sooner({self.earliest(*left[:half])}, {self.earliest(*left[half:])})")

    def latest(self, one: str, other: str) -> str:
        if FOR_EVER in (one, other):
            return FOR_EVER
        return other if one == AWAKE else one if other == AWAKE else self._short(f"_rt.later({one}, {other})")

    def either(self, test: str, if_true: str, if_false: str) -> str:
        return if_true if if_true == if_false else self._short(f"({test} and {if_true} or {if_false})")

    def by_mark(self, use: NodeUse, times: Mapping[NodeUse, str]) -> str:
        def search(children: Sequence[NodeUse]) -> str:
            if len(children) < 2:
                return times[children[0]] if children else AWAKE
            half = len(children) // 2
            test = f"_a[{use.slot}] < {children[half].index}"
            return self.either(test, search(children[:half]), search(children[half:]))

        return search(use.children)

    def _short(self, time: str) -> str:
        if len(time) <= _LONGEST:
            return time
        number = str(-len(self.parts) - 1)
        self.parts[number] = time
        return f"_f[{number}](_a)"


def define_sleep(code: Emitter) -> list[Lines]:
    times, root = _Times(code), code.plan.uses[0]
    for use in reversed(code.plan.uses):
        times.note(use)
    time = (
        times.either(f"_a[{root.slot}]", times.runs(root), times.fails(root))
        if root.slot
        else times.fails(root)
    )
    pieces: list[Lines] = []
    pending = [] if time == AWAKE else [("_rt.Tree._quiet_until", time)]
    while pending:
        name, time = pending.pop()
        pieces.append(lines := Lines())
        lines.add(f"{name} = function(_a) return {time} end")
        called = [number for number in dict.fromkeys(_CALL.findall(time)) if number in times.parts]
        pending += [(f"_f[{number}]", times.parts.pop(number)) for number in called]
    return pieces
