"""How deep a line of Lua should be indented."""

from __future__ import annotations

import re

from treewright_editor.scripting.tokens import code_only

INDENT = "  "
_OPENERS = {"then", "do", "function", "repeat", "else", "{", "("}
_CLOSERS = {"end", "until", "else", "elseif", "}", ")"}
_PIECES = re.compile(r"\w+|[{}()]")
_STARTS_WITH_CLOSER = re.compile(r"\s*(?:(?:end|until|else|elseif)\b|[})])")


def leading_space(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def indent_for(before: str, line: str) -> str:
    """The indentation of `line`, given all the text above it."""
    above = [(text, code) for text, code in _with_code(before) if text.strip()]
    open_blocks: list[str] = []
    for text, code in above:
        for piece in _PIECES.findall(code):
            if piece in _CLOSERS and open_blocks:
                open_blocks.pop()
            if piece in _OPENERS:
                open_blocks.append(leading_space(text))
    if not open_blocks:
        return ""
    return open_blocks[-1] + ("" if _STARTS_WITH_CLOSER.match(line) else INDENT)


def _with_code(text: str) -> zip[tuple[str, str]]:
    return zip(text.split("\n"), code_only(text).split("\n"), strict=True)
