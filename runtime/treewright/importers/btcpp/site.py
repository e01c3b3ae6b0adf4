"""One BehaviorTree.CPP node while it is converted: its ports and scripts, as Lua."""

from __future__ import annotations

from dataclasses import dataclass

from treewright.importers.btcpp.entries import Entries
from treewright.importers.btcpp.models import entry_name
from treewright.importers.btcpp.ports import converted
from treewright.importers.btcpp.scripts import ScriptWriter
from treewright.importers.btcpp.skipping import Context
from treewright.importers.btcpp.syntax import Term
from treewright.importers.draft import Draft
from treewright.importers.expressions import Untranslatable
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element
from treewright.model import Argument, Lua, Node


@dataclass(slots=True)
class BtcppNode:
    draft: Draft
    # The <BehaviorTree> that it is in, and what is known of the blackboard.
    tree: Element
    entries: Entries
    node: Node
    name: str
    # What is left here at the end was not used.
    ports: dict[str, str]
    is_v4: bool
    context: Context
    # Whether it has post-conditions, which a failed precondition of ours would not run.
    has_epilogue: bool

    def become(self, type: str, **args: Argument) -> Node:
        return self.draft.become(self.node, type, **args)

    def gate(self, node: Node, test: str, otherwise: str, *, recheck: bool) -> None:
        self.draft.become(node, "btcpp_gate", test=Lua(test), otherwise=otherwise, recheck=recheck or None)

    def text(self, *names: str) -> tuple[str, str]:
        """Takes the first of these ports that is given."""
        name = next((name for name in names if name in self.ports), names[0])
        return name, self.ports.pop(name, "")

    def raw(self, *names: str) -> Argument:
        name, text = self.text(*names)
        entry = entry_name(name, text)
        return Lua(self.draft.value_of(entry)) if entry else text

    def bound(self, entry: str, type: str) -> Lua:
        """An entry, for a port of the game's that has this type, or "" if that is not known."""
        value, key = Lua(self.draft.value_of(entry)), (self.tree, entry)
        if type == "text":
            writer = ScriptWriter(self.draft, self.tree, self.entries)
            text = writer.text(Term("name", value=entry))
            self._note(writer)
            return Lua(text.lua)
        if not type and self.entries.holds_truth(key):
            self.draft.note(self.node, Look.TRUTH_IN_PORT, name=entry)
        if not type and self.entries.holds_spelt_value(key):
            type = "plain"
        return Lua(f"btcpp.{type}({value.source})") if type else value

    def key(self, port: str) -> Lua | None:
        """A port that names an entry, with or without braces."""
        _, text = self.text(port)
        name = entry_name(port, text) or text.strip()
        return self.draft.key_of(name) if name else None

    def number(self, default: float, *names: str, type: str = "integer") -> Argument:
        number = self.draft.number(self.node, names[0], converted(type, self.raw(*names)), default)
        return self.draft.argument(self.node, names[0], number)

    def seconds(self, port: str) -> Argument:
        return self.draft.seconds(self.node, port, converted("integer", self.raw(port)), 1000)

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
        writer = ScriptWriter(self.draft, self.tree, self.entries)
        try:
            lua = writer.block(source) if form == "block" else writer.test(source, negated=negated)
        except Untranslatable as reason:
            return self.draft.untranslated(self.node, source, reason)
        self._note(writer)
        return f"(function()\n{lua}\nend)()" if form == "expression" and "\n" in lua else lua

    def _note(self, writer: ScriptWriter) -> None:
        for look, names in writer.looks.items():
            self.draft.note(self.node, look, names=", ".join(sorted(names)))
