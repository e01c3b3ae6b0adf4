"""The conflicts of the open tree and of its project, side by side, to be settled one at a time."""

from __future__ import annotations

import dataclasses
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from treewright.merging import Conflict, Outdated, Side, conflicts_of, resolve_project, resolve_tree
from treewright.merging.wording import Words
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.comparing.comparisons import Comparisons
from treewright_editor.comparing.widgets import ChangeList, ChangeRow, TintedLines
from treewright_editor.document import Document, Refused, edits
from treewright_editor.i18n import tr
from treewright_editor.shell import Shell
from treewright_editor.widgets.labels import clipped_label
from treewright_editor.widgets.layouts import hbox, holding, splitter, vbox


class _Entry(NamedTuple):
    # None for a conflict of the project's.
    document: Document | None
    position: int
    conflict: Conflict


class ConflictsPanel(QWidget):
    def __init__(self, shell: Shell, comparisons: Comparisons) -> None:
        super().__init__()
        self._shell = shell
        self._entries: list[_Entry] = []
        # Listed once there are no entries left.
        self._other_trees: list[Path] = []
        self._words = Words()
        self.summary, self.rows = clipped_label(), ChangeList()
        self.setFocusProxy(self.rows)
        self.sides = {side: TintedLines() for side in Side}
        self.buttons: dict[Side | None, QPushButton] = {
            Side.OURS: QPushButton(tr("Take ours")),
            Side.THEIRS: QPushButton(tr("Take theirs")),
            None: QPushButton(tr("Keep as it is")),
        }
        self.buttons[None].setToolTip(tr("For when you have edited the node yourself."))
        for side, button in self.buttons.items():
            button.clicked.connect(lambda _=False, side=side: self.take(side))
        self._lay_out()
        self.rows.chosen.connect(self._go)
        comparisons.changed.connect(self.refresh)
        shell.selection_changed.connect(self._follow_selection)
        self.refresh()

    def _lay_out(self) -> None:
        bar = hbox(self.summary, self.buttons[None], margin=(4, 0, 0, 0), grow=self.summary)
        left = holding(vbox(bar, self.rows, margin=4, gap=4, grow=self.rows))
        columns = (vbox(self.buttons[side], self.sides[side], gap=4) for side in Side)
        self._right = holding(hbox(*columns, margin=4))
        self.setLayout(vbox(splitter(left, self._right, [450, 550])))

    def refresh(self) -> None:
        document = self._shell.document
        own = document.tree.conflicts if document else []
        self._entries = [
            _Entry(holder, position, conflict)
            for holder, entries in ((document, own), (None, self._shell.workspace.project.conflicts))
            for position, conflict in enumerate(conflicts_of(entries))
        ]
        labels = {key: node.label for key, node in document.nodes.items()} if document and own else {}
        self._words = Words(labels, tr)
        rows = []
        for holder, _, conflict in self._entries:
            subject = labels.get(conflict.node_id, conflict.node_id) or tr("The tree")
            rows.append(
                ChangeRow("conflict", subject if holder else PROJECT_FILE, self._words.conflict(conflict))
            )
        summary = tr("Conflicts left: {count}") if rows else tr("No conflicts.")
        workspace = self._shell.workspace
        paths = workspace.tree_paths() if workspace.folder and self.isVisible() and not rows else []
        self._other_trees = [path for path in paths if self._has_conflicts(path)]
        for path in self._other_trees:
            summary = tr("Other trees with conflicts: {count}")
            rows.append(ChangeRow("conflict", workspace.key(path), tr("Choose it to open it.")))
        self.rows.show_rows(rows)
        self.summary.setText(summary.format(count=len(rows)))
        self._right.setVisible(bool(self._entries))
        self.buttons[None].setVisible(bool(self._entries))
        self._show_sides()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _has_conflicts(self, path: Path) -> bool:
        workspace = self._shell.workspace
        try:
            # Most trees need not be parsed. An open one counts as it is in the editor.
            return b'"conflicts"' in path.read_bytes() and bool(workspace.tree(path).conflicts)
        except (OSError, TreeError):
            return False

    def _show_sides(self) -> None:
        if self.rows.number < 0 or not self._entries:
            return
        conflict = self._entries[self.rows.number].conflict
        ours, theirs = (self._words.side(conflict, side) for side in Side)
        tints = [["conflict" if conflict.kind != "removal" else ""] * len(lines) for lines in (ours, theirs)]
        for *starts, size in SequenceMatcher(None, ours, theirs).get_matching_blocks():
            for each, start in zip(tints, starts, strict=True):
                each[start : start + size] = [""] * size
        for side, lines, each in zip(Side, (ours, theirs), tints, strict=True):
            self.sides[side].show_lines(lines, each)
            self.buttons[side].setEnabled(conflict.kind != "unknown")

    def _go(self, number: int) -> None:
        if self._other_trees:
            # Opening it refills the rows, which must outlive the click.
            path = self._other_trees[number]
            QTimer.singleShot(0, self, lambda: self._shell.open_path(path))
            return
        document, _, conflict = self._entries[number]
        self._show_sides()
        if document and conflict.node_id in document:
            self._shell.reveal(document, conflict.node_id)
            self.rows.setFocus()

    def _follow_selection(self) -> None:
        node = self._shell.document.current if self._shell.document else None
        numbers = [n for n, entry in enumerate(self._entries) if node and entry.conflict.node_id == node.id]
        if numbers and self.rows.number not in numbers:
            self.rows.point_at(numbers[0])
            self._show_sides()

    def take(self, side: Side | None) -> None:
        """Settles the current conflict as one undo step, and goes on to the next."""
        if self.rows.number < 0 or not self._entries:
            return
        with self._shell.reporting():
            try:
                self._resolve(self._entries[self.rows.number], side)
            except Outdated:
                text = tr(
                    "That side needs a node that is gone. Edit the tree by hand, then keep it as it is."
                )
                raise Refused(text) from None
            if self._entries:
                self._go(self.rows.number)
            elif not self._other_trees:
                self._shell.notify(tr("Every conflict here is resolved. Save, and finish the merge."))

    def _resolve(self, entry: _Entry, side: Side | None) -> None:
        label, choice = tr("Resolve conflict"), {entry.position: side}
        if entry.document:
            edits.replace_tree(entry.document, resolve_tree(entry.document.tree, choice), label)
            return
        with self._shell.workspace.edit_project(label) as project:
            resolved = resolve_project(project, choice)
            for each in dataclasses.fields(project):
                setattr(project, each.name, getattr(resolved, each.name))
