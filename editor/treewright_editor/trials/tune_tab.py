"""Searches for the knob values that bring a measure to a target, and applies them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QLineEdit, QPushButton, QSpinBox, QWidget

from treewright.experiments import sweeps
from treewright.experiments.estimates import Estimate
from treewright.experiments.series import MOST_RUNS
from treewright.experiments.tables import sweep_csv
from treewright.experiments.tuning import DEFAULT_RUNS, Progress, Target, Tuning, least_runs, tune
from treewright.experiments.workers import Workers
from treewright.problems import TreeError
from treewright_editor.charts.axes import span_of
from treewright_editor.charts.export import ExportButton
from treewright_editor.charts.intervals import IntervalChart, IntervalRow
from treewright_editor.charts.points import Point, PointChart
from treewright_editor.document.undo.history import Step
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.trials.applying import apply_values
from treewright_editor.trials.failures import FailureList
from treewright_editor.trials.knob_choice import pick_knob
from treewright_editor.trials.measure_choice import MeasureChoice
from treewright_editor.trials.setup import Prepared, TrialSetup
from treewright_editor.trials.tuned_knobs import TunedKnobs
from treewright_editor.trials.wording import figures, show_measure
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.job_bar import JobBar
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import captioned, hbox, vbox
from treewright_editor.widgets.typed_values import Mistyped, read_number


class TuneTab(QWidget):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self.setup = setup
        # Of the tuning on show.
        self._prepared: Prepared | None = None
        self._target = Target("", "max")
        self._warning = ""
        self._history: tuple[float, ...] = ()
        self._applied: Step | None = None
        self.measure = MeasureChoice(setup)
        self.aim = DropDown()
        self.aim.addItem(tr("This value:"), "")
        self.aim.addItem(tr("As high as possible"), "max")
        self.aim.addItem(tr("As low as possible"), "min")
        self.value = QLineEdit(placeholderText=tr("such as 60%"))
        self.runs = QSpinBox(maximum=MOST_RUNS, value=DEFAULT_RUNS, singleStep=100)
        self.knobs = TunedKnobs()
        self.add_knob = QPushButton(tr("Add a Knob…"))
        self.search = PointChart("")
        self.comparison = IntervalChart(tr("There is nothing to compare."))
        self.verdict = wrapping_label(role="heading")
        self.note = wrapping_label()
        self.failures = FailureList(setup)
        # They ran with other values than the trial's.
        self.failures.watch.hide()
        self.bar = JobBar(tr("Tune"))
        self.export = ExportButton(
            setup.shell, self.comparison, self._csv, lambda: f"{setup.name} {tr('Tune')}"
        )
        self.apply = QPushButton(tr("Apply"))
        self._lay_out()
        self.aim.currentIndexChanged.connect(lambda: self.value.setEnabled(not self.aim.currentData()))
        self.add_knob.clicked.connect(self._pick)
        self.knobs.changed.connect(lambda: self.runs.setMinimum(least_runs(len(self.knobs.rows))))
        self.apply.clicked.connect(self._apply)
        self.bar.requested.connect(self._run)
        self.bar.updated.connect(self._refresh)
        setup.replaced.connect(self.bar.clear)
        setup.workspace.history.announced.connect(self._show_state)
        setup.project_edited.connect(self._show_state)
        setup.workspace.project_opened.connect(self._forget_knobs)
        self._refresh()

    @property
    def tuning(self) -> Tuning | None:
        return self.bar.latest if isinstance(self.bar.latest, Tuning) else None

    def _lay_out(self) -> None:
        fields = {tr("Measure"): self.measure, tr("Aim"): self.aim, tr("Value"): self.value}
        target = captioned(fields | {tr("Runs in all"): self.runs})
        self.knobs.setFixedHeight(self.fontMetrics().height() * 9)
        self.bar.add(self.export)
        self.bar.add(self.apply)
        knobs = hbox(self.knobs, vbox(self.add_knob, None), gap=8)
        results = (self.search, self.comparison, self.verdict, self.note, self.failures)
        self.setLayout(vbox(target, knobs, *results, self.bar, margin=12, gap=8, grow=self.search))

    def _pick(self) -> None:
        pick_knob(
            self.setup, self, lambda it: it.is_numeric and it.name not in self.knobs.rows, self.knobs.add
        )

    def _forget_knobs(self) -> None:
        for name in list(self.knobs.rows):
            self.knobs.remove(name)

    # Tuning.

    def _read_target(self) -> Target:
        """Raises TreeError."""
        if not self.measure.measure:
            raise TreeError(tr("Run the trial once on the first tab, to find what its world measures."))
        extreme: Literal["max", "min", ""] = self.aim.currentData()
        if not (extreme or self.value.text().strip()):
            raise TreeError(tr("Type the value to aim for."))
        try:
            aim = extreme or read_number(self.value.text())
        except Mistyped as error:
            raise TreeError(str(error)) from None
        # The editor shows a share in per cent, so 60 can only mean 60%.
        if self.measure.measure in self.setup.shares and not isinstance(aim, str) and 1 < aim <= 100:
            self.value.setText(f"{aim:g}%")
            aim /= 100
        return Target(self.measure.measure, aim)

    def _run(self) -> None:
        if not self.knobs.rows:
            self._pick()
            return
        prepared, runs = self.setup.prepare(), self.runs.value()
        if prepared is None:
            return
        try:
            knobs = self.setup.knobs()
            target, ranges = self._read_target(), self.knobs.ranges(knobs)
        except TreeError as error:
            self.bar.problem.say(tr_problems(error.problems), "error")
            return
        idle = {it.knob: why for it in ranges if (why := knobs.why_no_effect(knobs.find(it.knob)))}
        self._warning = "\n".join(f"{name}: {tr(why)}" for name, why in idle.items())

        def work(publish: Callable[[Progress], None], cancel: threading.Event) -> Tuning:
            with Workers(scheduler=prepared.scheduler, cancel=cancel) as workers:
                library, trial = prepared.library, prepared.trial
                return tune(workers, library, trial, ranges, target, runs, prepared.seed, on_progress=publish)

        self._prepared, self._target, self._applied = prepared, target, None
        self.bar.start(work)

    # Showing.

    def _refresh(self) -> None:
        latest, tuning = self.bar.latest, self.tuning
        for part in (self.knobs, self.add_knob):
            part.setEnabled(not self.bar.is_running)
        self.knobs.show_found(latest.values if latest and not self.bar.error else {})
        if isinstance(latest, Progress):
            self.bar.show_progress(latest.done, latest.total)
            self._history = latest.history
        elif latest is None:
            self._history = ()
        elif tuning and tuning.before and tuning.before.is_share:
            self.setup.shares.add(self._target.measure)
        advice = tr("Choose a target, add the knobs that may change, and press Tune.")
        self.search.empty_text = "" if self.bar.is_running else advice
        self._show_search()
        self.comparison.show_rows(self._compared(tuning) if tuning else [], self._comparison_title())
        self.comparison.setVisible(not self.comparison.is_empty)
        self.search.setVisible(self.comparison.is_empty or not self.search.is_empty)
        self.export.setEnabled(not self.comparison.is_empty)
        self.failures.show_failures(None, tuning.failures if tuning else [])
        verdict = tr(tuning.verdict) if tuning else ""
        if self.bar.is_running:
            is_confirming = latest is not None and latest.confirming
            verdict = tr("Comparing on fresh seeds…") if is_confirming else tr("Searching…")
        self.verdict.setText(verdict)
        self.verdict.setVisible(bool(verdict))
        self._show_state()

    @property
    def _aim_line(self) -> tuple[float, float] | None:
        aim = self._target.aim
        return None if isinstance(aim, str) else (aim, aim)

    def _show_search(self) -> None:
        name = self._target.measure
        show = partial(show_measure, is_share=name in self.setup.shares)
        points = [
            Point(str(at), Estimate(it, None, None), show(it), at) for at, it in enumerate(self._history, 1)
        ]
        title = tr("The search: {measure} in each generation").format(measure=self.setup.caption(name))
        self.search.show_points(title, points, show, bounds=self._aim_line)

    def _comparison_title(self) -> str:
        caption = self.setup.caption(self._target.measure)
        return tr("{measure} on fresh seeds, with 95% intervals").format(measure=caption)

    def _compared(self, tuning: Tuning) -> list[IntervalRow]:
        sides = {tr("Before"): tuning.before, tr("After"): tuning.after}
        measured = {label: each for label, each in sides.items() if each}
        ends = [end for each in measured.values() for end in (each.mean, each.low, each.high)]
        is_share = any(each.is_share for each in measured.values())
        low, high = (0, 1) if is_share else span_of([*ends, *(self._aim_line or ())])
        count = tr("{count} runs")
        return [
            IntervalRow(label, each, figures(each), low, high, self._aim_line, count.format(count=each.count))
            for label, each in measured.items()
        ]

    def _show_state(self) -> None:
        tuning, lines = self.tuning, [self._warning if self.bar.latest else ""]
        is_applied = self._applied in self.setup.workspace.history.done
        if tuning and is_applied:
            lines.append(tr("Applied. One Undo takes it all back."))
        elif tuning and self._prepared and self.setup.is_outdated(self._prepared):
            lines.append(tr("The project or the trial has been edited since."))
        self.note.setText("\n".join(filter(None, lines)))
        self.note.setVisible(bool(self.note.text()))
        self.apply.setEnabled(tuning is not None and tuning.values != tuning.start and not is_applied)

    def _csv(self) -> bytes:
        tuning = self.tuning
        assert tuning
        sides = [(tuning.start, tuning.before_results), (tuning.values, tuning.after_results)]
        return sweep_csv(sweeps.Sweep("tune", [sweeps.Point(*side) for side in sides]))

    def _apply(self) -> None:
        tuning, shell, history = self.tuning, self.setup.shell, self.setup.workspace.history
        assert tuning
        choices = {"apply": tr("Apply anyway")}
        if not (tuning.confirmed or shell.dialogs.ask(tr("Apply"), tr(tuning.verdict), choices)):
            return
        last = history.last
        with shell.reporting():
            apply_values(self.setup, tuning.values, tr("Apply tuned values"))
        self._applied = None if history.last is last else history.last
        self._show_state()
