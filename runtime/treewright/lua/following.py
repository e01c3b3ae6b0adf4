"""Follows values through scripts without running them, and notes how each is used and compared.

Every branch is taken once. Calls lead into the functions whose text is known.
"""

from __future__ import annotations

from collections import ChainMap, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from treewright.lua.analysis import parse
from treewright.lua.formulas import (
    COMPARE,
    EITHER,
    ITEM,
    UNKNOWN,
    Formula,
    Name,
    Path,
    Term,
    either,
)
from treewright.lua.returns import statements
from treewright.lua.tables import number_of, string_of
from treewright.lua.walker import INDEXES, part, text_of

Scope: TypeAlias = ChainMap[str, Term]
_CONSTANTS = {"true": True, "false": False, "nil": None}
_TEXT_METHODS = ("find", "match", "gmatch", "gsub", "sub", "lower", "upper", "len", "format", "byte", "rep")
_DEEPEST_CALL, _MOST_CALLS = 5, 200


class Use(Enum):
    READ = auto()
    TRUTH = auto()
    NUMBER = auto()
    TEXT = auto()
    LIST = auto()
    STATUS = auto()
    SECONDS = auto()
    CALLED = auto()
    # Given to a function whose text is not known.
    PASSED = auto()


class Comparison(NamedTuple):
    sign: str
    left: Term
    right: Term


@dataclass(frozen=True, slots=True, eq=False)
class Function:
    node: Node
    scope: Scope


