"""Parses a script with tree-sitter, for the checks, the compiler and renaming."""

from __future__ import annotations

import re
import threading
from functools import lru_cache

import tree_sitter_lua
from tree_sitter import Language, Node, Parser

from treewright.lua.returns import may_end, statements, straighten
from treewright.lua.script import NameUse, Role, Script
from treewright.lua.walker import Walker

__all__ = ["Role", "Script", "analyse", "parse"]

_parser = Parser(Language(tree_sitter_lua.language()))
_parser_lock = threading.Lock()
_RETURN = "return "
_COMMENTS = r"(?:\s|--\[(=*)\[.*?\]\1\]|--[^\r\n]*+)*+"
_PASTED = re.compile(_COMMENTS + r"function\s*\(", re.DOTALL)
# The parser would take these words for names after `return`, and `return (a)` for a call.
_STATEMENT = re.compile(_COMMENTS + r"(?:return|local|if|for|while|repeat|do)\b", re.DOTALL)


@lru_cache(maxsize=65536)
def analyse(source: str, role: Role) -> Script:
    """The result is shared between callers, and must not be changed."""
    body = _unwrap(source) if "function" in source and _PASTED.match(source) else source
    if role is Role.VALUE and not _STATEMENT.match(body):
        root = parse(_RETURN + body)
        if _returned_values(root):
            return _describe(Script(body, is_expression=True), root, len(_RETURN))
    root = parse(body)
    if root.has_error:
        is_block = role is Role.BLOCK or re.search(r"\breturn\b", body) or _STATEMENT.match(body)
        return _unparsed(Script(body, is_expression=not is_block))
    return _describe(Script(body), root, 0)


def parse(text: str) -> Node:
    with _parser_lock:
        return _parser.parse(text.encode("utf-8", "replace")).root_node


def _returned_values(root: Node) -> list[Node]:
    """The values of a chunk that is one `return`."""
    found = [] if root.has_error else statements(root)
    if len(found) != 1 or found[0].type != "return_statement":
        return []
    return [value for values in statements(found[0]) for value in statements(values)]


def _unwrap(source: str) -> str:
    values = _returned_values(parse(_RETURN + source))
    if len(values) != 1 or values[0].type != "function_definition":
        return source
    function, parameters = values[0], values[0].child_by_field_name("parameters")
    assert parameters is not None
    data = (_RETURN + source).encode("utf-8", "replace")
    before, head, inside, tail = (
        data[start:end].decode("utf-8")
        for start, end in (
            (len(_RETURN), function.start_byte),
            (function.start_byte, parameters.end_byte),
            (parameters.end_byte, function.end_byte - len("end")),
            (function.end_byte - len("end"), len(data)),
        )
    )
    return before + re.sub(r"[^\n]", " ", head) + inside + re.sub(r"[^\n]", " ", tail)


def _describe(script: Script, root: Node, shift: int) -> Script:
    walker = Walker(script, shift)
    try:
        walker.block(root)
        script.falls_through, script.straightening = straighten(root, len(script.returns), walker.offset)
        script.may_end_silently = script.falls_through and may_end(root)
    except RecursionError:
        return _unparsed(Script(script.body, script.is_expression, blocks=script.blocks))
    if len(script.returns) == 1 and len(values := _returned_values(root)) == 1:
        script.lone_value = walker.span(values[0])
    if script.has_function:
        script.is_one_function = [each.type for each in statements(root)] == ["function_declaration"]
    script.free = frozenset([use.name for use in script.names])
    return script


def _unparsed(script: Script) -> Script:
    """Assume the worst of it, so that whatever a Lua accepts still compiles correctly."""
    script.parsed = False
    script.has_call = script.has_function = script.has_long_text = script.needs_function = True
    script.free = frozenset(re.findall(r"[A-Za-z_]\w*", script.body, re.ASCII))
    script.names = [NameUse(name, 0, 0, "write") for name in sorted(script.free)]
    return script
