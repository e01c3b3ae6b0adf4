"""The list of what is wrong with the current tree and all that it uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from treewright.problems import Severity
from treewright_editor.i18n import tr
from treewright_editor.icons import icon
from treewright_editor.panels.results import Destination, Results
from treewright_editor.widgets.layouts import hbox, vbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class ProblemsPanel(QWidget):
    def __init__(self, shell: Shell, go: Callable[[Destination], None]) -> None:
        super().__init__()
        self._shell = shell
        self.results = Results(go)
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
        self.setLayout(hbox(self.results, vbox(*self.filters.values(), None, gap=2), gap=0))
        shell.problems_changed.connect(self.refresh)
        shell.document_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self, *_: object) -> None:
        problems = self._shell.shown_problems()
        shown = []
        for severity, button in self.filters.items():
            own = [problem for problem in problems if problem.severity is severity]
            button.setText(str(len(own)))
            button.setVisible(bool(own))
            shown += own if button.isChecked() else []
        none = tr("No problems.") if self._shell.document else tr("Open a tree to see its problems.")
        self.results.show_entries(shown, tr("All are filtered out.") if problems else none)
