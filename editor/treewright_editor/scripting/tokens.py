"""A forgiving split of Lua text into tokens, for text that is still being typed."""

from __future__ import annotations

import re
from collections.abc import Iterator

TOKEN = re.compile(
    r"""(?P<comment>--\[(?P<comment_level>=*)\[.*?(?:\](?P=comment_level)\]|(?P<open_comment>\Z))|--[^\n]*)
    |(?P<string>\[(?P<string_level>=*)\[.*?(?:\](?P=string_level)\]|(?P<open_string>\Z))
        |"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)
    |(?P<number>0[xX][0-9a-fA-F.]+(?:[pP][-+]?\d+)?|(?:\d+\.?\d*|(?<!\.)\.\d+)(?:[eE][-+]?\d+)?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*)""",
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Comments, strings, numbers and names; each match's `lastgroup` says which."""
    return TOKEN.finditer(text)


def code_only(text: str) -> str:
    """The text with its comments and strings blanked out, every character keeping its place."""

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if match.lastgroup in ("comment", "string") else match[0]

    return TOKEN.sub(blank, text)
