"""What uses a tree: other trees, the world's roles and settings, and rosters' rows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from treewright.model import TREE_SUFFIX, Json
from treewright.problems import TreeError
from treewright.rosters import load_rosters
from treewright_editor.document.storage.open_files import OpenFiles


def users_of(workspace: OpenFiles, path: Path) -> list[Path]:
    """The files that name this tree."""
    trees = (user for user in workspace.tree_paths() if path in _needed_by(workspace, user))
    return [*trees, *(file for file, cast in _casts(workspace) if path in cast)]


def drives_someone(workspace: OpenFiles, path: Path) -> bool:
    """Whether a role, a setting or a row runs this tree, or one that has it as a subtree or a base."""
    reached: set[Path] = set()
    for _, cast in _casts(workspace):
        pending = list(cast - reached)
        reached |= cast
        while pending and path not in reached:
            new = _needed_by(workspace, pending.pop()) - reached
            reached |= new
            pending += new
        if path in reached:
            return True
    return False


def _casts(workspace: OpenFiles) -> Iterator[tuple[Path, set[Path]]]:
    """The project's file and each roster's, with the trees that it gives to agents."""
    library, project = workspace.library, workspace.project
    if workspace.project_file.path:
        keys = {*project.drivers.values(), *_trees_named_in(project.settings)}
        yield workspace.project_file.path, set(map(library.path, keys))
    for roster in load_rosters(library):
        yield roster.path, set(map(library.path, {row.tree for row in roster.rows.values()}))


def _trees_named_in(settings: Json) -> Iterator[str]:
    """At any depth, as a world need not declare its settings."""
    pending = [settings]
    for value in pending:
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str) and value.endswith(TREE_SUFFIX):
            yield value


def _needed_by(workspace: OpenFiles, user: Path) -> set[Path]:
    """Its subtrees, and its base."""
    needed = set(filter(None, [workspace.base_of(user)]))
    with suppress(TreeError, OSError):
        needed |= {workspace.subtree_path(user, node) for node in workspace.tree(user).walk() if node.tree}
    return needed
