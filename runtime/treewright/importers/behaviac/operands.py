"""Translates behaviac's typed operands into Lua: constants, members, locals, elements and calls."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from treewright.importers.behaviac.constants import (
    DEEPEST,
    INT_LIMIT,
    item_type,
    split,
    struct_fields,
    type_name,
)
from treewright.importers.behaviac.meta import Meta
from treewright.importers.draft import Draft, as_block, joined, when
from treewright.importers.expressions import LONGEST, Untranslatable
from treewright.importers.wording import Look
from treewright.lua.literals import is_name, lua_index, lua_key, lua_string, lua_value
from treewright.model import Argument, Json, Lua, Node
from treewright.project import Member, Owner

_TYPE = r"(?:(?:const|unsigned|signed) |long (?=(?:long|int|double)\b))*[\w:.]+(?:<[\w:.<>*& ]*>)?[*&]?"
_PATH = r"(?:(?P<instance>[\w$]+(?:::[\w$]+)*+)\.)?(?P<class>\w+(?:::\w+)*)::(?P<name>[\w$]+)"
_CONSTANT = re.compile(rf"const (?P<type>{_TYPE})(?: (?P<text>.*))?", re.DOTALL)
_ANY_CONSTANT = re.compile(r"\bconst ([\w:.]+) ([^\s,;)]+)")
_MEMBER = re.compile(rf"(?P<static>static )?(?P<type>{_TYPE}) {_PATH}(?:\[(?P<index>.+)\])?", re.DOTALL)
_CALL = re.compile(rf"{_PATH}\((?P<arguments>.*)\)", re.DOTALL)
# Before version 5 a local was written by its bare name.
_LOCAL = re.compile(rf"(?P<type>{_TYPE}) (?P<name>[\w$]+)")
_AGENT_METHODS = {
    ("LogMessage", 1): "print({0})",
    ("VectorLength", 1): "#({0})",
    ("VectorAdd", 2): "table.insert({0}, {1})",
    ("VectorRemove", 2): "imported.remove({0}, {1})",
    ("VectorContains", 2): "(imported.find({0}, {1}) ~= nil)",
    ("VectorClear", 1): "imported.clear({0})",
}
_LIST_CHANGERS = ("VectorAdd", "VectorRemove", "VectorClear")


# A class, its method, and a position among the arguments.
Parameter = tuple[str, str, int]


class Operand(NamedTuple):
    lua: str
    # As `type_name` spells it; empty if it is not known.
    type: str = ""
    # The value, if it is a constant.
    value: Json = None
    is_variable: bool = False
    is_call: bool = False
    # The name of the game's static member that it is, or is an item of.
    static: str = ""
    # Lua for the list that it is an item of.
    within: str = ""

    @property
    def is_constant(self) -> bool:
        return not (self.is_variable or self.is_call)


class Operands:
    """Translates for one tree, and declares the members that it meets on the owner."""

    def __init__(self, draft: Draft, meta: Meta, owner: Owner, chars: Collection[Parameter]) -> None:
        self.draft, self.meta, self._owner, self._chars = draft, meta, owner, chars
        self.types = meta.types.copy()
        self.has_int_limit = meta.has_int_limit
        # The default of each property that the tree uses, by the property's Lua.
        self._defaults: dict[str, Json] = {}
        self._changed_lists: set[str] = set()
        self._list_assignments: list[tuple[Node, set[str]]] = []

    def survey(self, settings: list[str], variables: list[tuple[str, str, str]]) -> None:
        """Learns what it can from all of the tree's text, and declares its locals: (name, type, value)."""
        self.has_int_limit |= any(map(INT_LIMIT.search, settings))
        constants = [each for text in settings for each in _ANY_CONSTANT.findall(text)]
        for type, text in [*constants, *(each[1:] for each in variables)]:
            self.types.learn(type_name(type), text)
        for name, type, text in variables:
            if name:
                self.draft.variables[name] = self.draft.data(name, self.types.constant(text, type_name(type)))

    def read(self, node: Node, text: str) -> Operand:
        try:
            return self._operand(node, text, 0)
        except Untranslatable as reason:
            return Operand(self.draft.untranslated(node, text, reason))

    def lua(self, node: Node, text: str) -> str:
        return self.read(node, text).lua

    def argument(self, node: Node, text: str) -> Argument:
        if not text:
            return None
        operand = self.read(node, text)
        return Lua(operand.lua) if operand.value is None else operand.value

    def call(self, node: Node, text: str, first: str = "") -> str:
        """A method call. `first` is Lua that takes the place of its first argument."""
        try:
            if not (match := _CALL.fullmatch(text)):
                raise Untranslatable("no call of a method")
            return self._call(node, match, 0, first)
        except Untranslatable as reason:
            return self.draft.untranslated(node, text, reason)

    def call_arguments(self, node: Node, text: str) -> list[str]:
        """Each is a copy, to be kept."""
        match = _CALL.fullmatch(text)
        given = [self.read(node, each) for each in split(match["arguments"], ",")] if match else []
        return [self.copied(each, each) for each in given]

    def is_value_type(self, operand: Operand) -> bool:
        is_table = isinstance(operand.value, dict | list)
        return is_table or bool(item_type(operand.type)) or operand.type in self.types.structs

    def copied(self, value: Operand, target: Operand) -> str:
        """Lua for what the target gets: a struct or a list goes by value."""
        is_copied = value.value is None and (self.is_value_type(target) or self.is_value_type(value))
        return f"imported.copy({value.lua})" if is_copied else value.lua

    def note_unknown_type(self, node: Node, *operands: Operand) -> None:
        """For operands that would be treated otherwise if they were structs. A constant shows its kind."""
        type = next((each.type for each in operands if each.type), "")
        if type and not self.types.is_known(type) and not any(each.is_constant for each in operands):
            self.draft.note(node, Look.UNKNOWN_TYPE, type=type)

    def write(self, node: Node, target: Operand) -> None:
        if target.static:
            self.draft.note(node, Look.STATIC_WRITTEN, name=target.static)
        if target.within:
            self._changed_lists.add(target.within)

    def assign_list(self, node: Node, target: Operand, value: Operand) -> None:
        self._list_assignments.append((node, {target.lua, value.lua}))

    def finish(self) -> None:
        """Does what needs all of the tree's operands to be known."""
        for node, lists in self._list_assignments:
            if lists & self._changed_lists and self.meta.language != "cpp":
                self.draft.note(node, Look.LIST_COPIED)
        fills = [when(f"{lua} == nil", f"{lua} = {lua_value(it)}") for lua, it in self._defaults.items()]
        if fills and (root := self.draft.tree.root):
            # Not on_enter, which comes after the precondition, and that may read them.
            root.recheck &= bool(root.precondition)
            # A card shows an opening comment in place of the script, so it would hide a real condition.
            caption = "" if root.precondition else "-- always (sets starting values)"
            root.precondition = joined(caption, *fills, as_block(root.precondition or "true"))

    def _operand(self, node: Node, text: str, level: int, wanted: str = "") -> Operand:
        """`wanted` is the type of a constant that does not name its own."""
        text = text.strip()
        if level > DEEPEST or len(text) > LONGEST:
            raise Untranslatable("too many levels" if level else "too much text")
        is_constant = text.startswith("const ") and not text.startswith("const char* ")
        if not is_constant and (match := _MEMBER.fullmatch(text)):
            member = self._member(node, match)
            if not match["index"]:
                return member
            index = self._operand(node, match["index"], level + 1)
            lua = f"{member.lua}[{index.value + 1 if isinstance(index.value, int) else index.lua + ' + 1'}]"
            return member._replace(lua=lua, type=item_type(member.type), within=member.lua)
        if match := _CONSTANT.fullmatch(text):
            return self._literal(node, match["text"] or "", type_name(match["type"]), level)
        if match := _CALL.fullmatch(text):
            method = self.meta.find_method(match["class"], match["name"])
            result = method.result if method else "int" if match["name"] == "VectorLength" else ""
            return Operand(self._call(node, match, level), result, is_call=True)
        if (match := _LOCAL.fullmatch(text)) and match["name"] in self.draft.variables:
            return Operand(self.draft.value_of(match["name"]), type_name(match["type"]), is_variable=True)
        if not text:
            raise Untranslatable("no operand")
        if not re.fullmatch(r'".*"|\{.*\}|[0-9]+:.*|[-+\w.:]+', text, re.DOTALL):
            raise Untranslatable("an unknown form")
        return self._literal(node, text, wanted, level)

    def _literal(self, node: Node, text: str, type: str, level: int) -> Operand:
        # A struct's fields may be members.
        if text.startswith("{") and text.endswith("}") and re.search(r" [\w$:]+\.\w+::", text):
            types = self.types.structs.get(type, {})
            parts = (
                f"{lua_key(key)} = {self._operand(node, it or 'null', level + 1, types.get(key, '')).lua}"
                for key, it in struct_fields(text).items()
            )
            return Operand("{ " + ", ".join(parts) + " }", type)
        value = self.types.constant(text, type)
        return Operand(lua_value(value), type, value)

    def _instance(self, node: Node, name: str | None) -> str:
        if name in (None, "Self"):
            return "self"
        if name in self.draft.variables:
            return self.draft.value_of(name)
        if name in self.meta.owner.fields:
            return lua_index("self", name)
        # A class's only instance goes by the class's full name.
        name = name.rpartition("::")[2]
        self.draft.note(node, Look.INSTANCE, name=name)
        return lua_index("shared", name)

    def _member(self, node: Node, match: re.Match[str]) -> Operand:
        name, type = match["name"], type_name(match["type"])
        if match["index"] and not item_type(type):
            type = f"vector<{type}>"
        if match["instance"] in (None, "Self") and name in self.draft.variables:
            return Operand(self.draft.value_of(name), type, is_variable=True)
        declared = self.meta.find_property(match["class"], name)
        default = declared.default if declared else None
        if declared and declared.is_shared:
            key = f"{declared.class_name}_{name}"
            self.draft.note(node, Look.STATIC, name=name, key=key)
            return Operand(self._with_default(lua_index("shared", key), default), type, is_variable=True)
        instance = self._instance(node, match["instance"])
        if instance == "self":
            self._owner.fields.setdefault(name, self.meta.member(type))
            self._with_default(lua_index(instance, name), default)
        elif default is not None:
            instance = f"behaviac.having({instance}, {lua_string(name)}, {lua_value(default)})"
        return Operand(lua_index(instance, name), type, is_variable=True, static=name * bool(match["static"]))

    def _with_default(self, lua: str, default: Json) -> str:
        if default is not None:
            self._defaults.setdefault(lua, default)
        return lua

    def _agent_call(self, node: Node, name: str, texts: list[str], level: int) -> str:
        subject = self._operand(node, texts[0], level + 1)
        items = [self._operand(node, each, level + 1, item_type(subject.type)) for each in texts[1:]]
        if name in _LIST_CHANGERS:
            self.write(node, subject._replace(within=subject.lua))
        given = (self.copied(each, each) if name == "VectorAdd" else each.lua for each in items)
        return _AGENT_METHODS[name, len(texts)].format(subject.lua, *given)

    def _call(self, node: Node, match: re.Match[str], level: int, first: str = "") -> str:
        name, texts = match["name"], split(match["arguments"], ",")
        if len(texts) > 2 * DEEPEST:
            raise Untranslatable("too many arguments")
        if (name, len(texts)) in _AGENT_METHODS and match["class"] == "behaviac::Agent":
            return self._agent_call(node, name, texts, level)
        method = self.meta.find_method(match["class"], name)
        types = {n: "char" for n in range(len(texts)) if (match["class"], name, n) in self._chars}
        types = dict(enumerate(method.params)) if method else types
        given = [self._operand(node, it, level + 1, types.get(n, "")) for n, it in enumerate(texts)]
        arguments = [each.lua for each in given]
        arguments[:1] = [first] if first else arguments[:1]
        # The C++ designer marks every text as a reference, but only a variable can take a result back.
        if method and any(it.is_variable for n, it in enumerate(given) if n in method.changes):
            self.draft.note(node, Look.BY_REFERENCE, name=name)
        instance = self._instance(node, match["instance"])
        if instance == "self":
            self._owner.methods.setdefault(name, Member(params=tuple(f"param{n}" for n in range(len(texts)))))
        if is_name(name):
            return f"{instance}:{name}({', '.join(arguments)})"
        return f"{instance}[{lua_string(name)}]({', '.join([instance, *arguments])})"


def char_parameters(text: str, level: int = 0) -> Iterator[Parameter]:
    """Those that a call shows to take a char. An export declares no methods, and writes '7' as 7."""
    if level <= DEEPEST and len(text) <= LONGEST and (call := _CALL.fullmatch(text)):
        for position, argument in enumerate(split(call["arguments"], ",")):
            if re.fullmatch(r"[^0-9]|(?:const |static )?char .*", argument):
                yield call["class"], call["name"], position
            yield from char_parameters(argument, level + 1)


def method_name(text: str) -> str:
    match = _CALL.fullmatch(text)
    return match["name"] if match else ""


def as_statement(call: str) -> str:
    return f"local _ = {call}" if call[0] in "#(" else call
