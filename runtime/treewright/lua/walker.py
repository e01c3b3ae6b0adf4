"""Walks a script's syntax tree with Lua's scoping rules, and notes what it uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import accumulate

from tree_sitter import Node

from treewright.lua.returns import statements
from treewright.lua.script import (
    CONTAINS,
    FALSE,
    STATUS_NAMES,
    TRUE,
    UNKNOWN,
    MemberUse,
    NameUse,
    Return,
    Script,
    TextCall,
    TextComparison,
)

INDEXES = {
    "dot_index_expression": "field",
    "bracket_index_expression": "field",
    "method_index_expression": "method",
}
COMPARISONS = ("==", "~=", "<", ">", "<=", ">=")


def text_of(node: Node) -> str:
    return (node.text or b"").decode("utf-8")


def part(node: Node, name: str) -> Node:
    found = node.child_by_field_name(name)
    assert found is not None
    return found


def plain_string(node: Node) -> str | None:
    """The value of a string literal that has no escapes."""
    if node.type != "string":
        return None
    content = node.child_by_field_name("content")
    text = text_of(content) if content else ""
    return None if "\\" in text else text


def _calculates_with(node: Node, operand: Node) -> bool:
    """Whether the expression is sure to raise if the operand is nil."""
    if node.type == "binary_expression":
        operator = next(child.type for child in node.children if not child.is_named)
        if operator in ("and", "or", "==", "~="):
            return False
        if any(each.text == operand.text for each in node.named_children):
            return True
    elif node.type not in ("parenthesized_expression", "function_call", "arguments"):
        return False
    return any(_calculates_with(each, operand) for each in node.named_children)


class Walker:
    def __init__(self, script: Script, shift: int) -> None:
        self._script = script
        self._shift = shift
        self._declared: list[str] = []
        # Where the innermost function's locals start in `_declared`, and how many functions deep it is.
        self._first_local = 0
        self._functions = 0
        self._blocks = -1
        self._depth = 0
        self._characters: dict[int, int] | None = None
        if not script.body.isascii():
            sizes = (len(character.encode("utf-8", "replace")) for character in script.body)
            self._characters = {byte: n for n, byte in enumerate(accumulate(sizes, initial=0))}

    def offset(self, byte: int) -> int:
        byte = max(byte - self._shift, 0)
        return byte if self._characters is None else self._characters[byte]

    def span(self, node: Node) -> tuple[int, int]:
        return self.offset(node.start_byte), self.offset(node.end_byte)

    def block(self, node: Node | None, names: Iterable[str] = (), then: Node | None = None) -> None:
        """Walk a scope that starts with `names` declared. `then` is the condition of a `repeat`."""
        outer = len(self._declared)
        self._blocks += 1
        if self._blocks > self._script.blocks:
            self._script.blocks = self._blocks
        if names:
            self._declare(names)
        for child in node.named_children if node else ():
            if child.type == "function_call":
                self._call(child, is_read=False)
            else:
                self._visit(child)
        if then:
            self._visit(then)
        self._blocks -= 1
        del self._declared[outer:]

    def _visit(self, node: Node) -> None:
        self._depth += 1
        if self._depth > self._script.depth:
            self._script.depth = self._depth
        if handler := _HANDLERS.get(node.type):
            handler(self, node)
        else:
            for child in node.named_children:
                self._visit(child)
        self._depth -= 1

    def _declare(self, names: Iterable[str]) -> None:
        self._declared.extend(names)
        self._script.locals = max(self._script.locals, len(self._declared) - self._first_local)

    def _use(self, node: Node, how: str) -> str | None:
        """Note a use of an identifier, and give its name if the script has not declared it."""
        name = text_of(node)
        if name in self._declared:
            return None
        self._script.names.append(NameUse(name, node.start_point[0] + 1, self.offset(node.start_byte), how))
        return name

    def _place(self, node: Node, how: str) -> str | None:
        """Walk something that is read, written or called."""
        kind = node.type
        if kind == "identifier":
            return self._use(node, how)
        if kind == "function_call":
            self._call(node, is_read=False)
        elif kind in INDEXES:
            self._index(node, kind, how)
        else:
            self._visit(node)
        return None

    def _index(self, node: Node, kind: str, how: str) -> None:
        table, key_node = part(node, "table"), part(node, INDEXES[kind])
        in_brackets = kind == "bracket_index_expression"
        key = plain_string(key_node) if in_brackets else text_of(key_node)
        base = self._place(table, "read" if key is None else "member")
        if base and key is not None:
            how = "method" if how == "call" and kind == "method_index_expression" else how
            line = key_node.start_point[0] + 1
            self._script.members.append(MemberUse(base, key, line, *self.span(key_node), how))
        if in_brackets:
            self._visit(key_node)

    def _read(self, node: Node) -> None:
        if self._place(node, "read") not in (*STATUS_NAMES, "self") and not self._functions:
            self._script.reads.append(self.span(node))

    def _call(self, node: Node, is_read: bool = True) -> None:
        self._script.has_call = True
        self._script.calls += 1
        if is_read and not self._functions:
            self._script.reads.append(self.span(node))
        function = self._place(part(node, "name"), "call")
        arguments = statements(part(node, "arguments"))
        if function and arguments and (text := plain_string(arguments[0])) is not None:
            line = arguments[0].start_point[0] + 1
            self._script.text_calls.append(TextCall(function, text, line, *self.span(arguments[0])))
        if len(arguments) == 2 and text_of(part(node, "name")) == CONTAINS:
            self._compare(*arguments)
        # Each argument holds a register, as a level of nesting does.
        self._depth += len(arguments)
        for argument in arguments:
            self._visit(argument)
        self._depth -= len(arguments)

    def _binary(self, node: Node) -> None:
        if any(child.type in ("==", "~=") for child in node.children):
            left, right = part(node, "left"), part(node, "right")
            self._compare(*((right, left) if left.type == "string" else (left, right)))
        for child in node.named_children:
            self._visit(child)

    def _compare(self, subject: Node, value: Node) -> None:
        if subject.type not in INDEXES or (text := plain_string(value)) is None:
            return
        table, field = part(subject, "table"), part(subject, INDEXES[subject.type])
        key = plain_string(field) if subject.type == "bracket_index_expression" else text_of(field)
        if table.type == "identifier" and key is not None and text_of(table) not in self._declared:
            line = value.start_point[0] + 1
            self._script.text_comparisons.append(
                TextComparison(text_of(table), key, text, line, *self.span(value))
            )

    def _assignment(self, node: Node) -> None:
        targets, values = statements(node)
        for target in statements(targets):
            self._place(target, "write")
        for target, value in zip(statements(targets), statements(values), strict=False):
            if target.type in INDEXES and _calculates_with(value, target):
                self._script.adjusted.append(self.span(part(target, INDEXES[target.type])))
        self._visit(values)

    def _declaration(self, node: Node) -> None:
        inner = statements(node)[-1]
        names = inner
        if inner.type == "assignment_statement":
            names, values = statements(inner)
            self._visit(values)
        if node.children[0].type == "global":
            self._script.needs_function = True
        else:
            self._declare(text_of(name) for name in names.named_children if name.type == "identifier")

    def _function(self, node: Node) -> None:
        self._script.has_function = True
        names = [text_of(name) for name in part(node, "parameters").children_by_field_name("name")]
        if target := node.child_by_field_name("name"):
            if node.children[0].type == "local":
                self._declare([text_of(target)])
            else:
                self._script.needs_function |= node.children[0].type == "global"
                self._place(target, "write")
                names += ["self"] if target.type == "method_index_expression" else []
        outer, self._first_local = self._first_local, len(self._declared)
        self._functions += 1
        self.block(node.child_by_field_name("body"), names)
        self._functions -= 1
        self._first_local = outer

    def _for(self, node: Node) -> None:
        variables, *values = statements(part(node, "clause"))
        for value in values:
            self._visit(value)
        if variables.type != "identifier":
            # The loop calls its iterator.
            self._script.has_call = True
            self._script.calls += 1
        names = [variables] if variables.type == "identifier" else statements(variables)
        self.block(node.child_by_field_name("body"), [text_of(name) for name in names])

    def _repeat(self, node: Node) -> None:
        self.block(node.child_by_field_name("body"), then=part(node, "condition"))

    def _branch(self, node: Node) -> None:
        # An empty body has no node, and is a block all the same.
        self._script.blocks = max(self._script.blocks, self._blocks + 1)
        for child in node.named_children:
            self._visit(child)

    def _field(self, node: Node) -> None:
        if node.children[0].type == "[":
            self._visit(part(node, "name"))
        self._visit(part(node, "value"))

    def _return(self, node: Node) -> None:
        values = [value for group in statements(node) for value in statements(group)]
        for value in values:
            self._visit(value)
        if self._functions:
            return
        keyword_end = self.offset(node.start_byte + len("return"))
        self._script.returns.append(
            Return(
                self.offset(node.start_byte),
                keyword_end,
                self.offset(values[-1].end_byte) if values else keyword_end,
                self._outcomes(values[0]) if values else frozenset(),
                len(values) == 1 and values[0].type in ("function_call", "vararg_expression"),
            )
        )

    def _outcomes(self, node: Node) -> frozenset[str]:
        kind = node.type
        if kind == "parenthesized_expression":
            return self._outcomes(statements(node)[0])
        if kind in ("true", "false", "nil"):
            return frozenset([TRUE if kind == "true" else FALSE])
        if kind == "identifier" and (name := text_of(node)) in STATUS_NAMES and name not in self._declared:
            return frozenset([STATUS_NAMES[name]])
        if (text := plain_string(node)) in STATUS_NAMES.values():
            return frozenset([str(text)])
        if kind in ("binary_expression", "unary_expression"):
            operator = next(child.type for child in node.children if not child.is_named)
            if operator == "not" or operator in COMPARISONS:
                return frozenset([TRUE, FALSE])
            if operator in ("and", "or"):
                left, right = self._outcomes(part(node, "left")), self._outcomes(part(node, "right"))
                return right | (left - {FALSE} if operator == "or" else {FALSE})
        return frozenset([UNKNOWN])

    def _string(self, node: Node) -> None:
        if node.start_point[0] != node.end_point[0] or b"\r" in (node.text or b""):
            self._script.has_long_text = True

    def _own_function_only(self, node: Node) -> None:
        self._script.needs_function = True


_HANDLERS: dict[str, Callable[[Walker, Node], None]] = {
    "block": Walker.block,
    "identifier": Walker._read,
    "dot_index_expression": Walker._read,
    "bracket_index_expression": Walker._read,
    "function_call": Walker._call,
    "binary_expression": Walker._binary,
    "assignment_statement": Walker._assignment,
    "variable_declaration": Walker._declaration,
    "function_declaration": Walker._function,
    "function_definition": Walker._function,
    "for_statement": Walker._for,
    "repeat_statement": Walker._repeat,
    "do_statement": Walker._branch,
    "if_statement": Walker._branch,
    "while_statement": Walker._branch,
    "field": Walker._field,
    "return_statement": Walker._return,
    "string": Walker._string,
    "vararg_expression": Walker._own_function_only,
    "goto_statement": Walker._own_function_only,
    "label_statement": Walker._own_function_only,
    "implicit_variable_declaration": Walker._own_function_only,
}
