"""Protocol messages that more than one side makes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from treewright.bundle import Bundle
from treewright.files import (
    Library,
    bundle_to_json,
    project_from_json,
    project_to_json,
)
from treewright.files.trees import open_tree_file, tree_file_to_json
from treewright.model import Json, Tree, Variant
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.rosters import csv_text, parse_csv
from treewright.table import Table

Message = dict[str, Json]


def encode(message: Message) -> str:
    return json.dumps(message, separators=(",", ":")) + "\n"


def edit_message(
    serial: int,
    overlay: Mapping[Path, Tree | Variant],
    project: Project | None,
    tables: Mapping[Path, Table] | None = None,
) -> Message:
    trees = {str(path.absolute()): tree_file_to_json(tree) for path, tree in overlay.items()}
    edit = {"type": "edit", "serial": serial, "trees": trees, "project": project and project_to_json(project)}
    texts = {str(path.absolute()): csv_text(table) for path, table in (tables or {}).items() if table.style}
    return edit | {"tables": texts} if texts else edit


def apply_edit(library: Library, edit: Message) -> None:
    """Make the edit's unsaved trees, project and tables stand in for their files."""
    trees = {Path(path): open_tree_file(data, library.key(path), []) for path, data in edit["trees"].items()}
    project = edit.get("project")
    library.project = project and project_from_json(project, PROJECT_FILE, library.folder)[0]
    if project:
        library.join_lua(library.project)
    library.overlay.clear()
    for path, tree in trees.items():
        library.stand_in(path, tree)
    before, texts = dict(library.tables), edit.get("tables") or {}
    library.tables.clear()
    for spec in library.project.rosters.values() if texts else ():
        path = library.path(spec.file)
        if (text := texts.get(str(path))) is not None:
            # The same table keeps its rows in the library's cache.
            is_same = path in before and csv_text(before[path]) == text
            library.tables[path] = before[path] if is_same else parse_csv(text, spec)


def bundle_message(bundle: Bundle) -> Message:
    return {"type": "bundle", "tree": bundle.main, "bundle": bundle_to_json(bundle)}


def _problems(problems: Iterable[Problem]) -> list[Message]:
    keys = ("message", "file", "node_id", "field", "line")
    return [{key: getattr(problem, key) for key in keys} for problem in problems]


def rejected_message(serial: int, problems: list[Problem]) -> Message:
    text = str(TreeError(problems))
    return {"type": "rejected", "serial": serial, "message": text, "problems": _problems(problems)}


def ended_message(error: BaseException) -> Message:
    names = {"file": "file", "id": "node_id", "line": "line", "agent_name": "agent_name"}
    known = {key: value for key, name in names.items() if (value := getattr(error, name, None))}
    if isinstance(error, TreeError):
        known["problems"] = _problems(error.problems)
    return {"type": "ended", "message": str(error), **known}
