"""Finds what a script does with declared values: `self.target.hp < 3`, `self:cast("fire", 2)`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from treewright.lua.analysis import analyse, parse
from treewright.lua.returns import statements
from treewright.lua.script import CONTAINS, Role
from treewright.lua.walker import COMPARISONS, INDEXES, part, plain_string, text_of
from treewright.model import Json

BASES = ("self", "params", "args")
ASSIGNED = "="
_CONSTANTS: dict[str, Json] = {"true": True, "false": False, "nil": None, "table_constructor": {}}


class Literal(NamedTuple):
    # Any table is an empty one.
    value: Json
    line: int


class Call(NamedTuple):
    # Whether what stands before the name is passed too: by a colon, or as in `self.f(self)`.
    passes_receiver: bool
    has_colon: bool
    # Without that receiver. None for one that is worked out.
    arguments: tuple[Literal | None, ...]
    # The last argument is a call or `...`, which may give any number of values.
    is_open: bool


class ChainLink(NamedTuple):
    # None for a key that is worked out, or a number.
    key: str | None
    line: int
    call: Call | None = None


class Chain(NamedTuple):
    base: str
    steps: tuple[ChainLink, ...]
    # A comparison, ASSIGNED, or empty; and the other side, if it is a literal. A list's CONTAINS is "==".
    operator: str = ""
    operand: Literal | None = None


@lru_cache(maxsize=16384)
def chains(source: str, role: Role) -> tuple[Chain, ...]:
    """Each run of members and calls from one of BASES, unless a local hides that name."""
    script = analyse(source, role)
    starts = [use.start for use in script.names if use.name in BASES and use.how == "member"]
    if not starts:
        return ()
    chunk = script.chunk
    shift = len(chunk) - len(script.body)
    root, found = parse(chunk), []
    for start in starts:
        byte = len(chunk[: start + shift].encode("utf-8", "replace"))
        if (name := root.named_descendant_for_byte_range(byte, byte + 1)) is not None:
            found.append(_chain(name))
    return tuple(found)


def _chain(name: Node) -> Chain:
    steps: list[ChainLink] = []
    node = name
    while (index := node.parent) and index.type in INDEXES and part(index, "table") == node:
        key = part(index, INDEXES[index.type])
        call, receiver, node = None, node, index
        if (outer := index.parent) and outer.type == "function_call" and part(outer, "name") == index:
            call, node = _call(outer, receiver, index.type == "method_index_expression"), outer
        text = plain_string(key) if index.type == "bracket_index_expression" else text_of(key)
        steps.append(ChainLink(text, key.start_point[0] + 1, call))
    operator, other = next(_partners(node), ("", None))
    return Chain(text_of(name), tuple(steps), operator, _literal(other) if other else None)


def _call(node: Node, receiver: Node, has_colon: bool) -> Call:
    arguments = statements(part(node, "arguments"))
    is_explicit = not has_colon and bool(arguments) and arguments[0].text == receiver.text
    arguments = arguments[is_explicit:]
    is_open = bool(arguments) and arguments[-1].type in ("function_call", "vararg_expression")
    return Call(has_colon or is_explicit, has_colon, tuple(map(_literal, arguments)), is_open)


def _partners(node: Node) -> Iterator[tuple[str, Node | None]]:
    """What the value is compared with, or given."""
    parent = node.parent
    if parent is None or (outer := parent.parent) is None:
        return
    if parent.type == "binary_expression":
        left, right = part(parent, "left"), part(parent, "right")
        for sign in parent.children:
            if sign.type in COMPARISONS:
                yield sign.type, right if left == node else left
    elif parent.type == "variable_list" and outer.type == "assignment_statement":
        values = statements(statements(outer)[1])[statements(parent).index(node) :]
        yield ASSIGNED, next(iter(values), None)
    elif parent.type == "function_declaration":
        yield ASSIGNED, None
    elif parent.type == "arguments" and text_of(part(outer, "name")) == CONTAINS:
        yield "==", statements(parent)[-1]


def _literal(node: Node) -> Literal | None:
    line = node.start_point[0] + 1
    if node.type in _CONSTANTS:
        return Literal(_CONSTANTS[node.type], line)
    if (text := plain_string(node)) is not None:
        return Literal(text, line)
    if node.type == "unary_expression" and statements(node)[0].type != "number":
        return None
    if node.type in ("number", "unary_expression"):
        for read in (int, float):
            try:
                return Literal(read(text_of(node)), line)
            except ValueError:
                continue
    return None
