"""The notes of a report as people read them: what can differ first, and each cause once."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from treewright.importers.report import Note, Report
from treewright.importers.wording import NoteKind
from treewright.phrases import Phrase, translatable

HEADINGS = {
    NoteKind.DIFFERS: translatable("Can behave differently"),
    NoteKind.TODO: translatable("To do or confirm"),
    NoteKind.INFO: translatable("For your information"),
}


# Sentences that differ only in their names are given as one, from this many on.
_MANY = 5


@dataclass(slots=True)
class Repeats:
    """The notes that say the same, or the same of different names."""

    message: str
    by_tree: dict[Path, list[Note]] = field(default_factory=dict)
    # The template's arguments that the message leaves out.
    blanks: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return sum(map(len, self.by_tree.values()))

    def detail(self, note: Note) -> str:
        """What the note has in the message's blanks, apart from its node's own label."""
        values = (str(_arguments(note.message)[name]) for name in self.blanks)
        return "; ".join(value for value in values if value != note.node_label)


def group_notes(report: Report) -> dict[NoteKind, list[Repeats]]:
    """Only the kinds that occur. Sorting by text brings together the sentences that differ in a name."""
    found: dict[NoteKind, dict[str, list[tuple[Path, Note]]]] = {kind: {} for kind in NoteKind}
    for tree in report.trees:
        for note in tree.notes:
            template = note.message.template if isinstance(note.message, Phrase) else note.message
            found[note.kind].setdefault(template, []).append((tree.path, note))
    return {
        kind: sorted((it for each in causes.items() for it in _repeats(*each)), key=lambda it: it.message)
        for kind, causes in found.items()
        if causes
    }


def _repeats(template: str, places: list[tuple[Path, Note]]) -> list[Repeats]:
    groups = {note.message: Repeats(note.message) for _, note in places}
    common = None
    if len(groups) >= _MANY:
        first, *others = map(_arguments, groups)
        blanks = tuple(name for name in first if any(each[name] != first[name] for each in others))
        common = Repeats(template.format_map(first | dict.fromkeys(blanks, "…")), blanks=blanks)
    for path, note in places:
        (common or groups[note.message]).by_tree.setdefault(path, []).append(note)
    return [common] if common else list(groups.values())


def _arguments(message: str) -> dict[str, str | float]:
    return message.arguments if isinstance(message, Phrase) else {}
