"""Finds where a script's reason may come from: the text after false, nil or FAILURE."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from tree_sitter import Node

from treewright.lua.analysis import analyse, parse
from treewright.lua.returns import statements
from treewright.lua.script import Role
from treewright.lua.walker import Walker

Span = tuple[int, int]
_FUNCTIONS = ("function_definition", "function_declaration")
_OPEN = ("function_call", "vararg_expression")
_ONLY_FORMATS = re.compile(
    rb"""tostring|string\.format|math\.(?:floor|ceil|abs|min|max)|\(\s*(?:"[^"]*"|'[^']*')\s*\):format"""
)


@dataclass(slots=True)
class Reasons:
    """Spans of a script's body."""

    # The values of each `return` that may give a reason.
    returns: list[Span] = field(default_factory=list)
    # Calls whose second result `and`, `or` or brackets would drop.
    calls: list[Span] = field(default_factory=list)
    # The left sides of `and` that hold such calls. Once one is true, its calls have decided nothing.
    conditions: list[Span] = field(default_factory=list)
    # Reasons that do nothing but make a text, and the edits that take them out.
    texts: list[Span] = field(default_factory=list)
    cuts: list[tuple[int, int, str]] = field(default_factory=list)


@lru_cache(maxsize=65536)
def find_reasons(source: str, role: Role) -> Reasons:
    """The result is shared between callers, and must not be changed."""
    script, found = analyse(source, role), Reasons()
    if not (script.parsed and script.returns and (script.has_call or "," in script.body)):
        return found
    span = Walker(script, len(script.chunk) - len(script.body)).span
    waiting = [parse(script.chunk)]
    while waiting:
        node = waiting.pop()
        if node.type != "return_statement":
            waiting += [child for child in node.named_children if child.type not in _FUNCTIONS]
            continue
        values = [value for group in statements(node) for value in statements(group)]
        if not values:
            continue
        first, last = values[0], values[-1]
        calls, conditions = ([], []) if len(values) == 1 and first.type in _OPEN else _deciders(first)
        found.calls += map(span, calls)
        found.conditions += map(span, conditions)
        (start, first_end), (last_start, end) = span(first), span(last)
        if calls or len(values) > 1 or first.type in _OPEN:
            found.returns.append((start, end))
        if len(values) == 2 and _only_makes_text(last):
            found.texts.append((last_start, end))
            # Left alone, a call that gives nothing would no longer count as nil.
            opening, closing = ("(", ")") if first.type in _OPEN else ("", "")
            line_ends = re.sub(r"[^\r\n]", "", script.body[first_end:end])
            found.cuts += [(start, start, opening), (first_end, end, closing + line_ends)]
    return found


def _deciders(value: Node) -> tuple[list[Node], list[Node]]:
    """The calls whose own result may become the value, and the left sides of `and` around them."""
    calls: list[Node] = []
    conditions: list[Node] = []
    waiting = [value]
    while waiting:
        node = waiting.pop()
        operators = {child.type for child in node.children if not child.is_named}
        if node.type == "function_call":
            calls.append(node)
        elif node.type == "parenthesized_expression" or operators & {"and", "or"}:
            waiting += statements(node)
            conditions += statements(node)[:1] if "and" in operators else []
    return calls, [
        side for side in conditions if any(side.start_byte <= it.start_byte < side.end_byte for it in calls)
    ]


def _only_makes_text(value: Node) -> bool:
    waiting = [value]
    while waiting:
        node = waiting.pop()
        if node.type in ("vararg_expression", *_FUNCTIONS):
            return False
        if node.type == "function_call" and not _ONLY_FORMATS.fullmatch(statements(node)[0].text or b""):
            return False
        waiting += node.named_children
    return True
