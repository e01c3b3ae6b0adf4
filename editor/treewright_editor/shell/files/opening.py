"""Opening and starting projects and trees, and the questions that go with it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QStandardPaths

from treewright.file_names import name_fault
from treewright.files import find_project, tree_stem
from treewright.files.converting import is_refused
from treewright.files.disk import absolute, move
from treewright.home import user_folder
from treewright.model import TREE_SUFFIX
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.document import Document, Refused, variants
from treewright_editor.i18n import tr
from treewright_editor.shell.files.converting import offer_conversion
from treewright_editor.shell.files.saving import Saving, as_tree_path
from treewright_editor.shell.workbench import Workbench

if TYPE_CHECKING:
    from treewright.files.starter import Start


def projects_folder() -> Path:
    """Where the user's own copies of the samples go."""
    if os.environ.get("TREEWRIGHT_HOME"):
        return user_folder() / "projects"
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(documents or Path.home()) / "Treewright"


class Opening:
    """A window has one project, so a file of another project is handed to another window's `Opening`."""

    def __init__(
        self,
        bench: Workbench,
        saving: Saving,
        raise_owner: Callable[[Path], Opening | None],
        new_window: Callable[[], Opening],
    ) -> None:
        self._saving = saving
        self._raise_owner = raise_owner
        self._new_window = new_window
        self._bench = bench
        self._workspace = bench.workspace

    def try_open(self, path: Path) -> Document | None:
        """Opens a tree or a project, or tells the user why not."""
        with self._bench.reporting():
            return self.open_path(path)
        return None

    def open_path(self, path: Path) -> Document | None:
        path = absolute(path)
        if path.is_dir() or path.name == PROJECT_FILE:
            return self._open_project(path if path.is_dir() else path.parent)
        workspace = self._workspace
        if not workspace.find(path) and not workspace.belongs_here(path) and path.is_file():
            if workspace.loaded or workspace.project_modified:
                return (self._raise_owner(path) or self._new_window()).try_open(path)
            offer_conversion(self._bench, path)
            self.remember_tabs()
            workspace.open_project(path)
            self._report_damaged_project()
            if self._bench.open_other(path):
                return None
            self._offer_another_base(path)
        elif self._bench.open_other(path):
            return None
        else:
            self.make_readable(path)
        document = workspace.open(path)
        self._bench.recent.add(workspace.folder or path)
        return document

    def make_readable(self, path: Path) -> None:
        """Before a tree is loaded: asks for its encoding or another base, if it needs one."""
        if not self._workspace.find(path) and is_refused(path):
            offer_conversion(self._bench, path)
        self._offer_another_base(path)

    def _offer_another_base(self, path: Path) -> None:
        workspace = self._workspace
        if workspace.find(path) or not workspace.base_of(path):
            return
        try:
            workspace.tree(path)
        except TreeError as error:
            text = tr("This variant cannot be opened on its base.") + f"\n\n{error}"
            if self._bench.dialogs.ask(tr("Open"), text, {"choose": tr("Choose another base…")}):
                self.change_base(path)

    def change_base(self, path: Path) -> None:
        if base := self._bench.dialogs.open_file(tr("Change the base"), tr("Trees") + f" (*{TREE_SUFFIX})"):
            variants.change_base(self._workspace, path, base)

    def _open_project(self, folder: Path) -> Document | None:
        workspace, found = self._workspace, find_project(folder)
        if found is None:
            text = tr("{folder} is not a project: it has no treewright.json.").format(folder=folder)
            if self._bench.dialogs.ask(tr("Open project"), text, {"create": tr("Start a project here")}):
                return self._start_project(folder)
            return None
        offer_conversion(self._bench, found)
        if workspace.belongs_here(found):
            found = workspace.folder or found
        elif other := self._raise_owner(found):
            # Two windows on one project would each save over the other's work.
            return other.try_open(found)
        else:
            if not self.close_project(found):
                return None
            self._report_damaged_project()
        tabs = self._bench.recent.tabs(found) or self._first_tree()
        self._bench.recent.add(found)
        for tab in tabs if not workspace.shown else []:
            with self._bench.reporting():
                if not self._bench.open_other(tab):
                    self._offer_another_base(tab)
                    workspace.open(tab)
        return workspace.current

    def _first_tree(self) -> list[Path]:
        from treewright.files.starter import first_tree

        return list(filter(None, [first_tree(self._workspace.library)]))

    def _report_damaged_project(self) -> None:
        if problems := self._workspace.library.project_problems:
            self._bench.report(TreeError(problems))

    def close_project(self, successor: Path | None = None) -> bool:
        if not self._saving.may_drop_all():
            return False
        self.remember_tabs()
        self._workspace.open_project(successor)
        return True

    def remember_tabs(self) -> None:
        if folder := self._workspace.folder:
            current = self._workspace.front
            # The current tab comes again at the end, to be the current one next time.
            files = [*self._bench.tabs.files(), *([current] if current else [])]
            paths = (each.stored.path if each.stored else each.path for each in files)
            self._bench.recent.add(folder, [path for path in paths if path and path.exists()])

    def create_project(self, folder: Path, sample: str = "", start: Start | None = None) -> Document | None:
        from treewright.files.starter import FROM_NOTHING, create_project

        if not self._saving.may_drop_all():
            return None
        first = create_project(folder, sample, start or FROM_NOTHING, tr)
        self.remember_tabs()
        self._workspace.open_project(None)
        return self.open_path(first)

    def choose_sample(self, name: str) -> None:
        folder = projects_folder() / name
        if (folder / PROJECT_FILE).is_file():
            text = tr("You already have a copy of this sample, in {folder}.").format(folder=folder)
            choices = {"open": tr("Open my copy"), "fresh": tr("Make a fresh copy")}
            answer = self._bench.dialogs.ask(tr("Open a sample"), text, choices)
            if answer == "open":
                self.open_path(folder)
            if answer != "fresh":
                return
        numbered = (folder.with_name(f"{name}-{number}") if number > 1 else folder for number in count(1))
        folder = next(each for each in numbered if not each.exists())
        if self.create_project(folder, name):
            self._bench.notify(tr("This is your own copy, in {folder}").format(folder=folder))

    def ask_new_project(self) -> None:
        if folder := self._bench.dialogs.folder(tr("Choose or make a folder for the new project")):
            self._start_project(folder)

    def _start_project(self, folder: Path) -> Document | None:
        from treewright.files.starter import require_no_project

        require_no_project(folder)
        start = self._bench.dialogs.start(folder)
        return self.create_project(folder, start=start) if start else None

    def ask_open_project(self) -> None:
        if folder := self._bench.dialogs.folder(tr("Open project")):
            self.open_path(folder)

    def ask_open(self) -> None:
        kinds = tr("Trees and projects") + f" (*{TREE_SUFFIX} {PROJECT_FILE});;" + tr("All files") + " (*)"
        for path in self._bench.dialogs.open_files(tr("Open"), kinds):
            self.try_open(path)

    def ask_tree_path(self, title: str, suggested: str, folder: Path, *allowed: Path) -> Path | None:
        return self._ask_path(title, suggested, lambda name: as_tree_path(folder / name), allowed)

    def ask_file_path(
        self, title: str, suggested: str, folder: Path, suffix: str, *allowed: Path
    ) -> Path | None:
        return self._ask_path(
            title, suggested, lambda name: folder / (str(name).removesuffix(suffix) + suffix), allowed
        )

    def ask_folder_path(self, title: str, suggested: str, folder: Path) -> Path | None:
        return self._ask_path(title, suggested, folder.joinpath, ())

    def _ask_path(
        self, title: str, suggested: str, path_of: Callable[[Path], Path], allowed: tuple[Path, ...]
    ) -> Path | None:
        """Asks for a name, which may have folders in it, until it is free or `allowed`."""
        label = prompt = tr("Name (use / for a folder):")
        while (name := self._bench.dialogs.text(title, prompt, suggested)) is not None:
            parts = re.split(r"[/\\]", name.strip())
            if any(not part.strip() or part.startswith(".") for part in parts):
                reason = tr("A name cannot be empty, or start with a dot.")
            elif fault := next(filter(None, map(name_fault, parts)), ""):
                reason = tr(fault)
            else:
                path = path_of(Path(*parts))
                # Names that differ only in letter case are one file or folder, as on Windows and macOS.
                found = self._workspace.library.path(self._workspace.key(path))
                if not os.path.lexists(found) or found in allowed:
                    is_own_folder = any(found.parent == each.parent for each in allowed)
                    return path if is_own_folder else found.with_name(path.name)
                reason = tr("{file} already exists.").format(file=found.name)
            prompt, suggested = f"{reason}\n{label}", name
        return None

    def respell_folder(self, old: Path, new: Path) -> bool:
        """Changes the letter case of folders' names. No path in the project's files depends on it."""
        workspace, folder = self._workspace, self._workspace.folder
        text = tr("Rename the folder {old} to {new}? The project is opened again, so Undo starts afresh.")
        text = text.format(old=workspace.key(old), new=workspace.key(new))
        if folder is None:
            raise Refused(tr("This tree is in no project. Choose File > New project to start one."))
        if not self._bench.dialogs.ask(tr("Rename folder"), text, {"rename": tr("Rename")}):
            return False
        # Closed, as Windows renames no folder in which something is being watched.
        if not self.close_project():
            return False
        try:
            for each, wanted in zip((old, *old.parents), (new, *new.parents), strict=True):
                if each.name != wanted.name:
                    move(each, each.with_name(wanted.name))
        finally:
            self.open_path(folder)
        return True

    def new_tree(self, folder: Path | None = None) -> None:
        """In a project a tree gets its file at once, so that other trees and the world can use it."""
        folder = folder or self._workspace.folder
        if folder is None:
            self._workspace.new_tree()
        elif path := self.ask_tree_path(tr("New tree"), "", folder):
            self._workspace.new_tree(path)

    def new_variant(self, base: Path) -> None:
        if path := self.ask_tree_path(tr("New variant"), f"{tree_stem(base)}_elite", base.parent):
            with self._bench.reporting():
                self._workspace.show(variants.create(self._workspace, base, path))

    def extract_subtree(self, document: Document, node_id: str) -> None:
        if document.path is None and self._workspace.folder is None:
            raise Refused(tr("Save this tree first, so that its subtree has a folder to go in."))
        suggested = re.sub(r"\W+", "_", document.node(node_id).name.lower()).strip("_")
        folder = self._workspace.path_of(document).parent
        if path := self.ask_tree_path(tr("Extract subtree"), suggested, folder):
            self._workspace.extract_subtree(document, node_id, path)
