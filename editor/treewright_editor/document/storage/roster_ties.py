"""A roster's cells mean nothing without the trees and the parameters that they name."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from treewright.model import Json
from treewright.rosters import Roster, load_roster
from treewright.rosters.rows import tree_key
from treewright_editor.document.document import Document
from treewright_editor.document.file import File
from treewright_editor.document.storage.open_files import OpenFiles
from treewright_editor.document.storage.table_files import TableFile


def _members(text: str | bytes, key: str) -> dict[str, Json]:
    with suppress(ValueError, TypeError, AttributeError):
        return dict(json.loads(text).get(key, {}))
    return {}


def _versions(file: File, key: str) -> tuple[dict[str, Json], dict[str, Json]]:
    """One object of a JSON file, in memory and on disk."""
    return _members(file.text(), key), _members(file.stored.data if file.stored else "", key)


def rosters_of(files: OpenFiles, file: File) -> list[Roster]:
    """Those whose cells or unsaved declarations the file holds."""
    library, names = files.library, []
    declared = library.project.rosters
    if isinstance(file, TableFile):
        names = [name for name, spec in declared.items() if files.key(library.path(spec.file)) == file.key]
    elif file is files.project_file and declared:
        now, saved = _versions(file, "rosters")
        names = [name for name in declared if now.get(name) != saved.get(name)]
    return [load_roster(library, name) for name in names]


def trees_of(files: OpenFiles, roster: Roster) -> list[Path]:
    """Those that its rows name, even if they have errors, and their subtrees."""
    if roster.layout is None:
        return []
    cells = {roster.table.text(line, roster.layout.tree).strip() for line in roster.by_line} - {""}
    keys = {*map(tree_key, cells), *(key for bundle in roster.bundles.values() for key in bundle.trees)}
    return [files.library.path(key) for key in sorted(keys)]


def is_orphaned_without(roster: Roster, tree: Document) -> bool:
    """Whether the roster needs the tree's unsaved name, or one of its unsaved parameters."""
    now, saved = _versions(tree, "params")
    given = roster.layout.params if roster.layout else {}
    return tree.has_moved or any(name in given and name not in saved for name in now)
