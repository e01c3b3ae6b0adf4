"""Follows the files that other programs change: version control, a text editor, a build script."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, Qt, QTimer
from PySide6.QtWidgets import QApplication

from treewright.problems import TreeError
from treewright_editor.document import Document
from treewright_editor.document.disk import digest
from treewright_editor.document.project_file import ProjectFile
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.shell.window import Shell


class Watching:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._workspace = shell.workspace
        self._looking = False
        # Files that are damaged or gone, each with the content that has been reported.
        self._lost: dict[Path, str | None] = {}
        self._trees: list[Path] = []
        # Open files are polled: notifications miss network drives and files replaced by a rename.
        self._poll = QTimer(shell, interval=1000)
        self._poll.timeout.connect(self._look_if_idle)
        self._poll.start()
        self._rescan = QTimer(shell, singleShot=True, interval=300)
        self._rescan.timeout.connect(self.rescan)
        self._folders = QFileSystemWatcher(shell)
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
        if self._workspace.tree_paths() != self._trees:
            self._workspace.files_changed.emit()

    def _follow_folders(self) -> None:
        self._trees = self._workspace.tree_paths()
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

    def look(self) -> None:
        if self._looking:
            return
        self._looking = True
        try:
            targets: list[Document | ProjectFile] = [self._workspace.project_file, *self._workspace.loaded]
            for target in targets:
                if target.path is not None and self._workspace.disk.has_changed(target.path):
                    self._follow(target, target.path)
                elif target.path in self._lost:
                    del self._lost[target.path]
                    self._set_lost(target, False)
        finally:
            self._looking = False

    def _follow(self, target: Document | ProjectFile, path: Path) -> None:
        if path in self._lost and self._lost[path] == digest(path):
            return
        if not path.exists():
            text = tr("{file} is gone from the disk. Save to write it again.")
            self._lose(target, path, text.format(file=path.name))
        elif not target.has_edits or self._prefers_disk(path):
            self._reload(target, path)
        else:
            self._workspace.disk.note(path)
            (target.history if isinstance(target, Document) else target).mark_unsaved()
            self._announce(target)

    def _prefers_disk(self, path: Path) -> bool:
        text = tr("{file} was changed by another program, and has unsaved edits here too.")
        choices = {"reload": tr("Reload from disk"), "cancel": tr("Keep my edits")}
        return self._shell.dialogs.ask(tr("File changed"), text.format(file=path.name), choices) == "reload"

    def _reload(self, target: Document | ProjectFile, path: Path) -> None:
        try:
            if isinstance(target, Document):
                self._workspace.reload(target)
            else:
                self._workspace.reload_project()
            self._shell.notify(tr("Reloaded {file}, which changed on disk.").format(file=path.name))
        except (TreeError, OSError) as error:
            text = tr("{file} changed on disk and cannot be read, so the editor keeps its own version.")
            self._lose(target, path, f"{text.format(file=path.name)}\n{error}")

    def _lose(self, target: Document | ProjectFile, path: Path, message: str) -> None:
        self._lost[path] = digest(path)
        # A project that was damaged when it was opened has no good copy here either.
        self._set_lost(target, isinstance(target, Document) or not self._workspace.library.project_problems)
        self._shell.notify(message, error=True)

    def _set_lost(self, target: Document | ProjectFile, lost: bool) -> None:
        target.history.file_lost = lost
        self._announce(target)

    def _announce(self, target: Document | ProjectFile) -> None:
        if isinstance(target, Document):
            target.state_changed.emit()
        else:
            self._workspace.state_changed.emit(None)
