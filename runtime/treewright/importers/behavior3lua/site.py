"""One behavior3lua node while it is converted: its arguments, inputs and outputs, as Lua."""

from __future__ import annotations

import re

from treewright.importers.behavior3lua.config import Declaration
from treewright.importers.draft import Draft, lua_source
from treewright.importers.expressions import Dialect, Translator, Untranslatable
from treewright.importers.values import as_list, as_number, as_object, as_text
from treewright.importers.wording import Look
from treewright.model import Argument, Json, Lua, Node

_ONLY_JAVASCRIPT = re.compile(r"[=!]==|\bMath\.|\?|!(?!=)")
_LIKELY_JAVASCRIPT = re.compile(r"\[\s*0\s*\]|\.length\b")
_ONLY_LUA = re.compile(r"~=|#|\b(?:and|or|not|nil)\b|\bmath\.")


class Behavior3LuaNode:
    def __init__(
        self,
        draft: Draft,
        node: Node,
        name: str,
        data: dict[str, Json],
        place: str,
        declaration: Declaration | None,
        is_typescript: bool,
        per_second: float | None,
    ) -> None:
        self.draft, self.node, self.name, self.declaration = draft, node, name, declaration
        self.is_typescript, self._per_second = is_typescript, per_second
        given = as_object(data.get("args"), f"{place}.args")
        self.args = {key: value for key, value in given.items() if value is not None}
        self.inputs = [as_text(each) for each in as_list(data.get("input"), f"{place}.input")]
        self.outputs = [as_text(each) for each in as_list(data.get("output"), f"{place}.output")]

    def input(self, index: int) -> str:
        """Lua for an input, or "" if its slot is unused."""
        name = "".join(self.inputs[index : index + 1])
        return name and self.draft.value_of(name)

    def output(self, index: int) -> str:
        name = "".join(self.outputs[index : index + 1])
        return name and self.draft.value_of(name)

    def input_key(self, index: int) -> Lua | None:
        name = "".join(self.inputs[index : index + 1])
        return self.draft.key_of(name) if name else None

    def output_key(self, index: int) -> Lua | None:
        name = "".join(self.outputs[index : index + 1])
        return self.draft.key_of(name) if name else None

    def store(self, lua: str, index: int = 0) -> str:
        return f"{self.output(index) or 'local _'} = {lua}"

    def cleared(self, start: int = 0) -> str:
        """A node that finishes writes all its outputs, with nil for those that it has no value for."""
        return "; ".join(f"{self.draft.value_of(name)} = nil" for name in self.outputs[start:] if name)

    def fail_if(self, test: str) -> str:
        cleared = self.cleared()
        return f"if {test} then {cleared and cleared + '; '}return FAILURE end"

    def arg(self, name: str) -> Json:
        declared = self.declaration.node_type.args.get(name) if self.declaration else None
        return self.args.get(name, declared.default if declared else None)

    def literal(self, name: str) -> str:
        return lua_source(self.draft.argument(self.node, name, self.arg(name)))

    def either(self, index: int, fallback: Argument) -> Argument:
        """An input, which takes precedence over the argument of the same purpose."""
        if not (variable := self.input(index)):
            return fallback
        return Lua(variable if fallback is None else f"({variable} or {lua_source(fallback)})")

    def amount(self, name: str) -> Argument:
        """Some projects write an expression where the usual node takes a number."""
        value = self.arg(name)
        if isinstance(value, str) and value.strip() and as_number(value) is None:
            return Lua(f"({self.expression(name)})")
        return value

    def number(self, name: str, default: float, index: int) -> Argument:
        number = self.draft.number(self.node, name, self.amount(name), default)
        return self.either(index, self.draft.argument(self.node, name, number))

    def count(self, name: str) -> Argument:
        """None if it is not given. It may be negative, or a fraction."""
        if self.arg(name) in (None, ""):
            return None
        return self.draft.argument(self.node, name, self.draft.number(self.node, name, self.amount(name), 1))

    def seconds(self, time: Argument) -> Argument:
        if self._per_second is None:
            self.draft.note(self.node, Look.TIME_UNIT)
        return self.draft.seconds(self.node, "time", time, self._per_second or 1)

    def clock(self) -> str:
        """Lua for the time, in the source's unit."""
        if self._per_second is None:
            self.draft.note(self.node, Look.TIME_UNIT)
        return "now" if self._per_second in (None, 1) else f"now * {self._per_second}"

    def expression(self, name: str, *, is_test: bool = False) -> str:
        source = as_text(self.arg(name))
        if not source.strip():
            return "nil"
        code = re.sub(r"""(["']).*?\1""", "", source)
        is_sure = self.is_typescript or _ONLY_JAVASCRIPT.search(code)
        is_javascript = (is_sure or _LIKELY_JAVASCRIPT.search(code)) and not _ONLY_LUA.search(code)
        translator = Translator(
            source, Dialect.JAVASCRIPT if is_javascript else Dialect.LUA, self.draft.value_of
        )
        try:
            lua = translator.value(is_test=is_test)
        except Untranslatable as reason:
            return self.draft.untranslated(self.node, source, reason)
        if is_javascript and not is_sure:
            self.draft.note(self.node, Look.MAYBE_LUA)
        elif translator.has_index:
            self.draft.note(self.node, Look.FROM_ZERO if is_javascript else Look.FROM_ONE)
        return lua
