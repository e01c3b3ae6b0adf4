"""The open project as something that can be edited, undone and saved."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from treewright.files import dump_project, save_project
from treewright.project import PROJECT_FILE, Project
from treewright_editor.document.changes import Change, Notice
from treewright_editor.document.history import History, Operation
from treewright_editor.document.operations import SetAttribute

_EDITABLE = [field.name for field in fields(Project) if field.name != "folder"]


class SetProjectField(SetAttribute):
    def describe(self, change: Change) -> None:
        change.tree_fields.add(self.name)


@dataclass(eq=False)
class SetProjectEntries(Operation):
    """Sets some entries of a dictionary, so that undoing it leaves later edits to other entries alone."""

    project: Project
    name: str
    # The entries to set, and the order of all keys; a key in `keys` but not in `entries` goes.
    keys: frozenset[str]
    entries: dict[str, Any]
    order: list[str]

    def swap(self, change: Change) -> None:
        current: dict[str, Any] = getattr(self.project, self.name)
        merged = {key: value for key, value in current.items() if key not in self.keys} | self.entries
        setattr(self.project, self.name, {key: merged[key] for key in self.order if key in merged} | merged)
        self.entries = {key: value for key, value in current.items() if key in self.keys}
        self.order = list(current)
        change.tree_fields.add(self.name)

    def slot(self) -> Hashable:
        return id(self.project), self.name, self.keys


class ProjectFile:
    """`project` stays the same object while it is open, so that all who hold it see its edits."""

    title = PROJECT_FILE

    def __init__(self, project: Project) -> None:
        self.project = project
        self.path = project.folder / PROJECT_FILE if project.folder else None
        # Holds the project's edits only while no tree is open; otherwise they join that tree's.
        self.history = History()
        self.selection: tuple[str, ...] = ()
        self.changed = Notice()
        self.has_edits = False
        self._saved_text = dump_project(project)

    @property
    def modified(self) -> bool:
        return self.history.file_lost or self.has_edits

    def differences(self, edited: Project) -> list[Operation]:
        found: list[Operation] = []
        for name in _EDITABLE:
            old, new = getattr(self.project, name), getattr(edited, name)
            if repr(old) == repr(new):
                continue
            if name == "types":
                keys = frozenset(key for key in {*old, *new} if repr(old.get(key)) != repr(new.get(key)))
                entries = {key: value for key, value in new.items() if key in keys}
                found.append(SetProjectEntries(self.project, name, keys, entries, list(new)))
            else:
                found.append(SetProjectField(self.project, name, new))
        return found

    def take(self, project: Project) -> None:
        """Takes on what the file now holds."""
        for name in _EDITABLE:
            setattr(self.project, name, getattr(project, name))
        self._saved_text, self.history.file_lost = dump_project(project), False
        self.announce(Change(reset=True))

    def save(self) -> None:
        save_project(self.project)
        self._saved_text, self.has_edits, self.history.file_lost = dump_project(self.project), False, False

    def mark_unsaved(self) -> None:
        self._saved_text, self.has_edits = "", True

    def settle(self, change: Change, selection: tuple[str, ...] | None) -> None:
        pass

    def announce(self, change: Change) -> None:
        self.has_edits = dump_project(self.project) != self._saved_text
        self.changed.emit(change)


@dataclass(eq=False)
class MoveFile(Operation):
    move: Callable[[Path, Path], None]
    old: Path
    new: Path

    def swap(self, change: Change) -> None:
        self.move(self.old, self.new)
        self.old, self.new = self.new, self.old
