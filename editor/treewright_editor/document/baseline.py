"""The project as a long job found it, to tell whether the job's results still apply."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from treewright.files import Library
from treewright.model import Layout, Tree
from treewright.problems import TreeError
from treewright.rosters import roster_table
from treewright.table import Table
from treewright_editor.document.changes import Change
from treewright_editor.document.document import Document
from treewright_editor.document.workspace import Workspace


class Baseline:
    """It goes by contents, so an edit that is undone or typed back does not count, and nor does a save."""

    def __init__(self, workspace: Workspace, library: Library) -> None:
        """`library` is a snapshot that was taken just now."""
        self._workspace, self._library = workspace, library
        self._tables = _tables(library)
        # Each tree that has been edited since, as it was; None if that is not known.
        self._trees: dict[Document, Tree | None] = {}

    def note(self, document: Document, change: Change) -> None:
        """Call this for every edit. A tree that was not in memory is read before a save can change it."""
        if not change.affects_behaviour or document in self._trees:
            return
        path = document.stored.path if document.stored else self._workspace.path_of(document)
        self._trees[document] = None
        # After a reload, the file no longer has the old version.
        if path in self._library.overlay or not change.reset:
            with suppress(TreeError, OSError):
                self._trees[document] = _behaviour(self._library.tree(path))

    @property
    def differs(self) -> bool:
        then, now = self._library.project, self._workspace.library.project
        return (
            (then, then.from_lua) != (now, now.from_lua)
            or any(tree != _behaviour(document.tree) for document, tree in self._trees.items())
            or self._tables != _tables(self._workspace.library)
        )


def _behaviour(tree: Tree) -> Tree:
    return replace(tree, layout=Layout(), dismissed={})


def _tables(library: Library) -> dict[str, Table]:
    tables = {}
    for name in library.project.rosters:
        with suppress(TreeError, OSError):
            tables[name] = roster_table(library, name)
    return tables
