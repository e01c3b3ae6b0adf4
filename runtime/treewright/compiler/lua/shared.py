"""What the trees of one file have in common, and so is written and run once."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from treewright.lua.lines import Lines


@dataclass(slots=True)
class Shared:
    # The functions at the top of the file, which see none of its names, and their places by their text.
    isolated: list[Lines] = field(default_factory=list)
    places: dict[Hashable, int] = field(default_factory=dict)
    # The place in `_m` of each module and node file, and those that an earlier tree has loaded.
    modules: dict[Hashable, int] = field(default_factory=dict)
    loaded: set[int] = field(default_factory=set)
    # For each node file, the types that any of the trees takes from it.
    file_types: dict[Hashable, dict[str, None]] = field(default_factory=dict)
    # The place in `_y` of each shape of a node's row, by its Lua.
    shapes: dict[str, int] = field(default_factory=dict)

    def module_number(self, identity: Hashable) -> int:
        return self.modules.setdefault(identity, len(self.modules) + 1)
