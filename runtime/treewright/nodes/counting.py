"""The base of the gates that close through being used."""

from __future__ import annotations

from abc import abstractmethod

from treewright.model import ArgSpec
from treewright.nodes.code import Code
from treewright.nodes.quiet import AWAKE, Quiet
from treewright.nodes.use import NodeUse
from treewright.nodes.wrapper import Wrapper

FROM = ArgSpec(
    "choice", "success", choices=("success", "enter", "exit"),
    doc="What counts: a success, being entered, or being left in any way.",
)  # fmt: skip


class CountingGate(Wrapper):
    has_gate = True

    @abstractmethod
    def count(self, code: Code, use: NodeUse) -> str:
        """The statement that records one use."""

    @abstractmethod
    def closed_until(self, quiet: Quiet, use: NodeUse) -> str:
        """Until when it stays closed."""

    def fails_until(self, quiet: Quiet, use: NodeUse) -> str:
        if_open = AWAKE if use.may_be("from", "enter") else super().fails_until(quiet, use)
        return quiet.latest(self.closed_until(quiet, use), if_open)

    def keeps(self, use: NodeUse) -> bool:
        return True

    def has_exit(self, use: NodeUse) -> bool:
        return use.may_be("from", "exit")

    def write_entry(self, code: Code, use: NodeUse) -> None:
        self._count_from(code, use, "enter")

    def write_finish(self, code: Code, use: NodeUse) -> None:
        self._count_from(code, use, "success", '_r == "success"')

    def write_exit(self, code: Code, use: NodeUse) -> None:
        # A reload may have dropped arguments that were not yet evaluated again.
        self._count_from(code, use, "exit", f"_a[{use.args_slot}]" if use.lua_args else "")

    def _count_from(self, code: Code, use: NodeUse, moment: str, only_if: str = "") -> None:
        if use.may_be("from", moment):
            chosen = f'{code.arg(use, "from")} == "{moment}"' if "from" in use.lua_args else ""
            code.when(" and ".join(filter(None, (only_if, chosen))), self.count(code, use))
