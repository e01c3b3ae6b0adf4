"""Colours for Lua, a line at a time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextCharFormat

from treewright.lua.literals import KEYWORDS
from treewright_editor import theme
from treewright_editor.scripting.completions import SCRIPT_NAMES
from treewright_editor.scripting.tokens import tokens
from treewright_editor.widgets.growing_text import utf16_length


@cache
def _format(colour: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(QColor(colour))
    return style


def coloured_spans(line: str, carried: str = "") -> Iterator[tuple[int, int, QTextCharFormat]]:
    """Start, length and format of each token. `carried` opens a long bracket that the line is inside."""
    text = carried + line
    for token in tokens(text):
        kind = token.lastgroup
        if kind == "name" and token[0] in KEYWORDS:
            kind = "keyword"
        elif kind == "name" and (token[0] not in SCRIPT_NAMES or _is_member(text, token.start())):
            continue
        start = max(token.start() - len(carried), 0)
        covered = line[start : token.end() - len(carried)]
        yield utf16_length(line[:start]), utf16_length(covered), _format(theme.hex_colour(f"code_{kind}"))


def _is_member(text: str, start: int) -> bool:
    return text.endswith((".", ":"), 0, start) and not text.endswith("..", 0, start)


def left_open(line: str, carried: str = "") -> str:
    """The long bracket that is still open at the end of the line, if any."""
    if carried or "[" in line:
        for token in tokens(carried + line):
            if token["open_comment"] is not None:
                return f"--[{token['comment_level']}["
            if token["open_string"] is not None:
                return f"[{token['string_level']}["
    return ""


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        # A block's state is twice the number of "=" in its open bracket, plus one for a comment.
        state = self.previousBlockState()
        carried = "" if state < 0 else "--" * (state % 2) + f"[{'=' * (state // 2)}["
        for start, length, style in coloured_spans(text, carried):
            self.setFormat(start, length, style)
        bracket = left_open(text, carried)
        self.setCurrentBlockState(2 * bracket.count("=") + bracket.startswith("-") if bracket else -1)
