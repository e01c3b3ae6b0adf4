"""Which nodes of each tree no scenario ran."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from treewright.files import Library, present_nodes
from treewright.files.disk import absolute
from treewright.model import Node
from treewright.problems import TreeError
from treewright.scenarios.suite import Result


@dataclass(frozen=True, slots=True)
class Coverage:
    path: Path
    # The path from its project's folder.
    key: str
    nodes: int
    missed: list[Node]

    @property
    def ran(self) -> int:
        return self.nodes - len(self.missed)


def coverage_of(results: Iterable[Result], trees: Iterable[Path] = ()) -> list[Coverage]:
    """For the trees that the scenarios used, and for `trees`, which count even if none did."""
    ran: dict[Path, set[str]] = {absolute(path): set() for path in trees}
    for result in results:
        for path, ids in result.covered.items():
            ran.setdefault(path, set()).update(ids)
    found = []
    for path, ids in sorted(ran.items()):
        library = Library.for_path(path)
        try:
            nodes = list(present_nodes(library.tree(path).root, library.project))
        except TreeError:
            continue  # It has no nodes to count; a scenario that needs it has said so.
        found.append(Coverage(path, library.key(path), len(nodes), [it for it in nodes if it.id not in ids]))
    return found
