"""Translates behaviac's typed operands into Lua: constants, members, locals, elements and calls."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from treewright.importers.draft import Draft
from treewright.importers.expressions import Untranslatable
from treewright.importers.values import as_boolean, as_number
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element
from treewright.lua.literals import is_name, lua_index, lua_key, lua_string, lua_value
from treewright.model import Argument, Json, Lua, Node
from treewright.project import Member, Owner

_TYPE = r"(?:(?:unsigned|signed|long) )*[\w:.]+(?:<[\w:.<>*& ]*>)?[*&]?"
_PATH = r"(?:(?P<instance>[\w$]+(?:::[\w$]+)*+)\.)?(?:[\w]+::)+(?P<name>[\w$]+)"
_CONSTANT = re.compile(rf"const (?P<type>{_TYPE})(?: (?P<text>.*))?", re.DOTALL)
_MEMBER = re.compile(rf"(?:static )?(?P<type>{_TYPE}) {_PATH}(?:\[(?P<index>.+)\])?", re.DOTALL)
_CALL = re.compile(rf"{_PATH}\((?P<arguments>.*)\)", re.DOTALL)
# Before version 5 a local was written by its bare name.
_LOCAL = re.compile(rf"(?P<type>{_TYPE}) (?P<name>[\w$]+)")
_INTEGERS = re.compile(
    r"(?:unsigned |signed )?(?:u?(?:int|short|l?long)|[su]?byte|(?:system\.)?u?int\d+|long long)"
)
_STATUSES = {"BT_SUCCESS": "success", "BT_FAILURE": "failure", "BT_RUNNING": "running"}
_AGENT_METHODS = {
    ("LogMessage", 1): "print({0})",
    ("VectorLength", 1): "#({0})",
    ("VectorAdd", 2): "table.insert({0}, {1})",
    ("VectorRemove", 2): "imported.remove({0}, {1})",
    ("VectorContains", 2): "(imported.find({0}, {1}) ~= nil)",
    ("VectorClear", 1): "imported.clear({0})",
}
_DEEPEST = 20


@dataclass(slots=True)
class Meta:
    """What a workspace's meta files declare."""

    owner: Owner = field(default_factory=Owner)
    structs: set[str] = field(default_factory=set)
    void_methods: set[str] = field(default_factory=set)
    changing_methods: set[str] = field(default_factory=set)

    def read(self, root: Element) -> None:
        for element in root.walk():
            if element.tag == "struct" and element.get("IsRefType").lower() != "true":
                self.structs.add(element.get("Type"))
            elif element.tag == "agent" and element.get("classfullname") != "behaviac::Agent":
                self._read_agent(element)

    def _read_agent(self, agent: Element) -> None:
        for each in agent.all("Member", "Method"):
            name, params = each.get("Name"), each.all("Param")
            doc = "" if each.get("Desc") == name else each.get("Desc")
            if each.tag == "Member":
                self.owner.fields[name] = Member(argument_type(each.get("Type")), doc)
                continue
            names = tuple(param.get("DisplayName") or param.get("Name") or "value" for param in params)
            self.owner.methods[name] = Member(argument_type(each.get("ReturnType")), doc, names)
            if each.get("ReturnType") == "void":
                self.void_methods.add(name)
            for param in params:
                is_written = param.get("IsOut") == "true" or param.get("IsRef") == "true"
                if is_written and argument_type(param.get("Type").rstrip("&")) not in ("any", "string"):
                    self.changing_methods.add(name)


class Operand(NamedTuple):
    lua: str
    type: str = ""
    # The value, if it is a constant.
    value: Json = None
    is_variable: bool = False


def argument_type(written: str) -> str:
    name = written.strip().lower()
    if _INTEGERS.fullmatch(name):
        return "integer"
    name = name.removeprefix("system.")
    if name in ("float", "double", "single"):
        return "number"
    return "boolean" if name in ("bool", "boolean") else "string" if name in ("string", "char*") else "any"


def split(text: str, separator: str) -> list[str]:
    """At the separators that are outside quotes and brackets."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(r'"[^"]*"|[(){}\[\],;|]', text):
        depth += (match[0] in "({[") - (match[0] in ")}]")
        if match[0] == separator and depth == 0:
            parts.append(text[start : match.start()])
            start = match.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def struct_fields(text: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in split(text.strip()[1:-1], ";"))
    return {name.strip(): value for name, _, value in pairs}


def list_items(text: str) -> list[str] | None:
    match = re.fullmatch(r"[0-9]+:(?!:)(.*)", text, re.DOTALL)
    return split(match[1], "|") if match else None


def constant(text: str, type: str = "", level: int = 0) -> Json:
    """An enum's value is its name, as text."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1]
    if argument_type(type) == "string" or level > _DEEPEST:
        return text
    if text.startswith("{") and text.endswith("}"):
        return {name: constant(value, "", level + 1) for name, value in struct_fields(text).items()}
    if (items := list_items(text)) is not None:
        return [constant(item, "", level + 1) for item in items]
    number, truth = as_number(text.removesuffix("f")), as_boolean(text)
    if number is not None and math.isfinite(number):
        return number
    return truth if truth is not None else None if text in ("null", "") else _STATUSES.get(text, text)


