"""A project's files in memory, which stand in for those on disk, and their one history."""

from __future__ import annotations

import contextlib
import copy
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.bundle import Bundle
from treewright.file_names import new_path_fault, relative
from treewright.files import Library, find_project, find_trees, read_tree
from treewright.files.disk import absolute
from treewright.files.library import real_path
from treewright.home import user_folder
from treewright.model import TREE_SUFFIX, TRIAL_SUFFIX, Node, Tree, Variant
from treewright.problems import TreeError
from treewright.project import Project
from treewright_editor.document.changes import Change, Notice, Refused
from treewright_editor.document.document import Document
from treewright_editor.document.file import Difference, File, Operation, Stored
from treewright_editor.document.storage import writing
from treewright_editor.document.storage.bases import Bases, own_copy
from treewright_editor.document.storage.project_file import ProjectFile, TextFile
from treewright_editor.document.undo.history import History, Step
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright.refactoring.replaying import Rename


@dataclass(eq=False)
class _Relocate(Operation):
    """Renames, creates or removes a tree. Like any edit, it reaches the disk with the next save."""

    files: OpenFiles
    document: Document
    path: Path
    exists: bool

    def swap(self, change: Change) -> None:
        document = self.document
        if self.exists and self.files.find(self.path) not in (None, document):
            raise Refused(tr("{file} already exists.").format(file=self.files.key(self.path)))
        previous = self.files.path_of(document), document.exists
        document.path, document.exists = self.path, self.exists
        self.path, self.exists = previous
        self.files.reindex()

    def is_idle(self) -> bool:
        return (str(self.document.path), self.document.exists) == (str(self.path), self.exists)


