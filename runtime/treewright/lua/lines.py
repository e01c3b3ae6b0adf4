"""Collects lines of Lua, each with the node and script that it belongs to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from treewright.lua.script import AGENT_VALUES

_HEADER_VALUES = {name: f"_a.{name}" for name in AGENT_VALUES} | {
    "self": "_a.owner",
    "_h": "_a.hook",
    "_carried": "_carrying and _a.carried",
}


class Origin(NamedTuple):
    node: int = 0
    field: str = ""
    # The line within the field's script, or 0 for code around it.
    line: int = 0


NOWHERE = Origin()


class Lines:
    def __init__(self, indent: str = "") -> None:
        self.texts: list[str] = []
        self.origins: list[Origin] = []
        self.origin = NOWHERE
        self.indent = indent
        # Characters written, which bounds the instructions that they compile to.
        self.weight = 0

    def add(self, text: str) -> None:
        self.texts.append(self.indent + text if text else "")
        self.origins.append(self.origin)
        self.weight += len(text)

    def open(self, text: str) -> None:
        self.add(text)
        self.indent += "  "

    def turn(self, text: str) -> None:
        """Write an `else` or `elseif`."""
        self.indent = self.indent[:-2]
        self.open(text)

    def close(self, text: str = "end") -> None:
        self.indent = self.indent[:-2]
        self.add(text)

    def add_plain(self, texts: Iterable[str]) -> None:
        """Add lines as they are, belonging to no node."""
        self.texts.extend(texts)
        self.origins.extend([NOWHERE] * (len(self.texts) - len(self.origins)))

    def extend(self, other: Lines) -> None:
        self.texts += other.texts
        self.origins += other.origins


class Body(Lines):
    """The inside of one generated function."""

    def __init__(self) -> None:
        super().__init__("  ")
        # The agent's values that it reads once, at its start.
        self.needs: set[str] = set()
        # Statements that come before those are read.
        self.first: list[str] = []
        self.nodes = 0
        self.levels = 0

    def as_function(self, head: str, origin: Origin, scratch: str = "_r, _v") -> Lines:
        whole = Lines()
        whole.origin = origin
        whole.open(head)
        for statement in self.first:
            whole.add(statement)
        names = [name for name in _HEADER_VALUES if name in self.needs]
        if names:
            whole.add(f"local {', '.join(names)} = {', '.join(_HEADER_VALUES[name] for name in names)}")
        whole.add(f"local {scratch}")
        whole.extend(self)
        whole.close()
        return whole