class Follower:
    """The caller empties `uses` and `comparisons` as it likes. `stored` is what was assigned to names."""

    def __init__(self) -> None:
        self.uses: list[tuple[Use, Term]] = []
        self.comparisons: list[Comparison] = []
        self.stored: dict[Path, list[Term]] = defaultdict(list)
        # Each call that is assigned to several places, with the text of a place after its first result.
        self.later_results: list[tuple[Term, str]] = []
        self._returned: list[list[Term]] = []
        self._calls = 0

    def run(self, chunk: str, names: dict[str, Term]) -> Term:
        """Gives what the chunk returns. A Python function among the names gets its call's terms."""
        root, self._calls = parse(chunk), 0
        with suppress(RecursionError):
            return UNKNOWN if root.has_error else self._body(root, ChainMap({}, names))
        return UNKNOWN

    def call(self, function: Function, arguments: list[Term]) -> Term:
        if not self._returned:
            self._calls = 0
        self._calls += 1
        if len(self._returned) > _DEEPEST_CALL or self._calls > _MOST_CALLS:
            return UNKNOWN
        names = [text_of(name) for name in part(function.node, "parameters").children_by_field_name("name")]
        if (own := function.node.child_by_field_name("name")) and own.type == "method_index_expression":
            names.insert(0, "self")
        given = dict.fromkeys(names) | dict(zip(names, arguments, strict=False))
        return self._body(function.node.child_by_field_name("body"), function.scope.new_child(given))

    def use(self, use: Use, term: Term) -> Term:
        self.uses.append((use, term))
        return term

    def index(self, table: Term, key: Term) -> Term:
        if isinstance(table, Name):
            return Name((*table.path, key if isinstance(key, str) else ITEM))
        if isinstance(table, dict):
            if isinstance(key, str | int | float) and key != ITEM:
                return table.get(key)
            return either(list(table.values()))
        if isinstance(table, Formula) and table.sign == EITHER:
            plain = [each for each in table.operands if isinstance(each, Name | dict)]
            return either([self.index(each, key) for each in plain])
        return UNKNOWN

    def _body(self, block: Node | None, scope: Scope) -> Term:
        returned: list[Term] = []
        self._returned.append(returned)
        try:
            if block:
                self._term(block, scope)
        finally:
            self._returned.pop()
        return either(returned)

    def _term(self, node: Node, scope: Scope) -> Term:
        if node.type in _CONSTANTS:
            return _CONSTANTS[node.type]
        if handler := _HANDLERS.get(node.type):
            return handler(self, node, scope)
        inner, condition = scope.new_child(), node.child_by_field_name("condition")
        for child in statements(node):
            term = self._term(child, inner)
            if child == condition:
                self.use(Use.TRUTH, term)
        return UNKNOWN

    def _terms(self, node: Node, scope: Scope) -> list[Term]:
        return [self._term(child, scope) for child in statements(node)]

    def _literal(self, node: Node, _scope: Scope) -> Term:
        with suppress(ValueError, OverflowError):
            return number_of(text_of(node)) if node.type == "number" else string_of(node.text or b"")
        return UNKNOWN

    def _identifier(self, node: Node, scope: Scope) -> Term:
        return scope.get(text_of(node), UNKNOWN)

    def _key(self, node: Node, scope: Scope) -> Term:
        key = part(node, INDEXES[node.type])
        return self._term(key, scope) if node.type == "bracket_index_expression" else text_of(key)

    def _member(self, node: Node, scope: Scope) -> Term:
        table, key = self._term(part(node, "table"), scope), self._key(node, scope)
        if isinstance(table, dict) and isinstance(key, Name | Formula):
            self.comparisons += (Comparison("==", key, each) for each in table)
        return self.use(Use.READ, self.index(table, key))

    def _table(self, node: Node, scope: Scope) -> Term:
        table: dict[Term, Term] = {}
        for entry in statements(node):
            key: Term = len(table) + 1
            if name := entry.child_by_field_name("name"):
                key = self._term(name, scope) if entry.children[0].type == "[" else text_of(name)
            value = self._term(part(entry, "value"), scope)
            if isinstance(key, str | int | float):
                table[key] = value
        return table

    def _unary(self, node: Node, scope: Scope) -> Term:
        sign, operand = node.children[0].type, self._term(part(node, "operand"), scope)
        self.use({"not": Use.TRUTH, "#": Use.LIST}.get(sign, Use.NUMBER), operand)
        return {"-": Formula("-", (0, operand)), "#": Formula("#", (operand,))}.get(sign, UNKNOWN)

    def _binary(self, node: Node, scope: Scope) -> Term:
        sign, first = next(child.type for child in node.children if not child.is_named), part(node, "left")
        left, right = self._term(first, scope), self._term(part(node, "right"), scope)
        if sign in ("and", "or"):
            # In `a and b or c`, only `a` is meant as a test.
            if sign == "and" or not any(child.type == "and" for child in first.children):
                self.use(Use.TRUTH, left)
            return right if sign == "and" else either([left, right])
        if sign not in ("==", "~="):
            for operand in (left, right):
                self.use(Use.TEXT if sign == ".." else Use.NUMBER, operand)
        if sign not in COMPARE:
            return Formula(sign, (left, right))
        self.comparisons.append(Comparison(sign, left, right))
        return UNKNOWN

    def _call(self, node: Node, scope: Scope) -> Term:
        name, given = part(node, "name"), part(node, "arguments")
        arguments = self._terms(given, scope)
        library, _, short = text_of(name).rpartition(".")
        if name.type == "method_index_expression":
            holder, method = self._term(part(name, "table"), scope), self._key(name, scope)
            if method in _TEXT_METHODS and holder != Name(("self",)) and not isinstance(holder, dict):
                return self._on_text(method, [holder, *arguments])
            function, arguments = self.index(holder, method), [holder, *arguments]
        elif library == "string" and arguments:
            return self._on_text(short, arguments)
        elif library == "math":
            return Formula(short, tuple(self.use(Use.NUMBER, each) for each in arguments))
        else:
            function = self._term(name, scope)
        if isinstance(function, Function):
            return self.call(function, arguments)
        if callable(function):
            return function(*arguments)
        if function is UNKNOWN and short in ("ipairs", "pairs", "next") and arguments:
            return self.use(Use.LIST, arguments[0])
        if function is UNKNOWN and short in ("setmetatable", "assert", "tonumber") and arguments:
            return arguments[0]
        if function is UNKNOWN:
            self.uses += ((Use.PASSED, each) for each in arguments)
        elif isinstance(function, Name) and function.path[0] == "self":
            self.uses += ((Use.READ, each) for each in arguments)
        return self.use(Use.CALLED, function)

    def _on_text(self, method: str, arguments: list[Term]) -> Term:
        text = self.use(Use.TEXT, arguments[0])
        if method in ("find", "match") and len(arguments) > 1 and isinstance(arguments[1], str):
            self.comparisons.append(Comparison("==", text, arguments[1].strip("^$")))
        return text if method in ("lower", "upper", "sub") else UNKNOWN

    def _assign(self, target: Node, value: Term, scope: Scope) -> None:
        if target.type == "identifier":
            name = text_of(target)
            holder = next((each for each in scope.maps if name in each), scope.maps[-1])
            holder[name] = value if holder.get(name) is None else either([value, holder[name]])
        elif target.type in INDEXES:
            table, key = self._term(part(target, "table"), scope), self._key(target, scope)
            if isinstance(table, dict) and isinstance(key, str | int):
                table[key] = value
            elif isinstance(place := self.index(table, key), Name):
                self.stored[place.path].append(value)

    def _pairs(self, node: Node, scope: Scope) -> list[tuple[Node, Term]]:
        targets, values = statements(node)
        places = [each for each in statements(targets) if each.type != "attribute"]
        terms = self._terms(values, scope)
        if terms and statements(values)[-1].type == "function_call":
            self.later_results += ((terms[-1], text_of(each)) for each in places[len(terms) :])
        return list(zip(places, terms + [UNKNOWN] * len(places), strict=False))

    def _assignment(self, node: Node, scope: Scope) -> None:
        for target, value in self._pairs(node, scope):
            self._assign(target, value, scope)

    def _declaration(self, node: Node, scope: Scope) -> None:
        inner = statements(node)[-1]
        if inner.type == "assignment_statement":
            scope.update({text_of(name): value for name, value in self._pairs(inner, scope)})
        else:
            scope.update(dict.fromkeys(map(text_of, statements(inner))))

    def _function(self, node: Node, scope: Scope) -> Term:
        function = Function(node, scope)
        if name := node.child_by_field_name("name"):
            if node.children[0].type == "local":
                scope[text_of(name)] = None
            self._assign(name, function, scope)
        return function

    def _for(self, node: Node, scope: Scope) -> None:
        variables, *values = statements(part(node, "clause"))
        if variables.type == "identifier":
            self.uses += [(Use.NUMBER, self._term(each, scope)) for each in values]
            names: dict[str, Term] = {text_of(variables): UNKNOWN}
        else:
            key, *others = map(text_of, statements(variables))
            item = self.index(self._terms(values[0], scope)[0], ITEM)
            names = {key: UNKNOWN} | dict.fromkeys(others, item)
        if body := node.child_by_field_name("body"):
            self._term(body, scope.new_child(names))

    def _return(self, node: Node, scope: Scope) -> None:
        for values in statements(node):
            self._returned[-1] += self._terms(values, scope)[:1]


_HANDLERS: Mapping[str, Callable[[Follower, Node, Scope], Term]] = {
    "number": Follower._literal,
    "string": Follower._literal,
    "identifier": Follower._identifier,
    "parenthesized_expression": lambda self, node, scope: self._terms(node, scope)[0],
    "dot_index_expression": Follower._member,
    "bracket_index_expression": Follower._member,
    "table_constructor": Follower._table,
    "unary_expression": Follower._unary,
    "binary_expression": Follower._binary,
    "function_call": Follower._call,
    "assignment_statement": Follower._assignment,
    "variable_declaration": Follower._declaration,
    "function_declaration": Follower._function,
    "function_definition": Follower._function,
    "for_statement": Follower._for,
    "return_statement": Follower._return,
}