class OpenFiles:
    def __init__(self) -> None:
        self.history = History()
        self.project_changed = Notice()
        self.project_opened = Notice()
        # A node file or an annotated file has changed on disk. Follows `project_changed`.
        self.lua_changed = Notice()
        # A tree has come, gone or changed its path.
        self.files_changed = Notice()
        # Something has changed that a check or a run would see.
        self.contents_changed = Notice()
        # Emitted when a trial or a scenario has changed in memory.
        self.text_edited = Notice()
        self.edited = Notice()
        self.state_changed = Notice()
        # Follows `state_changed`, but only once for a step or a save of many trees.
        self.settled = Notice()
        # Every tree in memory, also those that only the history still needs.
        self._trees: list[Document] = []
        self._by_real_path: dict[Path, Document] = {}
        self._is_reindexed = False
        self.state_changed.connect(self._on_state_changed)
        self.history.announced.connect(self._after_step)
        self.history.concluding = self._conclude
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
        return [each for each in self._trees if each.exists and not each.is_dormant]

    def files(self) -> list[File]:
        return [*self._trees, self.project_file, *self.texts.values()]

    def unsaved(self) -> list[File]:
        return [each for each in self.files() if each.modified and not each.is_dormant]

    def belongs_here(self, path: Path) -> bool:
        project = find_project(path)
        return (project and real_path(project)) == (self.folder and real_path(self.folder))

    def _settle_in(self, path: Path | None) -> None:
        self.library = Library.for_path(path) if path else Library(user_folder() / "untitled")
        self._bases = Bases(self.library, self.path_of)
        # The tables, trials and scenarios that are held in memory, by key.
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
        self.library.removed = {each.stored.path for each in self._trees if each.stored and each.has_moved}
        for document in self._trees:
            self._index(document)
        self._is_reindexed = True
        self.contents_changed.emit()

    def _index(self, document: Document) -> None:
        if document.exists:
            self._by_real_path[real_path(self.path_of(document))] = document
            if not document.is_dormant:
                self.library.stand_in(self.path_of(document), document.stand_in())

    def find(self, path: Path) -> Document | None:
        return self._by_real_path.get(real_path(absolute(path)))

    def document(self, path: Path) -> Document:
        """Loads a tree without giving it a tab. Raises TreeError or OSError."""
        if found := self.find(path):
            return found
        # By its key, so that a tree which is reached through a link to the project is the project's.
        path = self.library.path(self.key(path)) if self.folder else absolute(path)
        stored = None
        with contextlib.suppress(OSError):
            stored = Stored.read(path)
        # A search or a check has often just parsed it.
        tree = own_copy(self.library.tree(path) if self.folder else read_tree(path)[0])
        self._adopt(path)
        document = self.load(tree, path)
        document.stored = stored
        self.follow_bases()
        return document

    def load(self, tree: Tree, path: Path | None, exists: bool = True) -> Document:
        document = Document(tree, path, self.project, self.history)
        document.exists = exists
        document.resolved = partial(self._resolved, document)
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
            self.texts[key].changed.connect(lambda _change: self.text_edited.emit())
            self.texts[key].state_changed.connect(lambda: self.state_changed.emit(None))
        return self.texts[key]

    def _is_free(self, path: Path) -> bool:
        return self.find(path) is None and not path.exists()

    def _make_way(self, path: Path, mover: Document | None = None) -> None:
        if fault := new_path_fault(path):
            raise Refused(tr(fault))
        # A name that differs only in letter case would be the same file on Windows and macOS.
        path = self.library.path(self.key(path))
        other = self.find(path)
        if other and other is not mover and other.is_dormant and not path.exists():
            self.forget(other)
        elif other not in (None, mover) or not writing.is_free(path, mover.stored if mover else None):
            raise Refused(tr("{file} already exists.").format(file=self.key(path)))

    def relocate(self, document: Document, path: Path, exists: bool = True) -> None:
        self.history.apply(document, _Relocate(self, document, path, exists))

    def tree_paths(self) -> list[Path]:
        """With unsaved renames and new trees."""
        library = self.library
        # A lone tree may lie in a home folder, which is too large to search.
        found = library.tree_paths() if self.folder else library.folder.glob(f"[!.]*{TREE_SUFFIX}")
        arriving = (each.path for each in self._trees if each.path and each.exists and each.has_moved)
        inside = (path for path in arriving if path.is_relative_to(library.folder))
        return sorted({*(path for path in found if path not in library.removed), *inside})

    def trial_paths(self) -> list[Path]:
        return find_trees(self.folder, into_projects=False, suffix=TRIAL_SUFFIX) if self.folder else []

    def library_snapshot(self) -> Library:
        """For another thread: the project as it is now, which later edits leave alone."""
        library = self.library.snapshot()
        library.overlay = {
            path: document.snapshot()
            for real, document in self._by_real_path.items()
            if not document.is_dormant
            for path in (self.path_of(document), real)
        }
        if library.project is self.project:
            library.project = copy.copy(self.project)
        return library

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
        return relative(absolute(path), start)

    def forget(self, file: File) -> None:
        """Drops a tree or a scenario from memory and from the history."""
        self.history.forget(file)
        self._trees = [each for each in self._trees if each is not file]
        self.texts = {key: each for key, each in self.texts.items() if each is not file}
        self.reindex()
        self.history.publish({file: Change()})

    def base_of(self, path: Path) -> Path | None:
        """None unless the tree is a variant that can be read."""
        try:
            variant = self.library.variant(path)
        except TreeError:
            return None
        return self.library.base_path(path, variant) if variant else None

    def _resolved(self, document: Document, variant: Variant) -> Tree:
        return self._bases.resolved(document, variant)

    def _conclude(self, step: Step | None, changes: dict[File, Change]) -> None:
        edited = {}
        for document in [each for each in changes if isinstance(each, Document)]:
            if step and (previous := self._bases.condense(step, document)):
                edited[document] = previous
            had = document.variant and document.variant.base
            document.variant = document.tree.origin.variant if document.tree.origin else None
            self._is_reindexed |= had != (document.variant and document.variant.base)
            self._index(document)
        self._bases.follow(self.loaded, changes, edited)

    def follow_bases(self) -> None:
        """Brings the variants up to date with bases that have changed outside any step."""
        changes: dict[File, Change] = {}
        if not self.history.is_recording:
            self._bases.follow(self.loaded, changes, {})
        for file, change in changes.items():
            file.settle(change, None)
        if changes:
            self.history.publish(changes)

    def _after_step(self) -> None:
        self.follow_bases()
        if self._is_reindexed:
            self._is_reindexed = False
            self.files_changed.emit()
        self.settled.emit()

    def _on_state_changed(self, _document: Document | None) -> None:
        if not self.history.is_announcing:
            self.settled.emit()

    def _on_edited(self, document: Document, change: Change) -> None:
        if document.is_overtaken:
            self._index(document)
        if change.affects_behaviour:
            self.contents_changed.emit()
        self.edited.emit(document, change)

    def follow_lua(self) -> None:
        """Takes in the node files and annotations that have changed, come or gone."""
        if self.library.join_lua(self.project):
            self._on_project_changed(Change())
            self.lua_changed.emit()

    def _on_project_changed(self, _change: Change) -> None:
        self.library.join_lua(self.project)
        self.contents_changed.emit()
        self.project_changed.emit()
