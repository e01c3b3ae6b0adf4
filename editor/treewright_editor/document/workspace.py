"""What one window works on: a project's files, those of them that have tabs, and their problems."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

from treewright.files import save_tree, tree_stem
from treewright.files.disk import absolute, move
from treewright.model import Tree
from treewright.problems import Problem, TreeError
from treewright.project import Project
from treewright_editor.document import subtrees
from treewright_editor.document.changes import Change, Notice, Refused
from treewright_editor.document.checking import Checker
from treewright_editor.document.document import Document
from treewright_editor.document.file import File, Stored
from treewright_editor.document.storage.project_file import TextFile
from treewright_editor.document.storage.saved_files import SavedFiles
from treewright_editor.document.storage.table_files import TableFile
from treewright_editor.document.undo.history import Step
from treewright_editor.i18n import tr

AnyFile = TypeVar("AnyFile", bound=File)


class Workspace(SavedFiles):
    def __init__(self) -> None:
        super().__init__()
        # The files that have a tab, and the one of them that is on show.
        self.shown: list[File] = []
        self.front: File | None = None
        self.front_changed = Notice()
        self.opened = Notice()
        self.closed = Notice()
        self.current_changed = Notice()
        self.checker = Checker(self, lambda: self.current)
        self.problems_changed = self.checker.found
        # A roster's table has been edited, or saved by another program.
        self.tables_changed = Notice()
        self.tables_changed.connect(self.contents_changed.emit)
        self.contents_changed.connect(self.checker.invalidate)
        self.files_changed.connect(self._close_tabs_of_the_gone)

    @property
    def documents(self) -> list[Document]:
        """The trees that have a tab."""
        return [each for each in self.shown if isinstance(each, Document)]

    @property
    def current(self) -> Document | None:
        """The tree in front. There is none while another kind of file is."""
        return self.front if isinstance(self.front, Document) else None

    def _close_tabs_of_the_gone(self) -> None:
        for document in [each for each in self.documents if not each.exists or each not in self._trees]:
            self._close_tab(document)

    def roster_files(self) -> list[str]:
        """Their keys."""
        return list(dict.fromkeys(map(self._table_key, self.project.rosters)))

    def rosters_in(self, key: str) -> list[str]:
        return [name for name in self.project.rosters if self._table_key(name) == key]

    def _table_key(self, roster: str) -> str:
        return self.key(self.library.path(self.project.rosters[roster].file))

    def text_file(self, key: str) -> TextFile:
        if key not in self.texts and (names := self.rosters_in(key)):
            file = TableFile(Stored.read(self.library.path(key)), key, self.project.rosters[names[0]])
            self.texts[key] = file
            file.changed.connect(lambda _change: self._stand_in_table(file, is_edited=True))
            file.state_changed.connect(lambda: self._stand_in_table(file))
            file.state_changed.connect(lambda: self.state_changed.emit(None))
        return super().text_file(key)

    def _stand_in_table(self, file: TableFile, is_edited: bool = False) -> None:
        tables, path = self.library.tables, self.library.path(file.key)
        before = tables.pop(path, None)
        if file in self.unsaved():
            tables[path] = file.table
        if is_edited or before is not tables.get(path):
            self.tables_changed.emit()

    def extract_subtree(self, document: Document, node_id: str, path: Path) -> Document:
        return subtrees.extract(self, document, node_id, absolute(path))

    def inline_subtree(self, document: Document, node_id: str) -> str:
        return subtrees.inline(self, document, node_id)

    def open_project(self, path: Path | None) -> None:
        """Drops every document, saved or not, and goes to the project that `path` is in."""
        self.history.clear()
        self._trees = []
        for file in list(self.shown):
            self._close_tab(file)
        self._settle_in(path and absolute(path))
        self.state_changed.emit(None)

    def open(self, path: Path) -> Document:
        return self.show(self.document(path))

    def show(self, file: AnyFile) -> AnyFile:
        """Gives a loaded file a tab, and brings it to the front."""
        if file not in self.shown:
            self.shown.append(file)
            file.is_shown = True
            if isinstance(file, Document):
                self._index(file)
            self.opened.emit(file)
        self.set_current(file)
        return file

    def new_tree(self, path: Path | None = None) -> Document:
        if path is None:
            return self.show(self.load(Tree(), None))
        return self.show(self.create_files({path: Tree(name=tree_stem(path))})[0])

    def set_current(self, file: File | None) -> None:
        if file is not self.front:
            tree, self.front = self.current, file
            self.front_changed.emit(file)
            if tree is not self.current:
                self.current_changed.emit(self.current)
            self.checker.wanted.emit()

    def close(self, file: File) -> None:
        """Closes its tab, discarding its unsaved edits and the rest of any that they are part of."""
        if file.has_own_file and file.unsaved:
            self.revert([file], tr("Discard changes"))
        is_kept = file.has_own_file and self.history.steps_of(file)
        self._close_tab(file)
        if not is_kept:
            self.forget(file)
        elif file.is_dormant:
            self.reindex()
            self.history.publish({file: Change()})

    def _close_tab(self, file: File) -> None:
        if file in self.shown:
            place = self.shown.index(file)
            self.shown.remove(file)
            file.is_shown = False
            if file is self.front:
                self.set_current(self.shown[max(place - 1, 0)] if self.shown else None)
            if isinstance(file, Document):
                self.checker.forget(file)
            self.closed.emit(file)

    def step(self, label: str, merge: Hashable | None = None) -> AbstractContextManager[Step]:
        """Makes every edit inside, to any tree or the project, one step."""
        return self.history.step(self.front or self.project_file, label, merge)

    def undo(self) -> Step | None:
        return self._bring_forward(self.history.undo())

    def redo(self) -> Step | None:
        return self._bring_forward(self.history.redo())

    def _bring_forward(self, step: Step | None) -> Step | None:
        """So that the user sees what an undo or a redo did."""
        if step is not None:
            changed = (
                each for each in (step.origin, self.front, *self.shown) if each and each in step.toggles
            )
            if file := next((each for each in changed if self._can_show(each)), None):
                self.show(file)
        return step

    def _can_show(self, file: File) -> bool:
        return file.exists and (
            isinstance(file, Document) or (isinstance(file, TableFile) and bool(self.rosters_in(file.key)))
        )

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

    def move_tree(self, old: Path, new: Path) -> None:
        old, new, document = absolute(old), absolute(new), self.document(old)
        if old.is_symlink() != self.path_of(document).is_symlink():
            text = tr("{file} and {other} are one file, through a link. Rename it outside the editor.")
            raise Refused(text.format(file=self.key(old), other=self.key(document)))
        self._make_way(new, document)
        with self.step(tr("Rename tree")) as step:
            self.relocate(document, new)
            step.difference.names |= {old.name, new.name}

    def move_text(self, old: Path, new: Path) -> None:
        """Renames a file that nothing refers to, such as a trial, at once. Its unsaved edits go along."""
        old_key = self.key(old)
        new.parent.mkdir(parents=True, exist_ok=True)
        move(old, new)
        if file := self.texts.pop(old_key, None):
            assert file.stored
            file.key, file.path, file.stored.path = self.key(new), new, new
            self.texts[file.key] = file
        self.files_changed.emit()

    def save_as(self, document: Document, path: Path) -> None:
        """From now on the document is that file. Its old file stays as it was last saved."""
        path = absolute(path)
        other = self.find(path)
        if other is document and document.has_own_file:
            self.write(self.saved_with([document]), overruled=[document])
            return
        if other not in (None, document) and other.unsaved:
            raise Refused(tr("{file} is open with unsaved changes.").format(file=path.name))
        above, seen = self.path_of(document), set()
        while above not in seen and (base := self.base_of(above)):
            if base == path:
                raise Refused(tr("A variant cannot replace its own base."))
            seen.add(above)
            above = base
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
