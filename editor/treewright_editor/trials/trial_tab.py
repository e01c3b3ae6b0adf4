"""Runs the trial, and shows its measures as they settle."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QScrollArea, QSplitter, QWidget

from treewright.experiments.bounds import failed_runs_words
from treewright.experiments.estimates import Estimate
from treewright.experiments.knob_edits import trial_setup
from treewright.experiments.results import Measure, Results, Run
from treewright.experiments.series import run_setup
from treewright.experiments.sweeps import span_of
from treewright.experiments.tables import runs_csv
from treewright.experiments.trial import Bound
from treewright.experiments.workers import Workers
from treewright_editor.charts.export import ExportButton
from treewright_editor.charts.histogram import Histogram
from treewright_editor.charts.intervals import IntervalChart, IntervalRow
from treewright_editor.i18n import tr
from treewright_editor.trials.failures import FailureList
from treewright_editor.trials.runs import Column, RunList
from treewright_editor.trials.setup import Prepared, TrialSetup
from treewright_editor.trials.wording import WON, figures, show_measure
from treewright_editor.widgets.job_bar import JobBar
from treewright_editor.widgets.labels import literal, plain_label, wrapping_label
from treewright_editor.widgets.layouts import hbox, holding, splitter, vbox

# A world that has this measure has wins and losses to watch.


def _run(prepared: Prepared, publish: Callable[[Results], None], cancel: threading.Event) -> Results:
    due = 0.0

    def report(results: Results) -> None:
        nonlocal due
        # Showing results takes time in proportion to their number.
        if time.monotonic() >= due:
            due = time.monotonic() + results.done / 10_000
            publish(results.copy())

    setup = trial_setup(prepared.library, prepared.trial)
    with Workers(scheduler=prepared.scheduler, cancel=cancel) as workers:
        return run_setup(workers, setup, range(prepared.seed, prepared.seed + prepared.runs), report)


def _standing(bound: Bound, low: float, high: float) -> str:
    if bound.excludes(low, high):
        return tr("Out of bounds")
    is_inside = not bound.excludes(low, low) and not bound.excludes(high, high)
    return tr("Within bounds") if is_inside else tr("May be within")


class TrialTab(QWidget):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self._setup = setup
        self._prepared: Prepared | None = None
        self._measures: dict[str, Measure] = {}
        # The measure in the histogram, once the user has picked one.
        self._picked = ""
        self.bar = JobBar(tr("Run"))
        self.verdict = wrapping_label()
        self.chart = IntervalChart(tr("Press Run. Results appear here as runs end."))
        self.histogram = Histogram()
        self.runs = RunList()
        self.runs_title = plain_label(role="caption")
        self.all_runs = QPushButton(tr("Show all"))
        self.watch = QPushButton(tr("Watch"))
        self.notable = QMenu(self)
        self.watch.setMenu(self.notable)
        self.failures = FailureList(setup)
        self.export = ExportButton(
            setup.shell, self.chart, lambda: runs_csv(self.results), lambda: setup.name
        )
        self.export.add_picture(tr("Picture of the histogram…"), self.histogram)
        self._lay_out()
        self.bar.requested.connect(self._start)
        self.chart.picked.connect(self._pick_measure)
        self.histogram.picked.connect(self._list_runs)
        self.all_runs.clicked.connect(self._list_all_runs)
        self.runs.picked.connect(lambda row: self._watch(self.runs.runs[row]))
        self.notable.aboutToShow.connect(self.fill_notable)
        setup.replaced.connect(self.bar.clear)
        for cause in (self.bar.updated, setup.changed):
            cause.connect(self._show)
        setup.project_edited.connect(lambda: self.verdict.setText(self._verdict()))
        self._show()

    @property
    def results(self) -> Results:
        return self.bar.latest or Results()

    def _lay_out(self) -> None:
        measures = QScrollArea(widgetResizable=True)
        measures.setFrameShape(QFrame.Shape.NoFrame)
        measures.setWidget(self.chart)
        heading = hbox(self.runs_title, None, self.all_runs)
        self._lower = splitter(self.histogram, holding(vbox(heading, self.runs, gap=4)), [360, 400])
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(measures)
        split.addWidget(self._lower)
        split.setSizes([220, 300])
        self.bar.add(self.watch)
        self.bar.add(self.export)
        self.setLayout(vbox(split, self.verdict, self.failures, self.bar, margin=8, gap=8, grow=split))

    def _start(self) -> None:
        if prepared := self._setup.prepare():
            self._prepared = prepared
            self.histogram.chosen = None
            self.bar.start(partial(_run, prepared))

    @property
    def _chosen(self) -> str:
        """At first a number that varies, as that makes the histogram that says most."""
        if self._picked in self._measures:
            return self._picked
        varying = (name for name, each in self._measures.items() if not (each.is_share or each.same))
        return next(varying, next(iter(self._measures), ""))

    def _show(self) -> None:
        results, setup = self.results, self._setup
        found = results.measures()
        setup.shares |= {name for name, measure in found.items() if measure.is_share}
        setup.note_measures(found)
        self._measures = {name: found[name] for name in setup.measures if name in found}
        self.bar.show_progress(results.done, results.planned)
        title = tr("{trial}: means of {count} runs, with 95% intervals")
        self.chart.show_rows(
            [self._row(name, measure) for name, measure in self._measures.items()],
            title.format(trial=setup.name, count=len(results.runs)),
        )
        self.verdict.setText(self._verdict())
        self.failures.show_failures(self._prepared, results.failures)
        self._lower.setVisible(bool(results.runs))
        self.watch.setEnabled(bool(results.runs))
        self.export.setEnabled(bool(results.runs))
        self._show_chosen()

    def _row(self, name: str, measure: Measure) -> IntervalRow:
        results, bound = self.results, self._setup.trial().bounds.get(name)
        estimate, text, note = Estimate(measure.mean, measure.low, measure.high), figures(measure), ""
        if results.all_same:
            estimate = Estimate(measure.mean, None, None)
            text = tr("{value} in every run").format(value=show_measure(measure.mean, measure.is_share))
        if bound and (span := span_of(measure)):
            note = _standing(bound, *span)
        elif measure.count < len(results.runs):
            note = tr("in {count} runs").format(count=measure.count)
        low, high = (0, 1) if measure.is_share else (None, None)
        ends = (bound.minimum, bound.maximum) if bound else None
        return IntervalRow(self._setup.caption(name), estimate, text, low, high, ends, note)

    def _verdict(self) -> str:
        results, sentences = self.results, []
        if results.cancelled and not self.bar.is_running:
            stopped = tr("Stopped after {done} of {planned} runs.")
            sentences.append(stopped.format(done=results.done, planned=results.planned))
        if results.failures:
            sentences.append(tr(failed_runs_words(len(results.failures), results.done)))
        if results.runs and not self._measures:
            sentences.append(tr("This world measures nothing: its summary() gives no number or boolean."))
        elif results.all_same:
            sentences.append(
                tr("Every run gave the same result: the seed changes nothing, so one run says it all.")
            )
        unmeasured = [name for name in self._setup.trial().bounds if name not in self._measures]
        if unmeasured and results.runs and not self.bar.is_running:
            text = tr("No run measured {names}, which has bounds.")
            sentences.append(text.format(names=", ".join(map(self._setup.caption, unmeasured))))
        if results.done and self._prepared and self._setup.is_outdated(self._prepared):
            sentences.append(tr("These results are from before your last changes."))
        return " ".join(sentences)

    def _pick_measure(self, index: int) -> None:
        self._picked = list(self._measures)[index]
        self._show_chosen()

    def _show_chosen(self) -> None:
        name = self._chosen
        measure = self._measures.get(name)
        self.chart.chosen = list(self._measures).index(name) if measure else None
        values = [float(value) for value in self.results.values(name).values()]
        title = self._setup.caption(name)
        if measure and measure.is_share:
            self.histogram.show_values(title, values, show=lambda value: tr("yes") if value else tr("no"))
        else:
            self.histogram.show_values(title, values, measure)
        self._list_runs()

    def _list_all_runs(self) -> None:
        self.histogram.chosen = None
        self._list_runs()

    def _list_runs(self, _members: object = None) -> None:
        """All, or those in the histogram's chosen bar."""
        runs, name, bar = self.results.runs, self._chosen, self.histogram.chosen
        if bar is not None:
            measured = [run for run in runs if name in run.measures]
            runs = [measured[place] for place in self.histogram.bars[bar].members]
        columns: list[Column] = [(tr("Seed"), lambda run: run.seed), (tr("Seconds"), lambda run: run.seconds)]
        for each in dict.fromkeys((WON, name)):
            if each in self._measures and each != "seconds":
                columns.append(
                    (tr("Won") if each == WON else self._setup.caption(each), partial(_value, each))
                )
        self.runs.show_runs(runs, columns)
        self.runs_title.setText(tr("Click one of {count} runs to watch it").format(count=len(runs)))
        self.all_runs.setVisible(bar is not None)

    def fill_notable(self) -> None:
        runs, name = self.results.runs, self._chosen
        won = [run for run in runs if run.measures.get(WON) is True]
        lost = [run for run in runs if run.measures.get(WON) is False]
        picks = {
            tr("The quickest loss"): min(lost, key=lambda run: run.seconds, default=None),
            tr("The quickest win"): min(won, key=lambda run: run.seconds, default=None),
            tr("The longest run"): max(runs, key=lambda run: run.seconds, default=None),
        }
        if name and not self._measures[name].is_share:
            ranked = sorted((run for run in runs if name in run.measures), key=lambda run: run.measures[name])
            texts = (tr("{measure}: lowest"), tr("{measure}: middle"), tr("{measure}: highest"))
            for text, place in zip(texts, (0, len(ranked) // 2, -1), strict=True):
                picks[text.format(measure=self._setup.caption(name))] = ranked[place]
        self.notable.clear()
        for what, run in picks.items():
            if run:
                self.notable.addAction(literal(what), partial(self._watch, run, what))

    def _watch(self, run: Run, what: str = "") -> None:
        if self._prepared:
            self._setup.watch(self._prepared, run.seed, seconds=run.seconds, what=what)


def _value(name: str, run: Run) -> bool | float | None:
    return run.measures.get(name)
