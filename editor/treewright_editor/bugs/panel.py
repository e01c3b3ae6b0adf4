"""The Bugs panel: starts a search, lists what it found, and leads to each finding."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from treewright.exploring.finding import Finding
from treewright.exploring.guarded import Hunt, Report
from treewright.model import TREE_SUFFIX
from treewright.problems import Problem
from treewright_editor import theme
from treewright_editor.bugs import actions
from treewright_editor.bugs.rows import BugRow, dismissal_rows, finding_rows, problem_rows
from treewright_editor.document import Change, Document, Refused
from treewright_editor.document.baseline import Baseline
from treewright_editor.i18n import tr
from treewright_editor.panels.results import Destination, Results
from treewright_editor.preview.runner import Runner
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.job_bar import JobBar
from treewright_editor.widgets.labels import clipped_label
from treewright_editor.widgets.layouts import hbox, holding, splitter, vbox

_LEAST_HEIGHT = 200


class BugsPanel(QWidget):
    def __init__(
        self, runner: Runner, go: Callable[[Destination], None], mark: Callable[[list[Problem]], None]
    ) -> None:
        super().__init__()
        self._runner, self._shell, self._go, self._mark = runner, runner.shell, go, mark
        self._workspace = workspace = runner.workspace
        self.rows: list[BugRow] = []
        self._subject = ""
        self._baseline: Baseline | None = None
        self._is_outdated = False
        self._kept: list[Finding] = []
        self.job = JobBar(tr("Find bugs"))
        self.summary = clipped_label()
        self.whole_project = tool_button(
            "project", tr("Find bugs in the whole project"), lambda: self._run("run.find_all_bugs"),
            tr("Whole project"),
        )  # fmt: skip
        self.rules = tool_button(
            "check", tr("Write what must always be true of this tree"), self._edit_rules, tr("Rules")
        )
        self.show_dismissed = tool_button(
            "eye", tr("List the dismissed findings too"), self._list, tr("Dismissed")
        )
        self.show_dismissed.setCheckable(True)
        self.job.progress.setMaximumWidth(180)
        self.job.lead(self.summary)
        for button in (self.rules, self.show_dismissed, self.whole_project):
            self.job.add(button)
        self.results = Results(self._open)
        self.results.setSelectionMode(Results.SelectionMode.SingleSelection)
        self.results.setAccessibleName(tr("Bugs"))
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setFrameShape(QFrame.Shape.NoFrame)
        self.keep = tool_button(
            "test", tr("Save its steps as a scenario, which fails until the tree is mended"), self._keep,
            tr("Keep as a test"),
        )  # fmt: skip
        self.dismiss = tool_button("disable", tr("Say why this is no fault"), self._dismiss, tr("Dismiss…"))
        self.take_back = tool_button("undo", tr("Take back the dismissal"), self._take_back, tr("Take back"))
        self._side = holding(
            vbox(self.details, hbox(self.keep, self.dismiss, self.take_back, None, margin=2))
        )
        halves = splitter(self.results, self._side, [550, 450])
        self.setLayout(vbox(hbox(self.job, margin=(8, 4, 4, 4)), halves, grow=halves))
        self.setFocusProxy(self.results)
        self.job.requested.connect(lambda: self._run("run.find_bugs"))
        self.job.updated.connect(self._list)
        self.results.selectionModel().selectionChanged.connect(self._show_chosen)
        workspace.edited.connect(self._on_edited)
        workspace.project_changed.connect(self._compare)
        workspace.tables_changed.connect(self._compare)
        workspace.project_opened.connect(self.job.clear)
        self._shell.document_changed.connect(self._list)
        self._shell.closing.connect(self.job.clear)
        self._list()

    @property
    def report(self) -> Report | None:
        return self.job.latest if isinstance(self.job.latest, Report) else None

    @property
    def chosen(self) -> BugRow | None:
        selected = self.results.selectionModel().selectedRows()
        return self.rows[selected[0].row()] if selected else None

    def start(self, whole_project: bool) -> None:
        """Explores the tree or roster in front, or with neither the whole project."""
        workspace, front = self._workspace, self._workspace.front
        trees: list[Path] = []
        if whole_project or front is None:
            trees, rosters = workspace.tree_paths(), list(workspace.project.rosters)
            subject = tr("The whole project")
        elif isinstance(front, Document):
            trees, rosters = [workspace.path_of(front)], []
            subject = workspace.key(front).removesuffix(TREE_SUFFIX)
        else:
            rosters = workspace.rosters_in(workspace.key(front.path)) if front.path else []
            subject = ", ".join(rosters)
        if not trees and not rosters:
            raise Refused(tr("Open a tree or a roster to find its bugs."))
        library = workspace.library_snapshot()
        hunt, self._baseline = Hunt(library, trees=trees, rosters=rosters), Baseline(workspace, library)
        self._subject, self._is_outdated, self._kept = subject, False, []
        self.job.start(partial(_search, hunt))
        self._shell.show_dock("bugs", _LEAST_HEIGHT)

    def _run(self, command: str) -> None:
        self._shell.commands.run(command)

    def _on_edited(self, document: Document, change: Change) -> None:
        if self._baseline and change.affects_behaviour:
            self._baseline.note(document, change)
            self._compare()
        if change.reset or "dismissed" in change.tree_fields:
            self._list()

    def _compare(self) -> None:
        has_results = self.report is not None or self.job.is_running
        is_outdated = bool(has_results and self._baseline and self._baseline.differs)
        if is_outdated != self._is_outdated:
            self._is_outdated = is_outdated
            self._list()

    def _list(self, *_: object) -> None:
        report, library, document = self.report, self._workspace.library, self._shell.document
        if isinstance(self.job.latest, tuple):
            self.job.show_progress(*self.job.latest)
        found = [*finding_rows(report, library)] if report else []
        self.rows = [*found, *(problem_rows(report, library) if report else ())]
        if self.show_dismissed.isChecked():
            files = {self._workspace.key(document)} if document else set()
            if report:
                files |= {each.tree for each in (*report.findings, *report.dismissed)}
                files |= {each.file for each in report.stale}
            self.rows += dismissal_rows(files, library)
        hint = tr("Find bugs runs the tree on many made-up inputs, and lists what goes wrong.")
        self.results.show_entries(
            [row.entry for row in self.rows], "" if report or self.job.is_running else hint
        )
        self._mark([mark for row in found if (mark := row.mark)])
        self.summary.setText(self._summary(len(found)))
        self.summary.setToolTip(theme.plain_tooltip(self.summary.text()))
        self.rules.setEnabled(document is not None)
        self.whole_project.setEnabled(self._workspace.folder is not None)
        self._shell.dock("bugs").setWindowTitle(tr("Bugs") + (f" ({len(found)})" if found else ""))
        self._show_chosen()

    def _summary(self, count: int) -> str:
        report = self.report
        if report is None:
            return tr("{subject}: searching…").format(subject=self._subject) if self.job.is_running else ""
        if report.cancelled:
            text = tr("{subject}: cancelled after {runs} runs, with {count} found.")
        elif count:
            text = tr("{subject}: {count} found. Runs: {runs}.")
        elif any(report.runs.values()):
            text = tr("{subject}: nothing found in {runs} runs.")
        else:
            text = tr("{subject}: not explored.")
        parts = [text.format(subject=self._subject, count=count, runs=f"{sum(report.runs.values()):,}")]
        if dismissed := len(report.findings) + len(report.dismissed) - count:
            parts.append(tr("{count} dismissed.").format(count=dismissed))
        if self._is_outdated:
            parts.append(tr("Edited since."))
        return " ".join(parts)

    def _show_chosen(self, *_: object) -> None:
        row = self.chosen
        finding = row.finding if row else None
        self._side.setVisible(bool(self.rows))
        self.details.setPlaceholderText(tr("Click a finding to see it happen in the debugger."))
        self.details.setPlainText(row.details if row else "")
        self.keep.setVisible(bool(finding and finding.kind.fails and finding.scenario))
        self.keep.setEnabled(not any(finding and finding.identity == it.identity for it in self._kept))
        self.dismiss.setVisible(finding is not None)
        self.take_back.setVisible(bool(row and row.dismissal))

    def _open(self, place: Destination) -> None:
        finding = self.chosen.finding if self.chosen else None
        with self._shell.reporting():
            if place.file:
                self._go(place)
            if finding and finding.scenario:
                actions.debug(self._runner, finding)
            # A new run brings the timeline forward, over the buttons that are wanted next.
            self._shell.show_dock("bugs")
            self.results.setFocus()

    def _keep(self) -> None:
        if self.chosen and (finding := self.chosen.finding):
            with self._shell.reporting():
                actions.keep(self._shell, finding)
                self._kept.append(finding)
            self._show_chosen()

    def _dismiss(self) -> None:
        if self.chosen and (finding := self.chosen.finding):
            with self._shell.reporting():
                actions.dismiss(self._shell, finding)

    def _take_back(self) -> None:
        if row := self.chosen:
            with self._shell.reporting():
                actions.take_back(self._shell, row.entry.file, row.dismissal)

    def _edit_rules(self) -> None:
        if document := self._shell.document:
            self._shell.reveal(document, field="always")


def _search(hunt: Hunt, publish: Callable[[tuple[int, int]], None], cancel: threading.Event) -> Report:
    return hunt.run(cancel, lambda done, planned: publish((done, planned)))
