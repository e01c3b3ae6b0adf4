"""The tables that a Lua file builds at its top level, as far as its text tells. Nothing is run."""

from __future__ import annotations

import operator
import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from treewright.lua.functions import Function, read_function
from treewright.lua.returns import statements

_DEEPEST, _LONGEST_TEXT = 60, 100_000
_ESCAPE = re.compile(rb"\\(?:(\d{1,3})|x(\w\w)|u\{(\w+)\}|z\s*|(.))", re.DOTALL)
_LETTERS = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_FUNCTIONS = ("function_definition", "function_declaration")


@dataclass(frozen=True, slots=True)
class Computed:
    """A value that only running the file would tell."""

    line: int
    is_function: bool = False
    # What is called to make it, as written.
    callee: str = ""
    function: Function | None = None


@dataclass(eq=False, slots=True)
class Table:
    line: int
    # Each is a Table, a Computed, or a plain value. Items have the keys 1, 2, ….
    fields: dict[str | int, Any] = field(default_factory=dict)
    lines: dict[str | int, int] = field(default_factory=dict)
    # The `---` comment above it.
    doc: str = ""
    # The lines that give it fields under a computed key, or in a loop or an `if`.
    unsure: list[int] = field(default_factory=list)
    # A field that held a table and was given another: the key, the old table and the new one's line.
    replaced: list[tuple[str | int, Table, int]] = field(default_factory=list)

    def put(self, key: object, value: Any, line: int) -> None:
        if not isinstance(key, str | int):
            self.unsure.append(line)
            return
        if isinstance(old := self.fields.get(key), Table) and old is not value:
            self.replaced.append((key, old, line))
        self.fields[key], self.lines[key] = value, line


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _part(node: Node, kind: str) -> list[Node]:
    return statements(next((child for child in node.named_children if child.type == kind), None))


