"""The files that rosters are kept in."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from treewright.project import RosterSpec
from treewright.rosters import csv_bytes, csv_text, parse_csv, parse_table
from treewright.table import Table
from treewright_editor.document.changes import Change
from treewright_editor.document.file import File, Operation, Stored
from treewright_editor.document.storage.project_file import TextFile
from treewright_editor.document.undo.operations import SetAttribute


class _SetTable(SetAttribute):
    def describe(self, change: Change) -> None:
        change.tree_fields.add(self.name)


class TableFile(TextFile):
    """A csv. It is saved in its own encoding, and rows that were not edited keep their bytes."""

    def __init__(self, stored: Stored, key: str, spec: RosterSpec) -> None:
        self.spec = spec
        super().__init__(stored, key)

    def _read(self, stored: Stored) -> None:
        self.table = parse_table(stored.data, self.spec)

    def text(self) -> str:
        return csv_text(self.table)

    def contents(self, path: Path) -> bytes:
        return csv_bytes(self.table, self.key)

    def holding(self, table: Table) -> Operation:
        return _SetTable(self, "table", table)

    def becoming(self, text: str) -> Operation:
        table, saved = parse_csv(text, self.spec), self.table.style
        assert table.style and saved
        style = replace(table.style, encoding=saved.encoding, has_mark=saved.has_mark)
        return self.holding(replace(table, style=style))

    def replacing(self, stored: Stored) -> list[Operation]:
        return [self.holding(parse_table(stored.data, self.spec))]


class ViewedFile(File):
    """A workbook, or a csv that cannot be read. It has a tab, but is in no step and no save."""

    def __init__(self, path: Path, key: str) -> None:
        super().__init__(path)
        self.key = key

    @property
    def title(self) -> str:
        return self.key

    def text(self) -> str:
        raise TypeError(f"{self.key} is never written")

    def replacing(self, stored: Stored) -> list[Operation]:
        return []
