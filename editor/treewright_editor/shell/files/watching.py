"""Follows the files that other programs change: version control, a text editor, a build script."""

from __future__ import annotations

from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QFileSystemWatcher, Qt, QTimer
from PySide6.QtWidgets import QApplication

from treewright.problems import TreeError
from treewright_editor.document.file import File, Stored
from treewright_editor.document.storage.project_file import TextFile
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.shell.files.questions import tied_note
from treewright_editor.shell.workbench import Workbench


class Watching:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._workspace = bench.workspace
        self._looking = False
        # For each file that the editor did not reload, the content that the user has been told of.
        self._told: WeakKeyDictionary[File, bytes | None] = WeakKeyDictionary()
        self._trees: list[Path] = []
        # Open files are polled: notifications miss network drives and files replaced by a rename.
        self._poll = QTimer(bench, interval=1000)
        self._poll.timeout.connect(self._look_if_idle)
        self._poll.start()
        self._rescan = QTimer(bench, singleShot=True, interval=300)
        self._rescan.timeout.connect(self.rescan)
        self._folders = QFileSystemWatcher(bench)
        self._folders.directoryChanged.connect(self.rescan_soon)
        self._workspace.files_changed.connect(self._follow_folders)

    def stop(self) -> None:
        self._folders.blockSignals(True)
        self._poll.stop()
        self._rescan.stop()

    def rescan_soon(self) -> None:
        if self._poll.isActive():
            self._rescan.start()

    def rescan(self) -> None:
        """Takes in new and removed trees, and changes to subtrees and modules that are not open."""
        self._workspace.checker.invalidate()
        self.finish_renames()
        if self._listed() != self._trees:
            self._workspace.files_changed.emit()

    def finish_renames(self) -> None:
        """In the files that another program has added or changed since they were made or undone."""
        if self._workspace.renames and not self._workspace.history.is_recording:
            from treewright_editor.document import renames

            with self._bench.reporting(), renames.refusing_taken_names():
                renames.follow_arrivals(self._workspace)

    def _listed(self) -> list[Path]:
        return [*self._workspace.tree_paths(), *self._workspace.trial_paths()]

    def _follow_folders(self) -> None:
        self._trees = self._listed()
        top = self._workspace.library.folder
        folders = {
            str(folder) for path in self._trees for folder in path.parents if folder.is_relative_to(top)
        }
        folders |= {str(top)} if top.is_dir() else set()
        watched = set(self._folders.directories())
        if watched - folders:
            self._folders.removePaths(list(watched - folders))
        if folders - watched:
            self._folders.addPaths(list(folders - watched))

    def _look_if_idle(self) -> None:
        busy = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if not busy and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.look()

    def look(self, asking: bool = True) -> None:
        """Reloads what has changed, and asks about the files that have edits here too."""
        if self._looking or self._workspace.history.is_recording:
            return
        self._looking = True
        try:
            newer = {}
            for file in self._workspace.files():
                if file.stored is None or not file.stored.has_changed():
                    self._told.pop(file, None)
                    self._workspace.set_overtaken(file, False)
                elif stored := self._readable(file, file.stored.path):
                    newer[file] = stored
            self._workspace.follow_bases()
            self._workspace.follow_lua()
            # All that one checkout changed is one step.
            self._reload({file: stored for file, stored in newer.items() if not file.has_edits})
            for file in [each for each in newer if each.has_edits and asking]:
                # An earlier answer may have discarded this file's edits too.
                answer = self._ask(file) if file.has_edits else "reload"
                if answer == "reload":
                    self._reload({file: newer[file]})
                elif answer != "merge" or not self.merge(file, newer[file]):
                    self._keep_own(file, newer[file].data)
        finally:
            self._looking = False

    def _readable(self, file: File, path: Path) -> Stored | None:
        """What the file now holds. None if the user knows of that already, or it is damaged or gone."""
        try:
            stored = Stored.read(path)
        except OSError:
            self._keep_own(file, None, tr("{file} is gone from the disk.").format(file=path.name))
            return None
        if self._told.get(file) == stored.data and not file.is_dormant:
            return None
        try:
            file.replacing(stored)
        except TreeError as error:
            text = tr("{file} changed on disk and cannot be read, so the editor keeps its own version.")
            self._keep_own(file, stored.data, f"{text.format(file=path.name)}\n{tr_problems(error.problems)}")
            return None
        return stored

    def _ask(self, file: File) -> str | None:
        text = tr("{file} was changed by another program, and has unsaved edits here too.")
        text = text.format(file=file.title) + tied_note(self._workspace, [file])
        choices = {"merge": tr("Keep both")} if self.can_merge(file) else {}
        choices |= {"reload": tr("Reload from disk"), "cancel": tr("Keep my edits")}
        return self._bench.dialogs.ask(tr("File changed"), text, choices)

    def can_merge(self, file: File) -> bool:
        is_newer = file.exists and file.stored is not None and file.stored.has_changed()
        return is_newer and not isinstance(file, TextFile)

    def merge(self, file: File, newer: Stored) -> bool:
        """Where both sides changed one thing, the file gets a conflict, as from git."""
        from treewright_editor.document import renames

        with self._bench.reporting():
            self._workspace.merge(file, newer, renames.merged(self._workspace, file, newer))
            return True
        return False

    def _reload(self, newer: dict[File, Stored]) -> None:
        if newer:
            with self._bench.reporting():
                self._workspace.revert(list(newer), tr("Reload"), newer)
                self.finish_renames()
                names = ", ".join(stored.path.name for stored in list(newer.values())[:4]) + (
                    "…" * (len(newer) > 4)
                )
                self._bench.notify(tr("Reloaded {file}, which changed on disk.").format(file=names))

    def _keep_own(self, file: File, theirs: bytes | None, message: str = "") -> None:
        """The next save will ask before it replaces what is on disk."""
        workspace = self._workspace
        if file in self._told and self._told[file] == theirs:
            return
        self._told[file] = theirs
        # A project that was damaged when it was opened has no good copy here either.
        if file is not workspace.project_file or not workspace.library.project_problems:
            workspace.set_overtaken(file, True)
        if message and (file is workspace.project_file or file in workspace.unsaved()):
            self._bench.notify(message, error=True)
