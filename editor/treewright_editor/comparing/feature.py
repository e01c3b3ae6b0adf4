"""Adds comparing, resolving conflicts and git's merge driver to the window."""

from __future__ import annotations

import contextlib
from functools import partial

from PySide6.QtCore import QObject, QTimer

from treewright.merging.git import follow_installation, set_up_driver
from treewright.problems import TreeError
from treewright_editor.comparing.changes_panel import ChangesPanel
from treewright_editor.comparing.comparisons import Comparisons
from treewright_editor.comparing.conflicts_panel import ConflictsPanel
from treewright_editor.document import Change, Document, Refused
from treewright_editor.i18n import tr
from treewright_editor.shell import Shell

_DELAY_MS = 150
_PANEL_HEIGHT = 230


class Comparing(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.comparisons = Comparisons(shell)
        self._had_conflicts = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.refresh)
        shell.edited.connect(self._on_edited)
        shell.document_changed.connect(self._on_document_changed)
        shell.project_changed.connect(self.refresh)
        shell.workspace.project_opened.connect(self._on_document_changed)
        shell.workspace.project_opened.connect(self._mend_driver)
        shell.revealed.connect(self._on_revealed)
        shell.closing.connect(self._timer.stop)

    def has_conflicts(self) -> bool:
        document = self._shell.document
        return bool(self._shell.workspace.project.conflicts or (document and document.tree.conflicts))

    def _on_edited(self, change: Change) -> None:
        if change.reset:
            self.refresh()
        elif change.affects_behaviour:
            self._timer.start()

    def _on_document_changed(self, _document: Document | None = None) -> None:
        self._had_conflicts = False
        self.refresh()

    def _on_revealed(self, _document: Document | None, _node_id: str, field: str, _line: int) -> None:
        if field == "conflicts":
            self.show("conflicts")

    def refresh(self) -> None:
        self._timer.stop()
        has_conflicts = self.has_conflicts()
        self.comparisons.refresh()
        if has_conflicts and not self._had_conflicts:
            # Once the window has arranged its docks for the project that is just opening.
            QTimer.singleShot(0, self, lambda: self.show("conflicts"))
        self._had_conflicts = has_conflicts

    def show(self, name: str) -> None:
        self._shell.show_dock(name, _PANEL_HEIGHT)

    def compare_with_head(self) -> None:
        self.comparisons.start_with_head()
        self.show("changes")

    def compare_with_file(self) -> None:
        path = self._shell.dialogs.open_file(tr("Compare with"), tr("Trees (*.json)"))
        if path:
            self.comparisons.start_with_file(path)
            self.show("changes")

    def _mend_driver(self) -> None:
        # Opening a project does not depend on git.
        with contextlib.suppress(TreeError, OSError):
            if (folder := self._shell.workspace.folder) and follow_installation(folder):
                self._shell.notify(tr("Treewright has moved. Git now merges trees with this copy of it."))

    def set_up_git(self) -> None:
        shell, document = self._shell, self._shell.document
        folder = shell.workspace.folder or (document and document.path and document.path.parent)
        if not folder:
            raise Refused(tr("Save the tree in a git repository first."))
        set_up_driver(folder)
        shell.notify(
            tr("Git now merges trees by node. Commit .gitattributes, and do this once in every clone.")
        )


def install(shell: Shell) -> None:
    comparing = Comparing(shell)
    comparisons = comparing.comparisons
    add_dock = partial(shell.add_dock, area="bottom", visible=False)

    add_dock("changes", tr("Changes"), lambda: ChangesPanel(shell, comparisons))
    add_dock("conflicts", tr("Conflicts"), lambda: ConflictsPanel(shell, comparisons))
    add = shell.commands.adder(f"file/{tr('Compare and merge')}", "compare")

    def is_saved() -> bool:
        return bool(shell.document and shell.document.path)

    def may_have_conflicts() -> object:
        return shell.workspace.folder or comparing.has_conflicts()

    def is_on_disk() -> object:
        return shell.workspace.folder or is_saved()

    add("compare.head", tr("Compare with Git's HEAD"), comparing.compare_with_head, enabled=is_saved)
    add("compare.file", tr("Compare with a file…"), comparing.compare_with_file, "", lambda: shell.document)
    add("compare.stop", tr("Stop comparing"), comparisons.stop, enabled=lambda: comparisons.current)
    show_conflicts = partial(comparing.show, "conflicts")
    add("compare.conflicts", tr("Resolve conflicts"), show_conflicts, enabled=may_have_conflicts)
    add("compare.git", tr("Set up merging in Git"), comparing.set_up_git, enabled=is_on_disk)
