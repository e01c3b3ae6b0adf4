"""What an import made, and what is left for the user to do."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from treewright.importers.wording import NoteKind
from treewright.problems import Problem


@dataclass(frozen=True, slots=True)
class Note(Problem):
    kind: NoteKind = NoteKind.INFO


@dataclass(frozen=True, slots=True)
class ImportedTree:
    source: Path
    format: str
    path: Path
    nodes: int
    # What needs a look, by kind and then in run order. A note on the whole tree has no node.
    notes: list[Note]


@dataclass(slots=True)
class Report:
    # The project's folder.
    folder: Path
    trees: list[ImportedTree] = field(default_factory=list)
    # The kind of each type that these trees use and the game must bind.
    to_bind: dict[str, str] = field(default_factory=dict)
    # The types that are new to the project, whether bound or written in Lua.
    new_types: list[str] = field(default_factory=list)
    # Whether an existing `treewright.json` was added to, and the arguments that its own types gained.
    extends_project: bool = False
    new_arguments: dict[str, list[str]] = field(default_factory=dict)
    # Files and trees that were not imported, and why.
    errors: list[Problem] = field(default_factory=list)
    # Those among them that `force` would replace.
    existing: list[Path] = field(default_factory=list)
    # Files in a named folder that are in none of the formats.
    passed_over: list[Path] = field(default_factory=list)
    # Whether times were read as seconds for want of a unit.
    asks_time_unit: bool = False
    # Files that were refused for their encoding.
    needs_encoding: list[Path] = field(default_factory=list)

    @property
    def notes(self) -> list[Note]:
        return [note for tree in self.trees for note in tree.notes]

    @property
    def differences(self) -> list[Note]:
        return [note for note in self.notes if note.kind is NoteKind.DIFFERS]