class TopLevel:
    def __init__(self, root: Node) -> None:
        self._lines = [""] * root.start_point[0] + _text(root).split("\n")
        self.globals = Table(1)
        self.returned: Any = None
        # The globals that are assigned here; true for one whose old value is read first, as in `A = A or {}`.
        self.assigned: dict[str, bool] = {}
        # Every table that was given a local's name.
        self.named: list[tuple[str, Table]] = []
        self.functions: list[Function] = []
        self._locals: ChainMap[str, Any] = ChainMap()
        self._read: set[str] = set()
        self._run(root, is_sure=True)

    def _run(self, block: Node, is_sure: bool) -> None:
        if len(self._locals.maps) > _DEEPEST:
            return
        self._locals = self._locals.new_child()
        for each in statements(block):
            if each.type == "variable_declaration":
                self._declare(next(iter(_of_type(each, "assignment_statement")), each))
            elif each.type == "assignment_statement":
                for target, value in self._pairs(each):
                    self._assign(target, value, is_sure)
            elif each.type == "function_declaration" and (name := each.child_by_field_name("name")):
                function = self._function(each)
                if each.children[0].type == "local":
                    self._locals[_text(name)] = function
                else:
                    self._assign(name, function, is_sure)
            elif each.type == "return_statement" and is_sure:
                values = _part(each, "expression_list")
                self.returned = self._documented(self._value(values[0]), each) if values else None
            elif each.type == "block" or each.type.endswith("_statement"):
                self._run(each, is_sure and each.type in ("block", "do_statement"))
        self._locals = self._locals.parents

    def _pairs(self, statement: Node) -> list[tuple[Node, Any]]:
        targets = [each for each in _part(statement, "variable_list") if each.type != "attribute"]
        values = [self._documented(self._value(it), statement) for it in _part(statement, "expression_list")]
        return list(zip(targets, values + [Computed(line_of(statement))] * len(targets), strict=False))

    def _declare(self, statement: Node) -> None:
        for target, value in self._pairs(statement):
            self._locals[_text(target)] = value
            if isinstance(value, Table):
                self.named.append((_text(target), value))

    def _assign(self, target: Node, value: Any, is_sure: bool) -> None:
        line = line_of(target)
        is_function = isinstance(value, Computed) and value.is_function
        if target.type == "identifier":
            name = _text(target)
            if scope := next((each for each in self._locals.maps if name in each), None):
                scope[name] = value if is_sure else Computed(line)
                return
            self.assigned.setdefault(name, name in self._read)
            table, key = self.globals, name
        else:
            table, key = self._place(target, 0)
        if not isinstance(table, Table):
            return
        if is_sure or is_function:
            table.put(key, value, line)
        elif isinstance(value, Table) or not isinstance(key, str):
            table.unsure.append(line)
        else:
            table.put(key, Computed(line), line)

    def _place(self, index: Node, depth: int) -> tuple[Any, Any]:
        table, *keys = statements(index) or [index]
        if not keys:
            return None, None
        is_bracket = index.type == "bracket_index_expression"
        return self._value(table, depth), self._value(keys[0], depth) if is_bracket else _text(keys[0])

    def _value(self, node: Node, depth: int = 0) -> Any:
        kind, parts, unknown = node.type, statements(node), Computed(line_of(node))
        if (depth := depth + 1) > _DEEPEST:
            return unknown
        if kind in ("nil", "true", "false"):
            return {"nil": None, "true": True, "false": False}[kind]
        if kind in ("number", "string"):
            try:
                return number_of(_text(node)) if kind == "number" else string_of(node.text or b"")
            except (ValueError, OverflowError):
                return unknown
        if kind == "identifier":
            if (name := _text(node)) in self._locals:
                return self._locals[name]
            self._read.add(name)
            return self.globals.fields.get(name, unknown)
        if kind == "table_constructor":
            return self._table(node, depth)
        if kind in ("dot_index_expression", "bracket_index_expression"):
            table, key = self._place(node, depth)
            return table.fields.get(key, unknown) if isinstance(table, Table) else unknown
        if kind == "function_call" and len(parts) == 2:
            given = statements(parts[1])
            if _text(parts[0]) == "setmetatable" and given:
                return self._inheriting(*(self._value(each, depth) for each in given[:2]))
            return Computed(unknown.line, callee=_text(parts[0]))
        if kind == "parenthesized_expression" and parts:
            return self._value(parts[0], depth)
        if kind in ("unary_expression", "binary_expression"):
            sign = next((child.type for child in node.children if not child.is_named), "")
            return _operate(sign, [self._value(each, depth) for each in parts], unknown)
        return self._function(node) if kind in _FUNCTIONS else unknown

    def _function(self, node: Node) -> Computed:
        if function := read_function(node):
            self.functions.append(function)
        return Computed(line_of(node), is_function=True, function=function)

    @staticmethod
    def _inheriting(table: Any, meta: Any = None) -> Any:
        base = meta.fields.get("__index") if isinstance(meta, Table) else None
        if isinstance(table, Table) and isinstance(base, Table):
            table.fields, table.lines = base.fields | table.fields, base.lines | table.lines
        return table

    def _table(self, node: Node, depth: int) -> Table:
        table, items = Table(line_of(node)), 0
        for entry in _of_type(node, "field"):
            name, value = entry.child_by_field_name("name"), entry.child_by_field_name("value")
            if name is None:
                key = items = items + 1
            else:
                key = self._value(name, depth) if entry.children[0].type == "[" else _text(name)  # type: ignore[assignment]
            if value is not None:
                table.put(key, self._documented(self._value(value, depth), entry), line_of(entry))
        return table

    def _documented(self, value: Any, statement: Node) -> Any:
        row = statement.start_point[0]
        if isinstance(value, Table) and not value.doc and value.line > row:
            above = []
            while row > 0 and (line := self._lines[row - 1].strip()).startswith("--"):
                above.append(line)
                row -= 1
            # Without annotations and rules. In LDoc's style only the first line has three dashes.
            words = [line for line in reversed(above) if not re.match(r"-+\s*(@|\|)|-{4,}$", line)]
            first = next((place for place, line in enumerate(words) if line.startswith("---")), len(words))
            value.doc = "\n".join(line.lstrip("-").strip() for line in words[first:]).strip()
        return value


def _of_type(node: Node, kind: str) -> Iterator[Node]:
    return (child for child in node.named_children if child.type == kind)


def _operate(sign: str, values: list[Any], unknown: Computed) -> Any:
    if sign == "or" and isinstance(values[-1], Table):
        return values[0] if isinstance(values[0], Table) else values[-1]
    if sign == ".." and all(type(each) in (str, int) for each in values):
        text = "".join(map(str, values))
        return text if len(text) <= _LONGEST_TEXT else unknown
    if sign in _ARITHMETIC and all(type(each) in (int, float) and abs(each) < 2**53 for each in values):
        left, right = [0, *values][-2:]
        return unknown if sign == "/" and not right else _ARITHMETIC[sign](left, right)
    return unknown


def number_of(text: str) -> float:
    is_hex = text[:2].lower() == "0x"
    try:
        return int(text, 16 if is_hex else 10)
    except ValueError:
        return float.fromhex(text) if is_hex else float(text)


def string_of(token: bytes) -> str:
    if token.startswith(b"["):
        edge = token.index(b"[", 1) + 1
        return token[edge:-edge].removeprefix(b"\n").decode()
    return _ESCAPE.sub(_unescaped, token[1:-1]).decode()


def _unescaped(match: re.Match[bytes]) -> bytes:
    decimal, hexadecimal, point, letter = match.groups()
    if point:
        return chr(int(point, 16)).encode()
    if decimal or hexadecimal:
        return bytes([int(decimal) if decimal else int(hexadecimal, 16)])
    return bytes([_LETTERS.get(letter[0], letter[0])]) if letter else b""
