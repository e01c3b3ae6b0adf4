"""The list of what is wrong with the project."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from treewright.problems import Severity
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.panels.results import Destination, Entry, Results
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class ProblemsPanel(QWidget):
    def __init__(self, shell: Shell, go: Callable[[Destination], None]) -> None:
        super().__init__()
        self._shell = shell
        self.results = Results(go)
        self._round: list[Entry] = []
        self.setFocusProxy(self.results)
        self.filters: dict[Severity, QToolButton] = {}
        for severity, tip in ((Severity.ERROR, tr("Show errors")), (Severity.WARNING, tr("Show warnings"))):
            self.filters[severity] = button = QToolButton()
            button.setIcon(icon(severity, severity))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setToolTip(tip)
            button.setCheckable(True)
            button.setChecked(True)
            button.toggled.connect(self.refresh)
        self.this_tree = tool_button("filter", tr("Only this tree and what it uses"), text=tr("This tree"))
        self.this_tree.setCheckable(True)
        self.this_tree.setMinimumWidth(0)
        self.this_tree.toggled.connect(self.refresh)
        self.progress = plain_label(tr("Checking…"), role="caption")
        side = vbox(self.this_tree, *self.filters.values(), self.progress, None, margin=2, gap=2)
        self.setLayout(hbox(self.results, side, gap=0))
        shell.project_check.changed.connect(self.refresh)
        shell.problems_changed.connect(self.refresh)
        shell.document_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self, *_: object) -> None:
        check, workspace, document = self._shell.project_check, self._shell.workspace, self._shell.document
        problems = check.problems
        self.this_tree.setEnabled(document is not None)
        if document is not None and self.this_tree.isChecked():
            key, used = workspace.key(document), set(workspace.problems(document))
            problems = [each for each in problems if each.file == key or each in used]
        self.progress.setVisible(not check.is_complete)
        shown: list[Entry] = []
        for severity, button in self.filters.items():
            own = [problem for problem in problems if problem.severity is severity]
            button.setText(str(len(own)))
            button.setVisible(bool(own))
            shown += own if button.isChecked() else []
        none = tr("No problems.") if check.is_complete else tr("Checking…")
        if check.problems and not problems and check.is_complete:
            none = tr("None in this tree. Elsewhere: {count}.").format(count=len(check.problems))
        self.results.show_entries(shown, tr("All are filtered out.") if problems else none)

    def step(self, by: int) -> None:
        """Goes on through the list as it was, though each tree that this brings to the front leads it."""
        self.refresh()
        entries, row = self.results.entries, self.results.currentIndex().row()
        if set(self._round) != set(entries):
            self._round = list(entries)
        if entries:
            at = self._round.index(entries[row]) + by if row >= 0 else min(by, 0)
            self.results.activate(entries.index(self._round[at % len(entries)]))
