"""What one Lua file defines, and what it puts into which table. The file is never run."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

import tree_sitter_lua
from tree_sitter import Language, Node, Query, QueryCursor

from treewright.files.game_lua.annotations.comments import DEFINING, read_tags
from treewright.lua.analysis import parse
from treewright.model import Json

_PATH = re.compile(r"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)*")
_BY_TEXT = re.compile(r"""\[\s*["'](\w+)["']\s*\]""")
_REQUIRE = re.compile(r"""require\s*\(?\s*["']([^"']+)["']\s*\)?""")
_DEFINES = re.compile(r"@(?:class|alias|enum)\b")
_CONSTRUCTORS = ("new", "init", "_init", "__init", "initialize", "create", "ctor", "constructor")
_TESTS = ("==", "~=", "<", ">", "<=", ">=", "not")


class Definition(NamedTuple):
    """A `@class`, `@alias` or `@enum`."""

    tag: str
    name: str
    line: int
    # Its part of the comment block.
    comment: str
    # The keys and values of an enum's table. A computed value is None.
    entries: list[tuple[str, Json]]


class Assignment(NamedTuple):
    """A value or a function that is put into a table."""

    # "class NAME", "global PATH" or "module NAME".
    table: str
    name: str
    comment: str
    # A type expression for the value; empty if it is not plain to see.
    type: str
    # The literal that it starts with.
    initial: Json
    # None unless it is a function. A method's begin with "self".
    params: list[str] | None


class Facts(NamedTuple):
    definitions: list[Definition]
    assignments: list[Assignment]
    # From "global PATH", or "return" for what the file returns, to "class NAME".
    tables: dict[str, str]
    # The line and column of the first syntax error; empty for none.
    error: list[int]


@cache
def _query() -> Query:
    return Query(
        Language(tree_sitter_lua.language()),
        """(comment) @comment
        [(function_declaration) (function_definition) (assignment_statement) (return_statement)
         (variable_declaration (variable_list))] @code
        (function_call name: (identifier) @called)""",
    )


def scan(text: str) -> Facts:
    root = parse(text)
    found = QueryCursor(_query()).captures(root)
    scanner = _Scanner(text.encode("utf-8", "replace").split(b"\n"), found.get("comment", []))
    calls = [each.parent for each in found.get("called", ()) if each.text == b"setmetatable" and each.parent]
    for node in sorted([*found.get("code", ()), *calls], key=lambda each: each.start_byte):
        scanner.visit(node)
    return scanner.facts(_first_error(root) if root.has_error else [])


def _first_error(node: Node) -> list[int]:
    while inner := next((each for each in node.children if each.has_error), None):
        node = inner
    return [node.start_point[0] + 1, node.start_point[1] + 1]


def _text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _items(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type not in ("comment", "attribute")] if node else []


def _path(node: Node | None) -> list[str]:
    """The names in `a.b:c`; none for any other expression."""
    text = _text(node)
    text = _BY_TEXT.sub(r".\1", text) if "[" in text else text
    return text.replace(":", ".").split(".") if _PATH.fullmatch(text) else []


def _literal(node: Node | None) -> Json:
    kind = node.type if node else ""
    if kind in ("true", "false"):
        return kind == "true"
    if node and kind == "string":
        text = _text(node.child_by_field_name("content"))
        return None if "\\" in text else text
    if kind in ("number", "unary_expression"):
        text = _text(node)
        if re.fullmatch(r"-?(?:[0-9]{1,18}|0[xX][0-9a-fA-F]{1,15})", text):
            return int(text, 16 if "x" in text.lower() else 10)
        if re.fullmatch(r"-?[0-9]{0,18}\.?[0-9]{1,18}(?:[eE][-+]?[0-9]{1,2})?", text):
            return float(text)
    return None


def _entries(table: Node | None) -> list[tuple[str, Node, Node | None]]:
    """The named fields of a table constructor, and their values."""
    entries = []
    for field in _items(table) if table and table.type == "table_constructor" else ():
        key = field.child_by_field_name("name")
        name = _literal(key) if field.children and field.children[0].type == "[" else _text(key)
        if name and isinstance(name, str):
            entries.append((name, field, field.child_by_field_name("value")))
    return entries


def _params(function: Node) -> list[str]:
    return [_text(each) for each in _items(function.child_by_field_name("parameters"))]


class _Name(NamedTuple):
    # The byte at which its scope ends.
    end: int
    table: str
    # From its `@param`.
    type: str = ""


class _Scanner:
    def __init__(self, lines: list[bytes], comments: list[Node]) -> None:
        # By the row below each block, and by the row of a comment that follows code.
        self.above: dict[int, str] = {}
        self.beside: dict[int, str] = {}
        self.definitions: list[Definition] = []
        # The class or enum that the statement on a row stands for.
        self.defined: dict[int, Definition] = {}
        self.assignments: list[Assignment] = []
        self.names: dict[str, list[_Name]] = {}
        # Tables that turn out to be other tables, or classes.
        self.same: dict[str, str] = {}
        # The functions around the current statement: where each ends, and whether it is a constructor.
        self.functions: list[tuple[int, bool]] = []
        self.entered: set[int] = set()
        self.at = 0
        self._read_comments(lines, comments)

    def _read_comments(self, lines: list[bytes], comments: list[Node]) -> None:
        for node in sorted(comments, key=lambda each: each.start_byte):
            (row, column), text = node.start_point, _text(node)
            if long := re.fullmatch(r"--\[(=*)\[(.*)\]\1\]", text, re.DOTALL):
                # Code that is commented out keeps its dashes, and so defines nothing.
                text = long[2]
            elif text.startswith("---"):
                text = text[3:]
            else:
                # After two dashes a tag is LDoc's, in which no type follows a parameter's name.
                text = "" if text[2:].lstrip().startswith(("@", "|", "---")) else text[2:]
            if lines[row][:column].strip():
                self.beside[row] = text
            else:
                before = self.above.pop(row, None)
                self.above[node.end_point[0] + 1] = text if before is None else f"{before}\n{text}"
        for row, block in self.above.items():
            if _DEFINES.search(block):
                self._define(row, block)

    def _define(self, row: int, block: str) -> None:
        lines = block.split("\n")
        tags = [tag for tag in read_tags(block)[0] if tag.name in DEFINING and tag.heading()[1]]
        for tag, end in zip(tags, [*(each.offset for each in tags[1:]), len(lines)], strict=False):
            comment = "\n".join(lines[tag.offset : end])
            found = Definition(tag.name, tag.heading()[1], row - len(lines) + tag.offset + 1, comment, [])
            self.definitions.append(found)
            if tag.name != "alias":
                self.defined[row] = found

    def facts(self, error: list[int]) -> Facts:
        placed = (each._replace(table=self._settled(each.table)) for each in self.assignments)
        tables = {name: self._settled(name) for name in self.same if name.startswith(("global ", "return"))}
        return Facts(
            self.definitions,
            [each for each in placed if not each.table.startswith("local ")],
            {name: table for name, table in tables.items() if table.startswith("class ")},
            error,
        )

    def _settled(self, table: str) -> str:
        seen = set()
        while table in self.same and table not in seen:
            seen.add(table)
            table = self.same[table]
        return table

    def _name(self, name: str) -> _Name | None:
        scopes = self.names.get(name)
        while scopes and scopes[-1].end <= self.at:
            scopes.pop()
        return scopes[-1] if scopes else None

    def _table(self, path: list[str]) -> str:
        path = path[1:] if path[0] == "_G" and len(path) > 1 else path
        local = self._name(path[0])
        return ".".join([local.table if local else f"global {path[0]}", *path[1:]])

    def _declare(self, name: str, end: int, table: str = "", declared: str = "") -> None:
        self.names.setdefault(name, []).append(_Name(end, table or f"local {name} {self.at}", declared))

    def _comment(self, node: Node) -> str:
        above, beside = self.above.get(node.start_point[0]), self.beside.get(node.start_point[0])
        return "\n".join(filter(None, ["" if node.start_point[0] in self.defined else above, beside]))

    def visit(self, node: Node) -> None:
        self.at, kind = node.start_byte, node.type
        while self.functions and self.functions[-1][0] <= self.at:
            self.functions.pop()
        if kind == "function_declaration":
            name = node.child_by_field_name("name")
            is_method = name is not None and name.type == "method_index_expression"
            path = _path(name)
            table = self._table(path[:-1]) if len(path) > 1 else ""
            self._enter(node, table, path[-1] if path else "", self._comment(node), is_method)
        elif kind == "function_definition":
            if node.id not in self.entered:
                self._enter(node, "", "", "")
        elif kind == "function_call":
            self._set_metatable(_items(node.child_by_field_name("arguments")))
        elif kind == "return_statement":
            values = [value for each in _items(node) for value in _items(each)]
            if values and not self.functions:
                self._bind("return", node, values[0])
        else:
            self._assign(node)

    def _enter(self, function: Node, table: str, name: str, comment: str, is_method: bool = False) -> None:
        params = ["self"] * is_method + _params(function)
        if table:
            self.assignments.append(Assignment(table, name, comment, "", None, params))
        declared = dict(re.findall(r"@param\s+(\w+)(.*)", comment))
        for param in params:
            kind = declared.get(param, "")
            kind = f"nil|{kind[1:]}" if kind.startswith("?") else kind
            self._declare(param, function.end_byte, table if param == "self" else "", kind)
        self.functions.append((function.end_byte, name in _CONSTRUCTORS))

    def _assign(self, node: Node) -> None:
        targets, *given = _items(node) or [node]
        values = _items(given[0]) if given else []
        parent = node.parent
        local = parent if parent and parent.type == "variable_declaration" else None
        local = node if node.type == "variable_declaration" else local
        for index, target in enumerate(_items(targets)):
            value = values[index] if index < len(values) else None
            if not (path := _path(target)):
                continue
            if local and local.parent:
                table = f"local {path[0]} {self.at}"
                self._bind(table, node, value, index == 0)
                self._declare(path[0], local.parent.end_byte, table)
                continue
            if len(path) == 1 or not self.functions or node.start_point[0] in self.defined:
                self._bind(self._table(path), node, value, index == 0)
            if len(path) > 1:
                self._put(self._table(path[:-1]), path[-1], node, value)

    def _bind(self, table: str, statement: Node, value: Node | None, is_first: bool = True) -> None:
        """Note which table a name stands for, and what its constructor puts into it."""
        defined = self.defined.get(statement.start_point[0]) if is_first else None
        if defined and defined.tag == "enum":
            defined.entries.extend((name, _literal(each)) for name, _, each in _entries(value))
            return
        call = value if value and value.type == "function_call" else None
        arguments = _items(call.child_by_field_name("arguments")) if call else []
        has_metatable = bool(call and _text(call.child_by_field_name("name")) == "setmetatable")
        if defined:
            self.same[table] = f"class {defined.name}"
            if value and value.type == "identifier":
                self.same.setdefault(self._table([_text(value)]), table)
        elif call and (module := _REQUIRE.fullmatch(_text(call))):
            self.same.setdefault(table, f"module {module[1].replace('/', '.')}")
        elif has_metatable and len(arguments) == 2:
            if path := (self.functions and _path(arguments[1])) or _path(arguments[0]):
                self.same.setdefault(table, self._table(path))
        elif value and value.type in ("identifier", "dot_index_expression") and (path := _path(value)):
            self.same.setdefault(table, self._table(path))
        self._fill(table, arguments[0] if defined and has_metatable and arguments else value)

    def _set_metatable(self, arguments: list[Node]) -> None:
        """Inside a function, `setmetatable(object, Class)` makes an instance."""
        if self.functions and len(arguments) == 2 and (path := _path(arguments[1])):
            if (local := self._name(_text(arguments[0]))) is not None:
                self.same.setdefault(local.table, self._table(path))
            self._fill(self._table(path), arguments[0])

    def _fill(self, table: str, constructor: Node | None) -> None:
        for name, field, value in _entries(constructor):
            is_alone = constructor is not None and field.start_point[0] != constructor.start_point[0]
            self._put(table, name, field if is_alone else None, value)

    def _put(self, table: str, name: str, commented: Node | None, value: Node | None) -> None:
        comment = self._comment(commented) if commented else ""
        if value and value.type == "function_definition":
            if commented and commented.type == "assignment_statement":
                self.entered.add(value.id)
                self._enter(value, table, name, comment)
            else:
                self.assignments.append(Assignment(table, name, comment, "", None, _params(value)))
            return
        is_initial = not self.functions or self.functions[-1][1]
        initial = _literal(value) if is_initial else None
        self.assignments.append(Assignment(table, name, comment, self._type(value), initial, None))

    def _type(self, value: Node | None) -> str:
        if value is None:
            return ""
        if value.type == "identifier":
            return local.type if (local := self._name(_text(value))) else ""
        if value.type in ("binary_expression", "unary_expression"):
            operator = next((each.type for each in value.children if not each.is_named), "")
            if operator in _TESTS:
                return "boolean"
            is_number = operator == "#" or _literal(value) is not None
            return "number" if is_number else "string" if operator == ".." else ""
        plain = {"true": "boolean", "false": "boolean", "table_constructor": "table"}
        return value.type if value.type in ("number", "string", "nil") else plain.get(value.type, "")
