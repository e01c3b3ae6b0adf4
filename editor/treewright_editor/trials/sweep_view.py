"""What the Sweep and Roster tabs share: a trial run at many points, as a chart and a table."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QMenu, QPushButton, QWidget

from treewright.experiments.results import Measure
from treewright.experiments.sweeps import Sweep
from treewright.experiments.tables import sweep_csv
from treewright.experiments.trial import Trial
from treewright.experiments.workers import Workers
from treewright.model import Json
from treewright_editor.charts.export import ExportButton
from treewright_editor.charts.points import Point, PointChart
from treewright_editor.i18n import tr
from treewright_editor.trials.failures import FailureList
from treewright_editor.trials.measure_choice import MeasureChoice
from treewright_editor.trials.setup import Prepared, TrialSetup
from treewright_editor.trials.wording import WON, figures, show_measure
from treewright_editor.widgets.job_bar import JobBar
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import vbox
from treewright_editor.widgets.text_rows import TextRows

# Given the workers, and what to call after each run.
Sweeping = Callable[[Workers, Callable[[Sweep], None]], Sweep]
# The chart of a longer sweep costs more to show, so it is shown less often.
_POINTS_A_SECOND = 2000


class SweepView(QWidget):
    def __init__(self, setup: TrialSetup, empty_text: str) -> None:
        super().__init__()
        self.setup = setup
        self.prepared: Prepared | None = None
        # For each row of the table and point of the chart, its place in the sweep.
        self._order: list[int] = []
        self._chosen: int | None = None
        # By measure and place, with the runs that it was made from.
        self._measured: dict[tuple[str, int], tuple[int, Measure | None]] = {}
        self._prepared_at: dict[int, Prepared] = {}
        self.measure = MeasureChoice(setup)
        self.chart = PointChart(empty_text)
        self.table = TextRows()
        self.table.setAccessibleName(tr("Results"))
        self.table.setFixedHeight(self.fontMetrics().height() * 9)
        self.note = wrapping_label()
        self.failures = FailureList(setup)
        self.bar = JobBar(tr("Run"))
        self.watch = QPushButton(tr("Watch"))
        self.watch.setToolTip(tr("Plays a run of the selected row in the preview."))
        self.watch.setMenu(QMenu(self.watch))
        self.export = ExportButton(setup.shell, self.chart, self._csv, lambda: self.chart.title)
        self.bar.add(self.watch)
        self.bar.add(self.export)
        self.watch.menu().aboutToShow.connect(self.offer_runs)
        self.chart.picked.connect(self.choose)
        self.table.selectionModel().currentRowChanged.connect(lambda index: self.choose(index.row()))
        self.measure.currentIndexChanged.connect(self.refresh)
        self.bar.updated.connect(self.refresh)
        setup.replaced.connect(self.bar.clear)
        setup.changed.connect(self._show_note)
        setup.project_edited.connect(self._show_note)

    # What each kind of sweep says for itself.

    def subject(self) -> str:
        """What the points are, as a heading."""
        raise NotImplementedError

    def title(self, measure: str) -> str:
        raise NotImplementedError

    def label(self, value: Json) -> str:
        raise NotImplementedError

    def trial_at(self, prepared: Prepared, value: Json) -> Trial:
        raise NotImplementedError

    def arrange(self, points: list[Point], measures: list[Measure | None]) -> dict[int, Point]:
        """The points to show, in order, by their places in the sweep."""
        raise NotImplementedError

    def remark(self, sweep: Sweep) -> str:
        raise NotImplementedError

    # Running.

    def lay_out(self, controls: QBoxLayout) -> None:
        parts = (controls, self.chart, self.table, self.note, self.failures, self.bar)
        self.setLayout(vbox(*parts, margin=12, gap=8, grow=self.chart))
        self.refresh()

    @property
    def sweep(self) -> Sweep | None:
        latest: Sweep | None = self.bar.latest
        return latest

    def start(self, prepared: Prepared, sweeping: Sweeping) -> None:
        def work(publish: Callable[[Sweep], None], cancel: threading.Event) -> Sweep:
            due = 0.0

            def report(sweep: Sweep) -> None:
                nonlocal due
                if time.monotonic() >= due:
                    publish(sweep.copy())
                    due = time.monotonic() + 0.1 + len(sweep.points) / _POINTS_A_SECOND

            with Workers(scheduler=prepared.scheduler, cancel=cancel) as workers:
                return sweeping(workers, report)

        self.prepared, self._chosen, self._measured, self._prepared_at = prepared, None, {}, {}
        self.bar.start(work)

    # Showing.

    def refresh(self) -> None:
        sweep = self.sweep
        if sweep:
            self.bar.show_progress(sweep.done, sweep.planned)
            self.setup.note_measures(sweep.names())
            self._show_sweep(sweep)
        else:
            self._order, self._chosen = [], None
            self.chart.show_points("", [])
        self.table.setVisible(bool(self._order))
        self.export.setEnabled(bool(self._order))
        self._show_chosen()
        self._show_note()

    def _show_sweep(self, sweep: Sweep) -> None:
        name, caption = self.measure.measure, self.measure.currentText()
        measures = [self._measure_at(sweep, name, place) for place in range(len(sweep.points))]
        points = [
            Point(self.label(point.value), measure, figures(measure) if measure else "–")
            for point, measure in zip(sweep.points, measures, strict=True)
        ]
        shown = self.arrange(points, measures)
        self._order = order = list(shown)
        is_share, bound = (
            any(each and each.is_share for each in measures),
            self.setup.trial().bounds.get(name),
        )
        if is_share:
            self.setup.shares.add(name)
        self.chart.show_points(
            self.title(caption),
            list(shown.values()),
            partial(show_measure, is_share=is_share),
            (0, 1) if is_share else None,
            (bound.minimum, bound.maximum) if bound else None,
        )

        def cells(row: int) -> list[str]:
            place = order[row]
            point, measure, results = shown[place], measures[place], sweep.points[place].results
            runs = str(len(results.runs))
            if measure and measure.count < len(results.runs):
                runs = tr("{count} of {runs}").format(count=measure.count, runs=runs)
            notes = [tr("Outlier")] if point.stands_out else []
            notes += [tr("{count} failed").format(count=len(results.failures))] if results.failures else []
            notes += [tr("All runs alike")] if results.all_same else []
            return [point.label, point.text, runs, ", ".join(notes)]

        self.table.show_rows([self.subject(), caption, tr("Runs"), ""], len(order), cells)

    def _measure_at(self, sweep: Sweep, name: str, place: int) -> Measure | None:
        point, known = sweep.points[place], self._measured.get((name, place))
        if known is None or known[0] != point.results.done:
            known = self._measured[name, place] = point.results.done, point.measure(name)
        return known[1]

    def _show_note(self) -> None:
        sweep, sentences = self.sweep, []
        if sweep and self.prepared:
            if not self.bar.is_running:
                if sweep.cancelled:
                    stopped = tr("Stopped after {done} of {planned} runs.")
                    sentences.append(stopped.format(done=sweep.done, planned=sweep.planned))
                if self.chart.is_empty and sweep.names():
                    sentences.append(tr("No run has this measure."))
                if all(point.results.all_same for point in sweep.points):
                    sentences.append(
                        tr("The seed made no difference, so these runs say no more than one would.")
                    )
                sentences.append(self.remark(sweep))
            if failed := sum(len(point.results.failures) for point in sweep.points):
                sentences.append(tr("Runs that failed, and are not counted: {count}.").format(count=failed))
            if self.setup.is_outdated(self.prepared):
                sentences.append(tr("The project or the trial has been edited since."))
        self.note.setText(" ".join(filter(None, sentences)))
        self.note.setVisible(bool(self.note.text()))

    def _csv(self) -> bytes:
        assert self.sweep
        return sweep_csv(replace(self.sweep, points=[self.sweep.points[place] for place in self._order]))

    # The chosen point.

    def choose(self, row: int) -> None:
        if 0 <= row < len(self._order) and self._order[row] != self._chosen:
            self._chosen = self._order[row]
            self._show_chosen()
            self.table.scrollTo(self.table.currentIndex())

    def _show_chosen(self) -> None:
        points, place = self.sweep.points if self.sweep else [], self._chosen
        self.chart.chosen = row = self._order.index(place) if place in self._order else None
        if row is not None:
            self.table.select(row)
        self.watch.setEnabled(place is not None and bool(points[place].results.runs))
        if place is None or not points[place].results.failures:
            place = next((at for at, point in enumerate(points) if point.results.failures), None)
        if place is None:
            self.failures.show_failures(None, [])
        else:
            label, failures = self.label(points[place].value), points[place].results.failures
            named = [replace(each, message=f"{tr(each.message)} ({label})") for each in failures]
            self.failures.show_failures(self._prepare(place), named)

    def _prepare(self, place: int) -> Prepared:
        """The trial as it ran at that point."""
        assert self.sweep and self.prepared
        if place not in self._prepared_at:
            trial = self.trial_at(self.prepared, self.sweep.points[place].value)
            self._prepared_at[place] = replace(self.prepared, trial=trial)
        return self._prepared_at[place]

    def offer_runs(self) -> None:
        assert self.sweep and self._chosen is not None
        menu, point, name = self.watch.menu(), self.sweep.points[self._chosen], self.measure.measure
        runs = [run for run in point.results.runs if name in run.measures]
        runs.sort(key=lambda run: (run.measures[name], run.seconds))
        offers = {tr("The first run"): point.results.runs[0]}
        if runs and isinstance(runs[0].measures[name], bool):
            titles = {False: tr("The quickest “no”"), True: tr("The quickest “yes”")}
            if name == WON:
                titles = {False: tr("The quickest loss"), True: tr("The quickest win")}
            # Of runs with one title, the last stays.
            offers = {titles[bool(run.measures[name])]: run for run in reversed(runs)}
        elif runs:
            middle = runs[len(runs) // 2]
            offers = {tr("The lowest"): runs[0], tr("A middling run"): middle, tr("The highest"): runs[-1]}
        menu.clear()
        for title, run in offers.items():
            what = f"{self.subject()} {self.label(point.value)}"
            watch = partial(
                self.setup.watch, self._prepare(self._chosen), run.seed, seconds=run.seconds, what=what
            )
            menu.addAction(tr("{run} (seed {seed})").format(run=title, seed=run.seed), watch)
