"""The notes of a report as people read them: what can differ first, and each sentence once."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from treewright.importers.report import Note, Report
from treewright.importers.wording import NoteKind
from treewright.phrases import translatable

HEADINGS = {
    NoteKind.DIFFERS: translatable("Can behave differently"),
    NoteKind.TODO: translatable("To do or confirm"),
    NoteKind.INFO: translatable("For your information"),
}


@dataclass(slots=True)
class Repeats:
    """The notes that say the same."""

    message: str
    by_tree: dict[Path, list[Note]] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return sum(map(len, self.by_tree.values()))


def group_notes(report: Report) -> dict[NoteKind, list[Repeats]]:
    """Only the kinds that occur. Sorting by text brings together the sentences that differ in a name."""
    found: dict[NoteKind, dict[str, Repeats]] = {kind: {} for kind in NoteKind}
    for tree in report.trees:
        for note in tree.notes:
            repeats = found[note.kind].setdefault(note.message, Repeats(note.message))
            repeats.by_tree.setdefault(tree.path, []).append(note)
    return {kind: [groups[text] for text in sorted(groups)] for kind, groups in found.items() if groups}
