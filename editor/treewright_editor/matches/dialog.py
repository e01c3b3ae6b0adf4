"""Choose two teams, play a series in the background, and watch the comparison settle."""

from __future__ import annotations

import threading
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSpinBox,
)

from treewright.experiments.workers import ClusterError
from treewright.files import find_project
from treewright.problems import TreeError
from treewright_editor.i18n import tr
from treewright_editor.matches.chart import ComparisonChart
from treewright_editor.matches.match_list import MatchList, staging_of
from treewright_editor.preview.runner import Runner
from treewright_editor.shell import Shell
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import captioned, hbox, holding, vbox
from treewright_samples.soccer.matches.results import MatchFailure, MatchResult, Series
from treewright_samples.soccer.matches.series import MOST_MATCHES, play_series
from treewright_samples.soccer.matches.squad import Squad, read_squad, sample_teams, team_folders, team_name
from treewright_samples.soccer.pitch import MATCH_SECONDS


class MatchDialog(QDialog):
    def __init__(self, shell: Shell, runner: Runner) -> None:
        super().__init__(shell)
        self.setWindowTitle(tr("Soccer Matches"))
        self._shell, self._runner = shell, runner
        self.match_seconds: float = MATCH_SECONDS
        # The playing thread replaces this whole, and the timer shows it.
        self.series: Series | None = None
        self._thread: threading.Thread | None = None
        self._cancel = threading.Event()
        self._shown: Series | None = None
        self._folders: dict[str, Path] = {}
        self._browsed: list[Path] = []
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)

        self.home, self.away = QComboBox(), QComboBox()
        for box in (self.home, self.away):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(lambda _, box=box: self._browse_if_asked(box))
        self.matches = QSpinBox(minimum=1, maximum=MOST_MATCHES, value=20)
        self.seed = QSpinBox(maximum=999_999_999)
        self.scheduler = QLineEdit(placeholderText=tr("None: use this computer"))
        self.chart = ComparisonChart()
        self.match_list = MatchList()
        self.match_list.chosen.connect(self._watch)
        self.verdict = plain_label(wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem = QPlainTextEdit(readOnly=True)
        self.problem.setMaximumHeight(self.fontMetrics().height() * 5)
        self.progress = QProgressBar(format="%v / %m")
        self.show_node = QPushButton(tr("Show Node"), autoDefault=False)
        self.show_node.clicked.connect(self._reveal_failure)
        self.play = QPushButton(tr("Play Matches"), default=True)
        self.play.setProperty("role", "primary")
        self.play.clicked.connect(self._play_or_cancel)
        self._lay_out()
        self._show_series()

    @property
    def is_playing(self) -> bool:
        return self._thread is not None

    def offer_teams(self) -> None:
        """List the project's teams, or else the sample's, keeping what was chosen.

        At first the home team is the one whose tree is in front.
        """
        workspace = self._shell.workspace
        own = team_folders(workspace.library) if workspace.folder and workspace.library else []
        teams = {workspace.key(folder).removeprefix("teams/"): folder for folder in own}
        teams = teams or {
            tr("{team} (sample)").format(team=name): path for name, path in sample_teams().items()
        }
        teams |= {str(folder): folder for folder in self._browsed}
        front = self._shell.document and self._shell.document.path
        parents = front.parents if front else ()
        home = next((place for place, folder in enumerate(teams.values()) if folder in parents), 0)
        for usual, box in ((home, self.home), (0 if home else 1, self.away)):
            chosen = box.currentData()
            box.clear()
            for label, folder in teams.items():
                box.addItem(label, str(folder))
            kept = box.findData(chosen) if chosen else -1
            box.setCurrentIndex(kept if kept >= 0 else min(usual, len(teams) - 1))
            box.addItem(tr("Another folder…"))

    def reject(self) -> None:
        self._cancel.set()
        super().reject()

    def shut_down(self) -> None:
        self._cancel.set()
        if self._thread:
            self._thread.join()

    def _lay_out(self) -> None:
        fields = {
            tr("Home team"): self.home,
            tr("Away team"): self.away,
            tr("Matches"): self.matches,
            tr("First seed"): self.seed,
            tr("Dask scheduler"): self.scheduler,
        }
        self._choices = holding(captioned(fields, grow=(self.home, self.away, self.scheduler)))
        close = QPushButton(tr("Close"), autoDefault=False)
        close.clicked.connect(self.reject)
        buttons = hbox(self.progress, None, self.show_node, self.play, close, gap=12)
        buttons.setStretchFactor(self.progress, 100)
        hint = plain_label(tr("Click a match to watch it."), "caption")
        results = hbox(self.chart, vbox(hint, self.match_list, gap=4), gap=12, grow=self.chart)
        parts = (self._choices, results, self.verdict, self.problem, buttons)
        self.setLayout(vbox(*parts, margin=16, gap=12, grow=results))
        self.resize(1000, 580)

    def _browse_if_asked(self, box: QComboBox) -> None:
        if box.currentData() is None:
            box.setCurrentIndex(0)
            if folder := self._shell.dialogs.folder(tr("Choose a Team's Folder")):
                self._browsed.append(folder)
                self.offer_teams()
                box.setCurrentIndex(box.findData(str(folder)))

    def _read(self, folder: Path) -> Squad:
        """A team of the open project plays with its unsaved changes."""
        workspace = self._shell.workspace
        is_open = workspace.folder is not None and find_project(folder) == workspace.folder
        return read_squad(folder, workspace.library if is_open else None)

    def _play_or_cancel(self) -> None:
        if self.is_playing:
            self._cancel.set()
            return
        self._folders = {"home": Path(self.home.currentData()), "away": Path(self.away.currentData())}
        home, away = map(team_name, self._folders.values())
        self.series = series = Series(home, away, self.seed.value(), self.matches.value())
        squads = []
        for side, folder in self._folders.items():
            try:
                squads.append(self._read(folder))
            except TreeError as error:
                series.failure = MatchFailure.of_reading(error, series.seed, team_name(folder), side)
                break
        else:
            self._cancel.clear()
            arguments = (*squads, series, self.scheduler.text().strip())
            self._thread = threading.Thread(target=self._play, args=arguments, name="matches")
            self._thread.start()
            self._timer.start()
        self._show_series()

    def _play(self, home: Squad, away: Squad, plan: Series, scheduler: str) -> None:
        def publish(series: Series) -> None:
            self.series = replace(series, results=list(series.results))

        try:
            self.series = play_series(
                home,
                away,
                plan.planned,
                plan.seed,
                scheduler=scheduler,
                seconds=self.match_seconds,
                on_progress=publish,
                cancel=self._cancel,
            )
        except ClusterError as error:
            self.series = replace(plan, failure=MatchFailure(str(error), plan.seed))

    def _poll(self) -> None:
        if self._thread and not self._thread.is_alive():
            self._thread = None
            self._timer.stop()
        if self.series is not self._shown or not self.is_playing:
            self._show_series()

    def _show_series(self) -> None:
        series = self._shown = self.series
        failure = series.failure if series else None
        self._choices.setEnabled(not self.is_playing)
        self.play.setText(tr("Cancel") if self.is_playing else tr("Play Matches"))
        self.progress.setVisible(self.is_playing)
        self.problem.setVisible(failure is not None)
        self.problem.setPlainText(tr(str(failure or "")))
        self.show_node.setVisible(bool(failure and failure.node and self._failed_tree(failure)))
        if series is None:
            self.verdict.setText(
                tr("Each match lasts 3 minutes, and the teams change sides after every one.")
            )
            return
        self.progress.setRange(0, series.planned)
        self.progress.setValue(len(series.results))
        teams = (series.home, series.away)
        if series.home == series.away:
            teams = (
                tr("{team} (home)").format(team=series.home),
                tr("{team} (away)").format(team=series.away),
            )
        self.chart.show_rows(teams, series.compare())
        self.match_list.show_matches(series.results)
        self.verdict.setText(self._verdict(series, *teams))

    def _verdict(self, series: Series, home: str, away: str) -> str:
        sentences = []
        if series.cancelled or series.failure:
            stopped = tr("Stopped after {played} of {planned} matches.")
            sentences.append(stopped.format(played=len(series.results), planned=series.planned))
        if self.chart.rows:
            won, drawn, lost = series.record()
            record = tr("{home} won {won}, {away} won {lost}, drawn {drawn}.")
            sentences.append(record.format(home=home, away=away, won=won, lost=lost, drawn=drawn))
            goals = self.chart.rows["goals"].difference
            if not goals.mean:
                lead = tr("They are level on goals.")
            elif goals.could_be_chance:
                lead = tr("{team} scores {goals} more goals a match, but that could be chance.")
            else:
                lead = tr("{team} scores {goals} more goals a match, and that is unlikely to be chance.")
            sentences.append(
                lead.format(team=home if goals.mean > 0 else away, goals=f"{abs(goals.mean):.2f}")
            )
        return " ".join(sentences)

    def _watch(self, match: MatchResult) -> None:
        assert self.series
        workspace, folders = self._shell.workspace, self._folders.values()
        if workspace.project.world != "soccer" or {*map(find_project, folders)} != {workspace.folder}:
            text = tr("To watch a match, open a soccer project that holds both teams, and play them there.")
            self._shell.dialogs.error(self.windowTitle(), text)
            return
        home, away = map(workspace.key, folders)
        with self._shell.reporting():
            staging = staging_of(self.series, match, home, away, self.match_seconds)
            self._runner.watch(replace(staging, back=self.show))
            # It would cover the preview. The series goes on, and its results are kept.
            self.hide()

    def _failed_tree(self, failure: MatchFailure) -> Path | None:
        """The file at fault, if it is the open project's."""
        folder, project = self._folders.get(failure.side), self._shell.workspace.folder
        return project / failure.tree if folder and project and find_project(folder) == project else None

    def _reveal_failure(self) -> None:
        failure = self.series.failure if self.series else None
        if failure and (path := self._failed_tree(failure)):
            self._shell.reveal(path, failure.node)