class Operands:
    """Translates for one tree, and declares the members that it meets on the owner."""

    def __init__(self, draft: Draft, meta: Meta, owner: Owner) -> None:
        self.draft, self.meta, self._owner = draft, meta, owner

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
        match = _CALL.fullmatch(text)
        return [self.lua(node, each) for each in split(match["arguments"], ",")] if match else []

    def is_value_type(self, operand: Operand) -> bool:
        is_table = isinstance(operand.value, dict | list)
        return is_table or operand.type.startswith("vector<") or operand.type in self.meta.structs

    def _operand(self, node: Node, text: str, level: int) -> Operand:
        text = text.strip()
        if level > _DEEPEST or len(text) > 20_000:
            raise Untranslatable("too many levels" if level else "too much text")
        if match := _CONSTANT.fullmatch(text):
            return self._literal(node, match["text"] or "", match["type"], level)
        if match := _MEMBER.fullmatch(text):
            lua, type = self._member(node, match), match["type"]
            if match["index"]:
                index = self._operand(node, match["index"], level + 1)
                lua += f"[{index.value + 1 if isinstance(index.value, int) else index.lua + ' + 1'}]"
                type = re.sub(r"^vector<(.*)>$", r"\1", type)
            return Operand(lua, type, is_variable=True)
        if match := _CALL.fullmatch(text):
            method = self.meta.owner.methods.get(match["name"])
            return Operand(
                self._call(node, match, level), "int" if method and method.type == "integer" else ""
            )
        if (match := _LOCAL.fullmatch(text)) and match["name"] in self.draft.variables:
            return Operand(self.draft.value_of(match["name"]), match["type"], is_variable=True)
        if not text:
            raise Untranslatable("no operand")
        if not re.fullmatch(r'".*"|\{.*\}|[0-9]+:.*|[-+\w.:]+', text, re.DOTALL):
            raise Untranslatable("an unknown form")
        return self._literal(node, text, "", level)

    def _literal(self, node: Node, text: str, type: str, level: int) -> Operand:
        # A struct's fields may be members.
        if text.startswith("{") and text.endswith("}") and re.search(r" [\w$:]+\.\w+::", text):
            fields = struct_fields(text).items()
            parts = (
                f"{lua_key(key)} = {self._operand(node, it or 'null', level + 1).lua}" for key, it in fields
            )
            return Operand("{ " + ", ".join(parts) + " }", type)
        value = constant(text, type)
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

    def _member(self, node: Node, match: re.Match[str]) -> str:
        name, instance = match["name"], self._instance(node, match["instance"])
        if instance == "self" and name in self.draft.variables:
            return self.draft.value_of(name)
        if instance == "self":
            self._owner.fields.setdefault(name, Member(argument_type(match["type"])))
        return lua_index(instance, name)

    def _call(self, node: Node, match: re.Match[str], level: int, first: str = "") -> str:
        name, texts = match["name"], split(match["arguments"], ",")
        if len(texts) > 2 * _DEEPEST:
            raise Untranslatable("too many arguments")
        arguments = [self._operand(node, each, level + 1).lua for each in texts]
        arguments[:1] = [first] if first else arguments[:1]
        if (name, len(arguments)) in _AGENT_METHODS and "behaviac::Agent::" + name in match[0]:
            return _AGENT_METHODS[name, len(arguments)].format(*arguments)
        if name in self.meta.changing_methods:
            self.draft.note(node, Look.BY_REFERENCE, name=name)
        instance = self._instance(node, match["instance"])
        if instance == "self":
            self._owner.methods.setdefault(name, Member(params=tuple(f"param{n}" for n in range(len(texts)))))
        if is_name(name):
            return f"{instance}:{name}({', '.join(arguments)})"
        return f"{instance}[{lua_string(name)}]({', '.join([instance, *arguments])})"


def method_name(text: str) -> str:
    match = _CALL.fullmatch(text)
    return match["name"] if match else ""


def as_statement(call: str) -> str:
    return f"local _ = {call}" if call[0] in "#(" else call
