"""The files that have no tab: the project's own, and others that a rename reaches, such as scenarios."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

from treewright.files import dump_project, parse_project
from treewright.files.formats import PROJECT_FORMAT, savable
from treewright.files.text import decode_text
from treewright.project import PROJECT_FILE, Project
from treewright_editor.document.changes import Change
from treewright_editor.document.file import File, Operation, Stored
from treewright_editor.document.undo.operations import SetAttribute

_EDITABLE = [field.name for field in fields(Project) if field.name not in ("folder", "from_lua")]


class _SetField(SetAttribute):
    def describe(self, change: Change) -> None:
        change.tree_fields.add(self.name)


class ProjectFile(File):
    """`project` stays the same object while it is open, so that all who hold it see its edits."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.folder / PROJECT_FILE if project.folder else None)
        self.project = project
        self.is_shown = True

    @property
    def title(self) -> str:
        return PROJECT_FILE

    def text(self) -> str:
        return dump_project(self.project)

    def contents(self, path: Path) -> bytes:
        return savable(path, self.text(), PROJECT_FORMAT)

    def becoming(self, edited: Project) -> list[Operation]:
        return [_SetField(self.project, name, getattr(edited, name)) for name in _EDITABLE]

    def parse(self, stored: Stored) -> Project:
        return parse_project(decode_text(stored.data, PROJECT_FILE), PROJECT_FILE, self.project.folder)[0]

    def replacing(self, stored: Stored) -> list[Operation]:
        return self.becoming(self.parse(stored))


class TextFile(File):
    def __init__(self, stored: Stored, key: str) -> None:
        super().__init__(stored.path)
        self.stored = stored
        self.key = key
        self._read(stored)

    def _read(self, stored: Stored) -> None:
        self.content = decode_text(stored.data, self.key)

    @property
    def title(self) -> str:
        return self.key

    def text(self) -> str:
        return self.content

    def becoming(self, text: str) -> Operation:
        return _SetField(self, "content", text)

    def replacing(self, stored: Stored) -> list[Operation]:
        return [self.becoming(decode_text(stored.data, self.key))]
