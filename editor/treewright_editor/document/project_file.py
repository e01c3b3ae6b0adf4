"""The open project as something that can be edited, undone and saved."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from treewright.files import dump_project, read_text, save_project, write_all
from treewright.problems import TreeError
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


class Rewrite(NamedTuple):
    saved: str
    text: str


@dataclass(eq=False)
class SetText(Operation):
    """Changes a file that the editor does not open, such as a scenario. It is written with the project."""

    owner: ProjectFile
    key: str
    old: str
    new: str

    def swap(self, change: Change) -> None:
        rewrites = self.owner.rewrites
        saved = rewrites.pop(self.key).saved if self.key in rewrites else self.old
        if self.new != saved:
            rewrites[self.key] = Rewrite(saved, self.new)
        self.old, self.new = self.new, self.old


class ProjectFile:
    """`project` stays the same object while it is open, so that all who hold it see its edits."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.path = project.folder / PROJECT_FILE if project.folder else None
        # Holds the project's edits only while no tree is open; otherwise they join that tree's.
        self.history = History()
        self.selection: tuple[str, ...] = ()
        self.changed = Notice()
        self.has_edits = False
        # Unsaved changes to other files, by key.
        self.rewrites: dict[str, Rewrite] = {}
        # Like `has_edits`, this changes only once a step is finished.
        self._has_rewrites = False
        self._saved_text = dump_project(project)

    @property
    def title(self) -> str:
        return ", ".join([PROJECT_FILE] * self.is_to_write + list(self.rewrites))

    @property
    def is_to_write(self) -> bool:
        """Whether a save writes the project's own file too."""
        return self.history.file_lost or self.has_edits or not self.rewrites

    @property
    def modified(self) -> bool:
        return self.history.file_lost or self.has_edits or self._has_rewrites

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

    def save(self) -> list[str]:
        """Gives the keys of the files that were left alone, as another program has changed them since."""
        assert self.project.folder is not None
        folder, is_to_write = self.project.folder, self.is_to_write
        overtaken = [key for key, each in self.rewrites.items() if _text_of(folder / key) not in each]
        write_all({folder / key: each.text for key, each in self.rewrites.items() if key not in overtaken})
        self.rewrites, self._has_rewrites = {}, False
        if is_to_write:
            save_project(self.project)
            self._saved_text = dump_project(self.project)
            self.has_edits = self.history.file_lost = False
        return overtaken

    def mark_unsaved(self) -> None:
        self._saved_text, self.has_edits = "", True

    def settle(self, change: Change, selection: tuple[str, ...] | None) -> None:
        pass

    def announce(self, change: Change) -> None:
        self.has_edits = dump_project(self.project) != self._saved_text
        self._has_rewrites = bool(self.rewrites)
        self.changed.emit(change)


def _text_of(path: Path) -> str | None:
    try:
        return read_text(path)
    except (OSError, TreeError):
        return None


@dataclass(eq=False)
class MoveFile(Operation):
    move: Callable[[Path, Path], None]
    old: Path
    new: Path

    def swap(self, change: Change) -> None:
        self.move(self.old, self.new)
        self.old, self.new = self.new, self.old
