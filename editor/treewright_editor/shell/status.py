"""The window's title and its status bar."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from treewright_editor import icons
from treewright_editor.i18n import tr
from treewright_editor.shell.workbench import Workbench
from treewright_editor.widgets.labels import plain_label


class StatusBar:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.problems = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.problems.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.problems.clicked.connect(self._show_problems)
        self.facts = plain_label(role="caption")
        self.facts.setContentsMargins(8, 0, 8, 0)
        bench.statusBar().setSizeGripEnabled(False)
        bench.statusBar().addPermanentWidget(self.problems)
        bench.statusBar().addPermanentWidget(self.facts)
        bench.project_check.changed.connect(self._count_problems)
        bench.document_changed.connect(self._count_problems)
        self._count_problems()

    def refresh(self) -> None:
        workspace, document = self._bench.workspace, self._bench.document
        project = workspace.folder and (workspace.project.name or workspace.folder.name)
        names = [workspace.front.title if workspace.front else "", project or "", "Treewright"]
        mark = "• " if workspace.unsaved() else ""
        self._bench.setWindowTitle(mark + " – ".join(filter(None, names)).replace("[*]", "[*][*]"))
        facts = [tr("Nodes: {count}").format(count=len(document))] if document else []
        if document or project:
            facts.append(
                ", ".join("LuaJIT" if lua == "jit" else f"Lua {lua}" for lua in workspace.project.lua)
            )
        self.facts.setText("     ".join(facts))

    def _count_problems(self, *_: object) -> None:
        document = self._bench.document
        problems = self._bench.project_check.problems
        errors = sum(problem.is_error for problem in problems)
        self.problems.setVisible(document is not None or self._bench.workspace.folder is not None)
        if problems:
            kind = "error" if errors else "warning"
            self.problems.setIcon(icons.icon(kind, kind))
            text = tr("Errors: {errors}   Warnings: {warnings}")
            self.problems.setText(text.format(errors=errors, warnings=len(problems) - errors))
        elif not self._bench.project_check.is_complete:
            self.problems.setIcon(icons.icon("status_idle", "caption"))
            self.problems.setText(tr("Checking…"))
        else:
            self.problems.setIcon(icons.icon("check", "success"))
            self.problems.setText(tr("No problems"))

    def _show_problems(self) -> None:
        if "dock.problems" in self._bench.commands:
            self._bench.show_dock("problems")
