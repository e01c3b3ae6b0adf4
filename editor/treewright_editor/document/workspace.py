"""What one window works on: a project, its files in memory, and their one history."""

from __future__ import annotations

import contextlib
import copy
import errno
import os
import posixpath
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.bundle import Bundle
from treewright.files import Library, find_project, read_tree, save_tree, tree_stem
from treewright.files.disk import absolute
from treewright.files.library import real_path
from treewright.home import user_folder
from treewright.model import TREE_SUFFIX, Node, Tree
from treewright.problems import Problem, TreeError
from treewright.project import Project
from treewright_editor.document import snapshots, subtrees
from treewright_editor.document.changes import Change, Notice, Refused
from treewright_editor.document.checking import Checker
from treewright_editor.document.document import Document
from treewright_editor.document.file import Difference, File, Operation, Stored
from treewright_editor.document.storage import dependencies, writing
from treewright_editor.document.storage.project_file import ProjectFile, TextFile
from treewright_editor.document.undo.history import History, Step
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright.refactoring.replaying import Rename


@dataclass(eq=False)
class _Relocate(Operation):
    """Renames, creates or removes a tree. Like any edit, it reaches the disk with the next save."""

    workspace: Workspace
    document: Document
    path: Path
    exists: bool

    def swap(self, change: Change) -> None:
        document = self.document
        if self.exists and self.workspace.find(self.path) not in (None, document):
            raise Refused(tr("{file} already exists.").format(file=self.workspace.key(self.path)))
        previous = self.workspace.path_of(document), document.exists
        document.path, document.exists = self.path, self.exists
        self.path, self.exists = previous
        self.workspace.reindex()

    def is_idle(self) -> bool:
        return (self.document.path, self.document.exists) == (self.path, self.exists)


