"""Saving, discarding and reloading a project's files: all that are tied together, or none."""

from __future__ import annotations

import errno
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from treewright.files.disk import absolute
from treewright.model import Tree
from treewright_editor.document.changes import Change, Notice, Refused
from treewright_editor.document.document import Document
from treewright_editor.document.file import Difference, File, Operation, Stored
from treewright_editor.document.storage import dependencies, roster_ties, writing
from treewright_editor.document.storage.open_files import OpenFiles
from treewright_editor.document.storage.table_files import TableFile
from treewright_editor.i18n import tr


class SavedFiles(OpenFiles):
    def __init__(self) -> None:
        super().__init__()
        # With a tree's old path, when its rename is saved.
        self.moved = Notice()

    def document(self, path: Path) -> Document:
        found = super().document(path)
        if found.is_dormant:
            if self.history.is_recording:
                text = tr("{file} was changed by another program since it was opened.")
                raise Refused(text.format(file=found.title))
            self.reload(found)
        return found

    def saved_with(self, files: Iterable[File]) -> list[File]:
        """These, the edited files that have no tab to be saved from, and all that is tied to any of them."""
        unsaved = self.unsaved()
        unseen = (
            each for each in unsaved if each.unsaved and (each is self.project_file or not each.is_shown)
        )
        found = dependencies.saved_with([*files, *(each for each in unseen if each.has_own_file)], unsaved)
        # A variant or a roster may use a node or a parameter that a tree has only in memory.
        variants = [each.path for each in found if isinstance(each, Document) and each.variant and each.path]
        rosters = [roster for each in found for roster in roster_ties.rosters_of(self, each)]
        named = [path for roster in rosters for path in roster_ties.trees_of(self, roster)]
        needed = [each for each in self._edited_with_bases([*variants, *named]) if each not in found]
        return self.saved_with([*found, *needed]) if needed else found

    def _edited_with_bases(self, paths: Iterable[Path]) -> list[Document]:
        reached: dict[Path, None] = {}
        path: Path | None
        for path in paths:
            while path and path not in reached:
                reached[path] = None
                path = self.base_of(path)
        return [tree for tree in map(self.find, reached) if tree and tree.has_edits and tree.has_own_file]

    def save(self, document: Document) -> None:
        if not document.has_own_file:
            raise OSError(errno.ENOENT, tr("The tree has no file yet."))
        self.write(self.saved_with([document]))

    def save_all(self) -> None:
        """Saves all that has a file."""
        self.write([each for each in self.unsaved() if each.has_own_file])

    def write(self, files: Sequence[File], overruled: Collection[File] = ()) -> None:
        """Saves all or none. Another program's change is replaced only in the files that are `overruled`."""
        if clashing := [each.title for each in writing.clashes(files) if each not in overruled]:
            text = tr("{file} was changed by another program since it was opened.")
            raise Refused(text.format(file=", ".join(clashing)))
        vacated = [each.stored.path for each in files if each.stored and each.exists and each.has_moved]
        is_listed_anew = any(each.has_moved or each.is_overtaken for each in files)
        writing.write(files)
        self.history.seal()
        if is_listed_anew:
            self.reindex()
        self.history.publish({each: Change() for each in files})
        for old in vacated:
            self.moved.emit(old)

    def discarded_with(self, files: Iterable[File]) -> list[File]:
        unsaved = self.unsaved()
        found = dependencies.discarded_with(files, unsaved)
        tables = [each for each in unsaved if isinstance(each, TableFile) and each not in found]
        orphans = [
            table
            for table in tables
            for roster in roster_ties.rosters_of(self, table)
            for tree in self._edited_with_bases(roster_ties.trees_of(self, roster))
            if tree in found and roster_ties.is_orphaned_without(roster, tree)
        ]
        return self.discarded_with([*found, *orphans]) if orphans else found

    def revert(self, files: Sequence[File], label: str, newer: Mapping[File, Stored] = {}) -> None:
        """As one step, puts these and all that is tied to them back as saved, or as `newer` has them."""
        versions = {each: newer.get(each, each.stored) for each in self.discarded_with(files)}
        operations = {each: each.replacing(stored) for each, stored in versions.items() if stored}
        theirs = Difference(label, is_theirs=True)
        with self.history.step(files[0], label) as step:
            for file, stored in sorted(versions.items(), key=lambda entry: entry[1] is not None):
                if isinstance(file, Document) and file.has_own_file:
                    path = stored.path if stored else self.path_of(file)
                    self.relocate(file, path, stored is not None)
                for operation in operations.get(file, ()):
                    self.history.apply(file, operation)
            for file, stored in newer.items():
                file.stored = stored
                file.unsaved.add(theirs)
                self.set_overtaken(file, False)
            if self.project_file in newer:
                self.library.project = self.project
            step.toggles = {file: set(file.unsaved) for file in versions}

    def merge(self, file: File, newer: Stored, operations: Iterable[Operation]) -> None:
        """A step whose operations bring what the file now holds into the edited version."""
        theirs = Difference(tr("Merge"), is_theirs=True)
        with self.history.step(file, theirs.label) as step:
            for operation in operations:
                self.history.apply(file, operation)
            file.stored = newer
            file.unsaved.add(theirs)
            self.set_overtaken(file, False)
            step.toggles[file] = {theirs, step.difference}

    def reload(self, *files: File) -> None:
        """Takes what the files now hold, as one step."""
        self.revert(files, tr("Reload"), {each: each.stored.read_again() for each in files if each.stored})

    def set_overtaken(self, file: File, is_overtaken: bool) -> None:
        if file.is_overtaken != is_overtaken:
            file.is_overtaken = is_overtaken
            if not file.is_shown:
                self.reindex()
            if not self.history.is_recording:
                self.history.publish({file: Change()})

    def create_files(self, trees: Mapping[Path, Tree]) -> list[Document]:
        """Adds trees as one step. They are written at once, unless they depend on an unsaved edit."""
        paths = list(map(absolute, trees))
        for path in paths:
            self._make_way(path)
        self._adopt(paths[0])
        documents = [self.load(tree, absolute(path), exists=False) for path, tree in trees.items()]
        with self.history.step(documents[0], tr("New tree")) as step:
            for document, path in zip(documents, paths, strict=True):
                self.relocate(document, path)
        stand_alone = not self.history.is_recording and self.saved_with(documents) == documents
        step.difference.names.update(path.name for path in paths)
        if stand_alone:
            self.write(documents)
        return documents
