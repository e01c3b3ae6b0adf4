"""What a subtree node's path means depends on where its tree is kept."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from treewright.bundle import Bundle
from treewright.files import Library


class Home(NamedTuple):
    """A tree's file, and the folder of its project if it has one."""

    file: Path
    project: Path | None

    def target(self, reference: str) -> Path:
        """The file that a subtree node with this path runs here."""
        library = Library(self.project or self.file.parent)
        rules = Bundle("", {}, paths_from_root=self.project is not None)
        return library.path(rules.resolve(library.key(self.file), reference))


def reference_to(target: Path, written: str, *homes: Home) -> str:
    """A path that runs `target` from one file by the rules of each of `homes`: `written`, if that does."""
    file, project = homes[0]
    from_file = Library(file.parent).key(target)
    from_root = Library(project or file.parent).key(target)
    for reference in (written, from_root, from_file):
        if all(home.target(reference) == target for home in homes):
            return reference
    return from_file if from_file.startswith("../") else f"./{from_file}"
