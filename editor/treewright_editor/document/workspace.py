"""What one window works on: a project and its loaded trees."""

from __future__ import annotations

import copy
import errno
import os
import posixpath
from collections.abc import Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path

from treewright.bundle import Bundle
from treewright.files import Library, find_project, read_project, read_tree, save_tree, tree_stem
from treewright.files.disk import absolute
from treewright.home import user_folder
from treewright.model import TREE_SUFFIX, Node, Tree
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright_editor.document import edits, exports, subtrees
from treewright_editor.document.changes import Change, Notice, Refused
from treewright_editor.document.checking import Checker
from treewright_editor.document.disk import Disk
from treewright_editor.document.document import Document
from treewright_editor.document.history import Journal, Target
from treewright_editor.document.project_file import MoveFile, ProjectFile
from treewright_editor.i18n import tr


class Workspace:
    def __init__(self) -> None:
        # Every tree in memory, and those of them that have a tab.
        self.loaded: list[Document] = []
        self.documents: list[Document] = []
        self.current: Document | None = None
        self.journal = Journal()
        self.disk = Disk()
        self.checker = Checker(self)
        self.project_changed = Notice()
        self.project_opened = Notice()
        self.files_changed = Notice()
        self.opened = Notice()
        self.closed = Notice()
        self.current_changed = Notice()
        self.edited = Notice()
        self.state_changed = Notice()
        # Follows `state_changed`, but only once for a step that changes many trees.
        self.settled = Notice()
        self.state_changed.connect(self._on_state_changed)
        self.journal.announced.connect(self.settled.emit)
        self.saved = Notice()
        # With the keys of the scenarios that a rename could not be saved to.
        self.overtaken = Notice()
        # With a renamed tree's old and new paths, and those of the files that were saved with it.
        self.moved = Notice()
        self.problems_changed = Notice()
        # While a step renames a file: its two paths, and what had unsaved edits before.
        self._move: tuple[Path, Path, set[Target]] | None = None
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

    def open_project(self, path: Path | None) -> None:
        """Drops every document, saved or not, and goes to the project that `path` is in."""
        for document in list(self.loaded):
            self.forget(document)
        self._settle_in(path and absolute(path))

    def belongs_here(self, path: Path) -> bool:
        return find_project(path) == self.folder

    def _settle_in(self, path: Path | None) -> None:
        self.library = Library.for_path(path) if path else Library(user_folder() / "untitled")
        self.project_file = ProjectFile(copy.deepcopy(self.library.project))
        self.project_file.changed.connect(self._on_project_changed)
        if self.project_file.path:
            self.disk.note(self.project_file.path)
            if not self.library.project_problems:
                self.library.project = self.project
        for document in self.loaded:
            document.project = self.project
        self._sync_overlay()
        self.project_opened.emit()
        self.project_changed.emit()
        self.files_changed.emit()

    def _adopt(self, path: Path) -> None:
        """A workspace with no project and no files yet takes those of its first file."""
        if self.folder is None and not any(document.path for document in self.loaded):
            self._settle_in(path)

    def _sync_overlay(self) -> None:
        self.library.overlay.clear()
        self.library.overlay.update((self.path_of(each), each.tree) for each in self.loaded)
        self.checker.invalidate()

    def find(self, path: Path) -> Document | None:
        path = absolute(path)
        name = path.name
        namesakes = {at: each for each in self.loaded if (at := each.path or self.path_of(each)).name == name}
        if path in namesakes:
            return namesakes[path]
        return next((each for at, each in namesakes.items() if at.resolve() == path.resolve()), None)

    def document(self, path: Path) -> Document:
        """Loads a tree without giving it a tab. Raises TreeError or OSError."""
        if found := self.find(path):
            return found
        path = absolute(path)
        self.disk.note(path)
        # A search or a check has often just parsed it.
        tree = copy.deepcopy(self.library.tree(path)) if self.folder else read_tree(path)[0]
        self._adopt(path)
        return self.load(tree, path)

    def load(self, tree: Tree, path: Path | None) -> Document:
        document = Document(tree, path, self.project, self.journal)
        if path is None:
            names = (f"{document.untitled_name} {n}" if n > 1 else document.untitled_name for n in count(1))
            document.untitled_name = next(name for name in names if self._is_free(name))
        document.changed.connect(lambda change: self._on_edited(document, change))
        document.state_changed.connect(lambda: self.state_changed.emit(document))
        self.loaded.append(document)
        self.library.overlay[self.path_of(document)] = tree
        return document

    def _is_free(self, name: str) -> bool:
        path = self.library.folder / (name + TREE_SUFFIX)
        return self.find(path) is None and not path.exists()

    def open(self, path: Path) -> Document:
        return self.show(self.document(path))

    def show(self, document: Document) -> Document:
        """Gives a loaded document a tab, and makes it the current one."""
        if document not in self.documents:
            self.documents.append(document)
            self.opened.emit(document)
        self.set_current(document)
        return document

    def new_tree(self, path: Path | None = None) -> Document:
        if path is None:
            return self.show(self.load(Tree(), None))
        self.create_file(path, Tree(name=tree_stem(path)))
        return self.open(path)

    def create_file(self, path: Path, tree: Tree) -> None:
        if path.exists() or self.find(path):
            raise Refused(tr("{file} already exists.").format(file=path.name))
        save_tree(tree, path)
        self.checker.invalidate()
        self.files_changed.emit()

    def set_current(self, document: Document | None) -> None:
        if document is not self.current:
            self.current = document
            self.current_changed.emit(document)
            self.checker.wanted.emit()

    def close(self, document: Document) -> None:
        """Closes its tab, dropping unsaved edits."""
        steps = [*document.history.done, *document.history.undone]
        if document.modified or document.path is None or all(len(step.holders) < 2 for step in steps):
            self.forget(document)
        else:
            # It stays in memory, so that undoing a rename in another tab still reaches it.
            self._close_tab(document)

    def forget(self, document: Document) -> None:
        self.loaded.remove(document)
        self.journal.forget(document)
        self._sync_overlay()
        self._close_tab(document)
        self.state_changed.emit(document)

    def _close_tab(self, document: Document) -> None:
        if document in self.documents:
            place = self.documents.index(document)
            self.documents.remove(document)
            if document is self.current:
                self.set_current(self.documents[max(place - 1, 0)] if self.documents else None)
            self.checker.forget(document)
            self.closed.emit(document)

    def tree_paths(self) -> list[Path]:
        if self.folder is not None:
            return self.library.tree_paths()
        # A lone tree may lie in a home folder, which is too large to search.
        return sorted(self.library.folder.glob(f"[!.]*{TREE_SUFFIX}"))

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

    def step(self, label: str, merge: Hashable | None = None) -> AbstractContextManager[None]:
        """Makes every edit inside, to any tree or the project, one step that the current tab can undo."""
        return self.journal.step(self.undo_target, label, merge)

    @property
    def undo_target(self) -> Target:
        return self.current or self.project_file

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
            for operation in self.project_file.differences(edited):
                self.journal.apply(self.project_file, operation)

    def move_tree(self, old: Path, new: Path) -> None:
        """Renames the file at once, and so saves with it the other files that only this step changes."""
        with self.step(tr("Rename tree")):
            self.journal.apply(self.project_file, MoveFile(self._move_file, absolute(old), absolute(new)))

    def _move_file(self, old: Path, new: Path) -> None:
        only_case_differs = new.exists() and old.exists() and new.samefile(old) and not new.is_symlink()
        if not only_case_differs and (new.exists() or self.find(new)):
            raise Refused(tr("{file} already exists.").format(file=self.key(new)))
        document = self.find(old)
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)
        self.disk.move(old, new)
        if document is not None:
            document.path = new
        self._sync_overlay()
        self._move = old, new, set(self.unsaved())

    def _after_move(self, old: Path, new: Path, unsaved_before: set[Target]) -> None:
        for document in self.loaded:
            document.state_changed.emit()
        self.files_changed.emit()
        changed = [target for target in self.unsaved() if target not in unsaved_before]
        # One that cannot be written stays unsaved, and does not hold up the others.
        # Threads, because each write waits for the disk.
        with ThreadPoolExecutor(max_workers=8) as pool:
            writes = [
                (each, pool.submit(save_tree, each.tree, each.path))
                for each in changed
                if isinstance(each, Document) and each.path and not self.disk.has_changed(each.path)
            ]
        for document, write in writes:
            if write.exception() is None:
                self._note_saved(document)
        if self.project_file in changed:
            self.save_project()
        self.moved.emit(old, new, [each.path for each in changed if not each.modified])
        for _, write in writes:
            write.result()

    def _on_state_changed(self, _document: Document | None) -> None:
        if not self.journal.is_announcing:
            self.settled.emit()

    def _on_edited(self, document: Document, change: Change) -> None:
        if change.reset and document in self.loaded:
            self.library.overlay[self.path_of(document)] = document.tree
        if change.affects_behaviour:
            self.checker.invalidate()
        self.edited.emit(document, change)

    def _on_project_changed(self, change: Change) -> None:
        move, self._move = self._move, None
        if change.reset or change.tree_fields:
            self.checker.invalidate()
            self.project_changed.emit()
        self.state_changed.emit(None)
        if move is not None:
            self._after_move(*move)

    def extract_subtree(self, document: Document, node_id: str, path: Path) -> Document:
        return subtrees.extract(self, document, node_id, absolute(path))

    def inline_subtree(self, document: Document, node_id: str) -> str:
        return subtrees.inline(self, document, node_id)

    def unsaved(self) -> list[Document | ProjectFile]:
        changed: list[Document | ProjectFile] = [each for each in self.loaded if each.modified]
        return [*changed, self.project_file] if self.project_modified else changed

    def save(self, document: Document, path: Path | None = None) -> None:
        """Raises OSError or TreeError, leaving the old file whole and the edits in memory."""
        target = absolute(path) if path else document.path
        if target is None:
            raise OSError(errno.ENOENT, tr("The tree has no file yet."))
        other = self.find(target)
        if other is not None and other is not document and other.modified:
            raise Refused(tr("{file} is open with unsaved changes.").format(file=target.name))
        is_new = not target.exists()
        save_tree(document.tree, target)
        if target != document.path:
            if other is not None and other is not document:
                self.forget(other)
            self._adopt(target)
            document.path = target
            self._sync_overlay()
        self._note_saved(document)
        if is_new:
            self.files_changed.emit()

    def _note_saved(self, document: Document) -> None:
        self.disk.note(self.path_of(document))
        document.history.mark_saved()
        document.state_changed.emit()
        self.saved.emit(document)

    def save_project(self) -> None:
        if self.project_file.path is not None:
            is_written = self.project_file.is_to_write
            overtaken = self.project_file.save()
            if is_written:
                self.disk.note(self.project_file.path)
            self.state_changed.emit(None)
            if overtaken:
                self.overtaken.emit(overtaken)

    def save_all(self) -> None:
        """Saves all that has a file."""
        for target in self.unsaved():
            if isinstance(target, ProjectFile):
                self.save_project()
            elif target.path is not None:
                self.save(target)

    def reload(self, document: Document) -> None:
        """Takes what the file now holds, as a step that can be undone."""
        assert document.path is not None
        tree, _ = read_tree(document.path)
        self.disk.note(document.path)
        edits.replace_tree(document, tree, tr("Reload"))
        document.history.mark_saved()
        document.state_changed.emit()

    def reload_project(self) -> None:
        assert self.folder is not None
        project, _ = read_project(self.folder)
        self.disk.note(self.folder / PROJECT_FILE)
        self.library.project = self.project
        self.project_file.take(project)

    def export(self, document: Document, path: Path, format: str = "lua", debug: bool = False) -> None:
        exports.export(self, document, path, format, debug)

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
