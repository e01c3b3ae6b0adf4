"""A step that changes several files, as a rename does, breaks the project if only some of them are saved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from treewright_editor.document.document import Document
from treewright_editor.document.history import Step
from treewright_editor.document.project_file import ProjectFile

File = Document | ProjectFile


def shared_steps(document: Document) -> list[Step]:
    """Its unsaved steps that changed other files too."""
    steps = document.history.unsaved_steps(document)
    return [step for step in (document.history.done if steps is None else steps) if len(step.changed) > 1]


def has_own_edits(document: Document) -> bool:
    return document.path is None or document.history.unsaved_steps(document) != shared_steps(document)


def tied_to(files: Iterable[File], unsaved: Sequence[File]) -> list[File]:
    """The others among `unsaved` that hold a part of the same steps, directly or through one another."""
    groups = [step.changed for each in unsaved if isinstance(each, Document) for step in shared_steps(each)]
    given = set[object](files)
    reached = set(given)
    while fresh := {each for group in groups if not group.isdisjoint(reached) for each in group} - reached:
        reached |= fresh
    return [each for each in unsaved if each in reached and each not in given]
