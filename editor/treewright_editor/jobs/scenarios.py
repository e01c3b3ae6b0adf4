"""Runs the project's scenarios and bounded trials, and leads from a failure to its step and node."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QSplitter, QWidget

from treewright.experiments.bounds import find_bounded_trials, is_trial, run_bounded_trial
from treewright.files import find_trees, read_text
from treewright.problems import Problem, TreeError
from treewright.refactoring import Hit
from treewright.refactoring.scenarios import step_lines
from treewright.scenarios import SCENARIO_SUFFIX, Result, read_scenario, run_scenarios
from treewright.scenarios.model import FailurePlace
from treewright.simulation.consent import needs_consent
from treewright.simulation.guard import Worker
from treewright_editor import theme
from treewright_editor.i18n import tr
from treewright_editor.panels.results import Destination, Entry, Results
from treewright_editor.shell.background import Background
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.labels import clipped_label
from treewright_editor.widgets.layouts import hbox, vbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


class _Run:
    def __init__(self, paths: list[Path], misses_edits: bool) -> None:
        self.paths, self.misses_edits = paths, misses_edits
        self.worker = Worker()
        self.results: list[Result] = []
        self.cancel = threading.Event()
        self.is_over = False

    def work(self, on_result: Callable[[Result], None]) -> None:
        scenarios = (path for path in self._remaining() if not is_trial(path))
        run_scenarios(scenarios, on_result=on_result, worker=self.worker)
        for path in filter(is_trial, self._remaining()):
            if result := run_bounded_trial(path, cancel=self.cancel):
                on_result(result)

    def _remaining(self) -> Iterator[Path]:
        return (path for path in self.paths if not self.cancel.is_set())


class ScenarioPanel(QWidget):
    # From the worker: a run, and a result of it.
    _found = Signal(object, object)

    def __init__(
        self, shell: Shell, go: Callable[[Destination], None], has_consent: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._shell, self._go, self._has_consent = shell, go, has_consent
        self._background = Background(self)
        self._run: _Run | None = None
        self._places: list[tuple[Path, FailurePlace]] = []
        self.run_button = tool_button(
            "test", tr("Run the scenarios"), lambda: shell.commands.run("run.scenarios"), tr("Run")
        )
        self.cancel_button = tool_button("stop", tr("Cancel"), self.cancel, tr("Cancel"))
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(120, 8)
        self.summary = clipped_label()
        self.results = Results(self._lead)
        self.source = QPlainTextEdit(readOnly=True)
        self.source.setFont(theme.code_font())
        halves = QSplitter()
        halves.addWidget(self.results)
        halves.addWidget(self.source)
        halves.setSizes([700, 300])
        top = hbox(self.run_button, self.cancel_button, self.progress, self.summary, margin=4)
        layout = vbox(top, halves)
        layout.setStretchFactor(halves, 1)
        self.setLayout(layout)
        self._found.connect(self._take, Qt.ConnectionType.QueuedConnection)
        shell.closing.connect(self.cancel)
        shell.workspace.project_opened.connect(self._clear)
        self._clear()

    def _clear(self) -> None:
        self.cancel()
        self._run = None
        self.source.hide()
        self._show()

    def start(self) -> None:
        shell, workspace = self._shell, self._shell.workspace
        if workspace.folder is None or not self._settle_edits():
            return
        paths = find_trees(workspace.folder, into_projects=False, suffix=SCENARIO_SUFFIX)
        paths += find_bounded_trials(workspace.folder, into_projects=False)
        # After a refusal, those that run a tree alone still run, and the others say why they cannot.
        if needs_consent(workspace.project) and any(map(_runs_the_world, paths)):
            self._has_consent()
        self._clear()
        run = self._run = _Run(paths, bool(workspace.unsaved()))

        def tell(result: Result) -> None:
            if not run.cancel.is_set():
                self._found.emit(run, result)

        def then(job: Future[None]) -> None:
            run.is_over = True
            self._show()
            job.result()

        self._background.run(lambda: run.work(tell), then)
        shell.show_dock("scenarios")
        self._show()

    def _settle_edits(self) -> bool:
        if not self._shell.workspace.unsaved():
            return True
        question = tr(
            "Scenarios run the saved files, so your unsaved edits do not count until you save them."
        )
        choices = {"save": tr("Save all and run"), "run": tr("Run the saved files")}
        answer = self._shell.dialogs.ask(tr("Run the scenarios"), question, choices)
        if answer == "save":
            self._shell.commands.run("file.save_all")
        return answer is not None

    def cancel(self) -> None:
        if (run := self._run) and not run.is_over:
            run.cancel.set()
            run.worker.close()

    def _take(self, run: _Run, result: Result) -> None:
        run.results.append(result)
        self._show()

    def _show(self) -> None:
        run = self._run
        is_running = run is not None and not run.is_over
        self.run_button.setVisible(not is_running)
        self.cancel_button.setVisible(is_running)
        self.progress.setVisible(is_running)
        self._places = []
        if run is None:
            self.summary.clear()
            self.results.show_entries([], tr("Runs every scenario of the project, on the saved files."))
            return
        self.progress.setRange(0, len(run.paths))
        self.progress.setValue(len(run.results))
        self.summary.setText(_summary(run))
        entries: list[Entry] = []
        for result in sorted(run.results, key=lambda each: each.passed):
            file = self._shell.workspace.key(result.path)
            if result.passed:
                entries.append(Hit(file, "", "", "", 0, tr("Passed: {name}").format(name=result.name)))
            entries += [Problem(f"{result.name}: {tr(message)}", file=file) for message in result.messages]
            self._places += [
                (result.path, result.places.get(message, FailurePlace()))
                for message in result.messages or [""]
            ]
        none = tr("There are no scenarios. The debugger's timeline can make one.")
        self.results.show_entries(entries, "" if run.paths else none)

    def _lead(self, _destination: Destination) -> None:
        path, place = self._places[self.results.currentIndex().row()]
        self._show_step(path, place.step)
        if place.file:
            self._go(Destination(place.file, place.node_id, place.field, place.line))

    def _show_step(self, path: Path, step: int) -> None:
        text = read_text(path)
        self.source.setPlainText(text)
        self.source.show()
        if lines := step_lines(text, step):
            first, last = (self.source.document().findBlockByNumber(line - 1) for line in lines)
            cursor = QTextCursor(last)
            cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
            cursor.setPosition(first.position(), QTextCursor.MoveMode.KeepAnchor)
            self.source.setTextCursor(cursor)
            self.source.verticalScrollBar().setValue(first.firstLineNumber())


def _runs_the_world(path: Path) -> bool:
    with suppress(TreeError, OSError):
        return is_trial(path) or not read_scenario(path).tree
    return False


def _summary(run: _Run) -> str:
    done, count = len(run.results), len(run.paths)
    if not run.is_over:
        text = tr("Running: {done} of {count} done.")
    elif done < count:
        text = tr("Cancelled after {done} of {count}, of which {passed} passed.")
    elif any(map(is_trial, run.paths)):
        text = tr("{passed} of {count} scenarios and trials passed.")
    else:
        text = tr("{passed} of {count} scenarios passed.")
    text = text.format(done=done, count=count, passed=sum(each.passed for each in run.results))
    return f"{text} {tr('Unsaved edits did not count.')}" if run.misses_edits else text
