"""A comment block as its description and its tags."""

from __future__ import annotations

import re
from typing import NamedTuple

from treewright.files.game_lua.annotations.expressions import Type, split_type

_TAG = re.compile(r"\s*@(\w+)\s*(.*)")
_OPTION = re.compile(r"\s*\|\s*[>+]?(.*)")
_DEFINITION = re.compile(r"(?:\(([^)]*)\)\s*)?(\w[\w.\-*]*)(?:<[^>]*>)?\s*(.*)")
DEFINING = ("class", "alias", "enum")


class Tag(NamedTuple):
    name: str
    text: str
    # The plain lines between the tag before it and itself.
    above: str
    # From the block's first line.
    offset: int
    # The types on the `---|` lines below it.
    options: list[Type]

    def heading(self) -> tuple[str, str, str]:
        """Of a class, alias or enum: the attributes in brackets, the name, and the rest."""
        found = _DEFINITION.match(self.text)
        return (found[1] or "", found[2], found[3]) if found else ("", "", "")


def read_tags(block: str) -> tuple[list[Tag], str]:
    """The tags, and the plain lines after the last."""
    tags: list[Tag] = []
    plain: list[str] = []
    for offset, line in enumerate(block.split("\n")):
        if found := _TAG.match(line):
            tags.append(Tag(found[1], found[2].strip(), "\n".join(plain).strip(), offset, []))
            plain = []
        elif tags and (found := _OPTION.match(line)):
            tags[-1].options.append(split_type(found[1])[0])
            plain = []
        elif line.strip("-= "):
            plain.append(line.strip())
        elif plain:
            plain.append("")
    return tags, "\n".join(plain).strip()


def description(text: str) -> str:
    """What follows a type, without the mark that either dialect puts before it."""
    return re.sub(r"^(?:[#@]|--+)\s*", "", text)
