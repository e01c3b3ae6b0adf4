"""One BehaviorTree.CPP node while it is converted: its ports and scripts, as Lua."""

from __future__ import annotations

from dataclasses import dataclass

from treewright.importers.btcpp.models import entry_name
from treewright.importers.btcpp.skipping import Context
from treewright.importers.draft import Draft
from treewright.importers.expressions import Dialect, Translator, Untranslatable
from treewright.importers.values import from_text
from treewright.importers.wording import Look
from treewright.model import Argument, Lua, Node


@dataclass(slots=True)
class BtcppNode:
    draft: Draft
    node: Node
    name: str
    # What is left here at the end was not used.
    ports: dict[str, str]
    is_v4: bool
    context: Context
    # Whether this node is the one to tell a watcher above that something ran.
    reports: bool

    def become(self, type: str, **args: Argument) -> Node:
        return self.draft.become(self.node, type, **args)

    def gate(self, node: Node, test: str, otherwise: str, *, recheck: bool, reports: bool) -> None:
        flags = {"recheck": recheck or None, "reports": reports or None}
        self.draft.become(node, "btcpp_gate", test=Lua(test), otherwise=otherwise, **flags)

    def text(self, *names: str) -> tuple[str, str]:
        """Takes the first of these ports that is given."""
        name = next((name for name in names if name in self.ports), names[0])
        return name, self.ports.pop(name, "")

    def raw(self, *names: str) -> Argument:
        name, text = self.text(*names)
        entry = entry_name(name, text)
        return Lua(self.draft.value_of(entry)) if entry else text

    def value(self, *names: str) -> Argument:
        value = self.raw(*names)
        return from_text(value) if isinstance(value, str) else value

    def key(self, port: str) -> Lua | None:
        """A port that names an entry, with or without braces."""
        _, text = self.text(port)
        name = entry_name(port, text) or text.strip()
        return self.draft.key_of(name) if name else None

    def number(self, default: float, *names: str) -> Argument:
        number = self.draft.number(self.node, names[0], self.raw(*names), default)
        return self.draft.argument(self.node, names[0], number)

    def seconds(self, port: str) -> Argument:
        return self.draft.seconds(self.node, port, self.raw(port), 1000)

    def status(self, port: str, default: str) -> str:
        text = self.text(port)[1].strip()
        if text.lower() in ("success", "failure", "running"):
            return text.lower()
        if text.lower() == "skipped":
            return self.context.skipped
        if text:
            self.draft.note(self.node, Look.BAD_SETTING, setting=port, value=text, instead=default)
        return default

    def script(self, source: str, form: str = "block", *, negated: bool = False) -> str:
        """`form` is "block", "test" (which may be a block with `return`) or "expression"."""
        names: list[str] = []

        def variable(name: str) -> str:
            names.append(name)
            return self.draft.value_of(name)

        translator = Translator(source, Dialect.BTCPP, variable)
        try:
            lua = translator.block() if form == "block" else translator.test(negated=negated)
        except Untranslatable as reason:
            return self.draft.untranslated(self.node, source, reason)
        assigned = translator.assigned
        if enums := sorted({name for name in names if name.isupper() and len(name) > 1} - assigned):
            self.draft.note(self.node, Look.ENUM, names=", ".join(enums))
        return f"(function()\n{lua}\nend)()" if form == "expression" and "\n" in lua else lua
