"""Keeps each variant in memory true to its base.

A variant's difference is the truth, and its tree is derived from it. So the history holds only differences,
never the nodes of a tree that was resolved on an earlier base.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from treewright.files import Library
from treewright.files.variants import derive, resolve
from treewright.model import Tree, Variant
from treewright.problems import TreeError
from treewright_editor.document import snapshots
from treewright_editor.document.changes import Change
from treewright_editor.document.document import Document
from treewright_editor.document.file import File, Operation
from treewright_editor.document.undo.history import Step
from treewright_editor.document.undo.operations import TREE_OPERATIONS, ReplaceTree, same_value


@dataclass(eq=False)
class _SetVariant(Operation):
    document: Document
    variant: Variant

    def swap(self, change: Change) -> None:
        origin = self.document.tree.origin
        assert origin is not None
        self.document.tree, self.variant = resolve(origin.base, self.variant), origin.variant
        self.document.reindex()
        change.reset = True

    def slot(self) -> tuple[int, str]:
        return id(self.document), "variant"

    def is_idle(self) -> bool:
        return same_value(self.document.variant, self.variant)


class Bases:
    def __init__(self, library: Library, path_of: Callable[[Document], Path]) -> None:
        self._library = library
        self._path_of = path_of
        # Where each variant was, and what the library gave for its base, when it was last looked at.
        self._seen: WeakKeyDictionary[Document, tuple[Path, Tree]] = WeakKeyDictionary()

    def resolved(self, document: Document, variant: Variant) -> Tree:
        """A base that is not there may come back with the same step. Until then the last one serves."""
        try:
            base = snapshots.of_tree(self._library.base(self._path_of(document), variant))
        except TreeError:
            base = document.tree.origin.base if document.tree.origin else Tree()
        return resolve(base, variant)

    def condense(self, step: Step, document: Document) -> Variant | None:
        """Leaves one operation for all that the step did to a variant. Gives what an edit started from."""
        tree, before = document.tree, document.variant
        own = [
            each for each in step.operations if each[0] is document and isinstance(each[1], TREE_OPERATIONS)
        ]
        if not (own and before and tree.origin):
            return None
        base, previous = tree.origin.base, tree.origin.variant
        is_as_given = isinstance(own[-1][1], ReplaceTree) and same_value(tree, resolve(base, previous))
        after = previous if is_as_given else derive(base, tree, previous)
        tree.origin = resolve(snapshots.of_tree(base), after).origin
        gone = {id(operation) for _, operation in own}
        step.operations = [each for each in step.operations if id(each[1]) not in gone]
        if not same_value(before, after):
            step.operations.append((document, _SetVariant(document, before)))
        return None if is_as_given else previous

    def follow(
        self, documents: list[Document], changes: dict[File, Change], edited: dict[Document, Variant]
    ) -> None:
        """Resolves again those whose bases have changed, and adds them to `changes`."""
        for document in documents:
            if document.variant is None:
                continue
            if document in changes:
                self._seen.pop(document, None)
            if base := self._newer_base(document, document.variant):
                tree = resolve(base, document.variant)
                if document in edited:
                    # What one step did to both, as a rename does, is no difference between them.
                    tree = resolve(base, derive(base, tree, edited[document]))
                document.take(tree)
                self._library.stand_in(self._path_of(document), document.stand_in())
                changes.setdefault(document, Change()).reset = True

    def _newer_base(self, document: Document, variant: Variant) -> Tree | None:
        path, seen = self._path_of(document), self._seen.get(document)
        try:
            source = self._library.tree(self._library.base_path(path, variant))
            if seen and seen[0] == path and seen[1] is source:
                return None
            base = self._library.base(path, variant)
        except TreeError:
            # The checks say what is wrong, and the canvas keeps what it has.
            return None
        self._seen[document] = path, source
        origin = document.tree.origin
        return None if origin and same_value(origin.base, base) else snapshots.of_tree(base)


def own_copy(tree: Tree) -> Tree:
    """Of a library's tree, whose base may be a tree that is being edited."""
    origin = tree.origin and replace(tree.origin, base=snapshots.of_tree(tree.origin.base))
    return replace(snapshots.of_tree(tree), origin=origin)