class Workspace:
    def __init__(self) -> None:
        # The trees that have a tab.
        self.documents: list[Document] = []
        self.current: Document | None = None
        self.history = History()
        self.checker = Checker(self)
        self.project_changed = Notice()
        self.project_opened = Notice()
        self.files_changed = Notice()
        self.opened = Notice()
        self.closed = Notice()
        self.current_changed = Notice()
        self.edited = Notice()
        self.state_changed = Notice()
        # Follows `state_changed`, but only once for a step or a save of many trees.
        self.settled = Notice()
        # With a tree's old path, when its rename is saved.
        self.moved = Notice()
        self.problems_changed = Notice()
        # Every tree in memory, also those that only the history still needs.
        self._trees: list[Document] = []
        self._by_real_path: dict[Path, Document] = {}
        self._is_reindexed = False
        self.state_changed.connect(self._on_state_changed)
        self.history.announced.connect(self._after_step)
        self._settle_in(None)

    @property
    def project(self) -> Project:
        return self.project_file.project

    @property
    def folder(self) -> Path | None:
        return self.project.folder

    @property
    def project_modified(self) -> bool:
        return self.project_file.modified

    @property
    def loaded(self) -> list[Document]:
        """The trees in memory that stand in for their files."""
        return [each for each in self._trees if each.exists and not self.is_dormant(each)]

    def files(self) -> list[File]:
        return [*self._trees, self.project_file, *self.texts.values()]

    def unsaved(self) -> list[File]:
        return [each for each in self.files() if each.modified and not self.is_dormant(each)]

    def is_dormant(self, file: File) -> bool:
        """Its file is gone or damaged, and the user has neither a tab nor an edit that wants it back."""
        is_shown = file is self.project_file or file in self.documents
        return file.is_overtaken and not file.unsaved and not is_shown

    def open_project(self, path: Path | None) -> None:
        """Drops every document, saved or not, and goes to the project that `path` is in."""
        self.history.clear()
        self._trees = []
        for document in list(self.documents):
            self._close_tab(document)
        self._settle_in(path and absolute(path))
        self.state_changed.emit(None)

    def belongs_here(self, path: Path) -> bool:
        project = find_project(path)
        return (project and real_path(project)) == (self.folder and real_path(self.folder))

    def _settle_in(self, path: Path | None) -> None:
        self.library = Library.for_path(path) if path else Library(user_folder() / "untitled")
        # Scenarios that a rename has changed, by key.
        self.texts: dict[str, TextFile] = {}
        # In the order in which they were made.
        self.renames: dict[Difference, Rename] = {}
        self.project_file = ProjectFile(copy.deepcopy(self.library.project))
        self.project_file.changed.connect(self._on_project_changed)
        self.project_file.state_changed.connect(lambda: self.state_changed.emit(None))
        if self.project_file.path:
            with contextlib.suppress(OSError):
                self.project_file.stored = Stored.read(self.project_file.path)
            if not self.library.project_problems:
                self.library.project = self.project
        for document in self._trees:
            document.project = self.project
        self.reindex()
        self._is_reindexed = False
        self.project_opened.emit()
        self.project_changed.emit()
        self.files_changed.emit()

    def _adopt(self, path: Path) -> None:
        """A workspace with no project and no files yet takes those of its first file."""
        if self.folder is None and not any(document.path for document in self._trees):
            self._settle_in(path)

    def reindex(self) -> None:
        """After a tree has come, gone or changed its path."""
        self._by_real_path = {}
        self.library.overlay.clear()
        self.library.removed = {each.stored.path for each in self._trees if each.stored and _has_left(each)}
        for document in self._trees:
            self._index(document)
        self._is_reindexed = True
        self.checker.invalidate()

    def _index(self, document: Document) -> None:
        if document.exists:
            self._by_real_path[real_path(self.path_of(document))] = document
            if not self.is_dormant(document):
                self.library.stand_in(self.path_of(document), document.tree)

    def find(self, path: Path) -> Document | None:
        return self._by_real_path.get(real_path(absolute(path)))

    def document(self, path: Path) -> Document:
        """Loads a tree without giving it a tab. Raises TreeError or OSError."""
        if found := self.find(path):
            if found.stored and self.is_dormant(found):
                if self.history.is_recording:
                    text = tr("{file} was changed by another program since it was opened.")
                    raise Refused(text.format(file=found.title))
                self.reload(found)
            return found
        # By its key, so that a tree which is reached through a link to the project is the project's.
        path = self.library.path(self.key(path)) if self.folder else absolute(path)
        stored = None
        with contextlib.suppress(OSError):
            stored = Stored.read(path)
        # A search or a check has often just parsed it.
        tree = snapshots.of_tree(self.library.tree(path)) if self.folder else read_tree(path)[0]
        self._adopt(path)
        document = self.load(tree, path)
        document.stored = stored
        return document

    def load(self, tree: Tree, path: Path | None, exists: bool = True) -> Document:
        document = Document(tree, path, self.project, self.history)
        document.exists = exists
        if path is None:
            names = (f"{document.untitled_name} {n}" if n > 1 else document.untitled_name for n in count(1))
            folder = self.library.folder
            document.untitled_name = next(n for n in names if self._is_free(folder / (n + TREE_SUFFIX)))
        document.changed.connect(lambda change: self._on_edited(document, change))
        document.state_changed.connect(lambda: self.state_changed.emit(document))
        self._trees.append(document)
        self._index(document)
        return document

    def text_file(self, key: str) -> TextFile:
        if key not in self.texts:
            self.texts[key] = TextFile(Stored.read(self.library.path(key)), key)
            self.texts[key].state_changed.connect(lambda: self.state_changed.emit(None))
        return self.texts[key]

    def _is_free(self, path: Path) -> bool:
        return self.find(path) is None and not path.exists()

    def open(self, path: Path) -> Document:
        return self.show(self.document(path))

    def show(self, document: Document) -> Document:
        """Gives a loaded document a tab, and makes it the current one."""
        if document not in self.documents:
            self.documents.append(document)
            self._index(document)
            self.opened.emit(document)
        self.set_current(document)
        return document

    def new_tree(self, path: Path | None = None) -> Document:
        if path is None:
            return self.show(self.load(Tree(), None))
        return self.show(self.create_files({path: Tree(name=tree_stem(path))})[0])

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

    def _make_way(self, path: Path, mover: Document | None = None) -> None:
        other = self.find(path)
        if other and other is not mover and self.is_dormant(other) and not path.exists():
            self.forget(other)
        elif other not in (None, mover) or not writing.is_free(path, mover.stored if mover else None):
            raise Refused(tr("{file} already exists.").format(file=self.key(path)))

    def set_current(self, document: Document | None) -> None:
        if document is not self.current:
            self.current = document
            self.current_changed.emit(document)
            self.checker.wanted.emit()

    def close(self, document: Document) -> None:
        """Closes its tab, discarding its unsaved edits and the rest of any that they are part of."""
        if document.has_own_file and document.unsaved:
            self.revert([document], tr("Discard changes"))
        if document.has_own_file and self.history.steps_of(document):
            self._close_tab(document)
            if self.is_dormant(document):
                self.reindex()
                self.history.publish({document: Change()})
        else:
            self.forget(document)

    def forget(self, file: File) -> None:
        """Drops a tree or a scenario from memory and from the history."""
        self.history.forget(file)
        self._trees = [each for each in self._trees if each is not file]
        self.texts = {key: each for key, each in self.texts.items() if each is not file}
        self.reindex()
        if isinstance(file, Document):
            self._close_tab(file)
        self.history.publish({file: Change()})

    def _close_tab(self, document: Document) -> None:
        if document in self.documents:
            place = self.documents.index(document)
            self.documents.remove(document)
            if document is self.current:
                self.set_current(self.documents[max(place - 1, 0)] if self.documents else None)
            self.checker.forget(document)
            self.closed.emit(document)

    def tree_paths(self) -> list[Path]:
        """With unsaved renames and new trees."""
        library = self.library
        # A lone tree may lie in a home folder, which is too large to search.
        found = library.tree_paths() if self.folder else library.folder.glob(f"[!.]*{TREE_SUFFIX}")
        arriving = (each.path for each in self._trees if each.path and each.exists and _has_left(each))
        inside = (path for path in arriving if path.is_relative_to(library.folder))
        return sorted({*(path for path in found if path not in library.removed), *inside})

    def library_snapshot(self) -> Library:
        """For another thread: the project as it is now, which later edits leave alone."""
        library = self.library.snapshot()
        library.overlay = {path: self._by_real_path[real].snapshot() for path, real in self._standing_in()}
        if library.project is self.project:
            library.project = copy.copy(self.project)
        return library

    def _standing_in(self) -> Iterator[tuple[Path, Path]]:
        for real, document in self._by_real_path.items():
            if not self.is_dormant(document):
                yield from ((self.path_of(document), real), (real, real))

    def path_of(self, subject: Document | Path) -> Path:
        if not isinstance(subject, Document):
            return absolute(subject)
        return subject.path or self.library.folder / (subject.title + TREE_SUFFIX)

    def key(self, subject: Document | Path) -> str:
        return self.library.key(self.path_of(subject))

    def tree(self, path: Path) -> Tree:
        return self.library.tree(path)

    def bundle(self, subject: Document | Path) -> Bundle:
        return self.library.bundle(self.path_of(subject))

    def subtree_path(self, user: Document | Path, node: Node) -> Path:
        rules = Bundle("", {}, paths_from_root=self.folder is not None)
        return self.library.path(rules.resolve(self.key(user), node.tree))

    def references_from(self, document: Document) -> list[str]:
        """The other trees, as a subtree node of `document` would name them."""
        return [self.reference(document, path) for path in self.tree_paths() if path != document.path]

    def reference(self, user: Document | Path, path: Path) -> str:
        """What a subtree node of `user` must hold to run the tree at `path`."""
        key = self.key(path)
        if self.folder is not None and not key.startswith("../"):
            return key
        start = self.path_of(user).parent
        return posixpath.normpath(Path(os.path.relpath(absolute(path), start)).as_posix())

    def step(self, label: str, merge: Hashable | None = None) -> AbstractContextManager[Step]:
        """Makes every edit inside, to any tree or the project, one step."""
        return self.history.step(self.current or self.project_file, label, merge)

    def undo(self) -> Step | None:
        return self._bring_forward(self.history.undo())

    def redo(self) -> Step | None:
        return self._bring_forward(self.history.redo())

    def _bring_forward(self, step: Step | None) -> Step | None:
        """So that the user sees what an undo or a redo did."""
        if step is not None:
            changed = (each for each in (step.origin, self.current, *self.documents) if each in step.toggles)
            if tree := next((each for each in changed if isinstance(each, Document) and each.exists), None):
                self.show(tree)
        return step

    @contextmanager
    def edit_project(self, label: str, merge: Hashable | None = None) -> Iterator[Project]:
        """Gives a copy of the project to change, and applies the changes as an undoable edit."""
        if self.folder is None:
            raise Refused(tr("This tree is in no project. Choose File > New project to start one."))
        if self.library.project_problems:
            raise Refused(str(TreeError(self.library.project_problems)))
        edited = copy.deepcopy(self.project)
        with self.step(label, merge):
            yield edited
            for operation in self.project_file.becoming(edited):
                self.history.apply(self.project_file, operation)

    def relocate(self, document: Document, path: Path, exists: bool = True) -> None:
        self.history.apply(document, _Relocate(self, document, path, exists))

    def move_tree(self, old: Path, new: Path) -> None:
        old, new, document = absolute(old), absolute(new), self.document(old)
        if old.is_symlink() != self.path_of(document).is_symlink():
            text = tr("{file} and {other} are one file, through a link. Rename it outside the editor.")
            raise Refused(text.format(file=self.key(old), other=self.key(document)))
        self._make_way(new, document)
        with self.step(tr("Rename tree")) as step:
            self.relocate(document, new)
            step.difference.names |= {old.name, new.name}

    def _on_state_changed(self, _document: Document | None) -> None:
        if not self.history.is_announcing:
            self.settled.emit()

    def _after_step(self) -> None:
        if self._is_reindexed:
            self._is_reindexed = False
            for document in [each for each in self.documents if not each.exists]:
                self._close_tab(document)
            self.files_changed.emit()
        self.settled.emit()

    def _on_edited(self, document: Document, change: Change) -> None:
        if change.reset or document.is_overtaken:
            self._index(document)
        if change.affects_behaviour:
            self.checker.invalidate()
        self.edited.emit(document, change)

    def _on_project_changed(self, _change: Change) -> None:
        self.checker.invalidate()
        self.project_changed.emit()

    def extract_subtree(self, document: Document, node_id: str, path: Path) -> Document:
        return subtrees.extract(self, document, node_id, absolute(path))

    def inline_subtree(self, document: Document, node_id: str) -> str:
        return subtrees.inline(self, document, node_id)

    def saved_with(self, files: Iterable[File]) -> list[File]:
        """These, the edited files that have no tab to be saved from, and all that is tied to any of them."""
        unsaved = self.unsaved()
        unseen = (each for each in unsaved if each.unsaved and each not in self.documents)
        return dependencies.saved_with([*files, *(each for each in unseen if each.has_own_file)], unsaved)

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
        vacated = [each.stored.path for each in files if each.stored and each.exists and _has_left(each)]
        is_listed_anew = any(_has_left(each) or each.is_overtaken for each in files)
        writing.write(files)
        self.history.seal()
        if is_listed_anew:
            self.reindex()
        self.history.publish({each: Change() for each in files})
        for old in vacated:
            self.moved.emit(old)

    def save_as(self, document: Document, path: Path) -> None:
        """From now on the document is that file. Its old file stays as it was last saved."""
        path = absolute(path)
        other = self.find(path)
        if other is document and document.has_own_file:
            self.write(self.saved_with([document]), overruled=[document])
            return
        if other not in (None, document) and other.unsaved:
            raise Refused(tr("{file} is open with unsaved changes.").format(file=path.name))
        with document.step(tr("Save as")) as rebasing:
            subtrees.rebase_document(self, document, path)
            save_tree(document.tree, path)
        if other not in (None, document):
            self.forget(other)
        # Undo would now miss the old file's part of a rename, or bring back paths from the old folder.
        is_renamed = any(step.difference.names for step in self.history.steps_of(document))
        if rebasing.operations or (document.has_own_file and is_renamed):
            self.history.clear()
        self.history.seal()
        self._adopt(path)
        document.path, document.stored = path, Stored.read(path)
        document.unsaved, document.is_overtaken = set(), False
        self.reindex()
        self.history.publish({document: Change()})

    def discarded_with(self, files: Iterable[File]) -> list[File]:
        return dependencies.discarded_with(files, self.unsaved())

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
            if file not in self.documents:
                self.reindex()
            if not self.history.is_recording:
                self.history.publish({file: Change()})

    def problems(self, document: Document) -> list[Problem]:
        """From the last check of the tree and all that it uses."""
        return self.checker.problems(document)

    def own_problems(self, document: Document) -> dict[str, list[Problem]]:
        """Those of this file alone, by node id; the tree's own are under ""."""
        key = self.key(document)
        by_node: dict[str, list[Problem]] = {}
        for problem in self.problems(document):
            if problem.file == key:
                by_node.setdefault(problem.node_id, []).append(problem)
        return by_node

    def check_now(self, document: Document) -> list[Problem]:
        return self.checker.check_now(document)


def _has_left(file: File) -> bool:
    """Whether an unsaved edit renames, creates or removes it."""
    return (file.stored and file.stored.path) != (file.path if file.exists else None)
