"""The trial for several values of one knob, on the same seeds."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPushButton

from treewright.experiments.knobs import Knob
from treewright.experiments.results import Measure
from treewright.experiments.sweeps import Sweep, sweep_knob
from treewright.experiments.trial import Trial
from treewright.model import Json
from treewright.problems import TreeError
from treewright_editor import theme
from treewright_editor.charts.points import Point
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.trials.knob_choice import pick_knob, read_values, usual_values, value_words
from treewright_editor.trials.setup import Prepared, TrialSetup
from treewright_editor.trials.sweep_view import SweepView
from treewright_editor.widgets.labels import literal
from treewright_editor.widgets.layouts import captioned


class SweepTab(SweepView):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__(setup, tr("Choose a knob and press Run, to see what difference it makes."))
        self._chosen_knob = ""
        # The knob of the results on show, and why it can have no effect, if so.
        self._swept: Knob | None = None
        self._warning = ""
        self.knob = QPushButton()
        self.knob.setMaximumWidth(self.fontMetrics().height() * 18)
        self.values = QLineEdit()
        self.knob.clicked.connect(self._pick)
        self.values.returnPressed.connect(self._run)
        self.bar.requested.connect(self._run)
        setup.workspace.project_opened.connect(self.take_knob)
        self.take_knob()
        fields = {tr("Knob"): self.knob, tr("Values"): self.values, tr("Measure"): self.measure}
        self.lay_out(captioned(fields, grow=[self.values]))

    def take_knob(self, knob: Knob | None = None) -> None:
        self._chosen_knob = knob.name if knob else ""
        self.knob.setText(literal(self._chosen_knob or tr("Choose…")))
        self.knob.setToolTip(
            theme.plain_tooltip(f"{knob.name}\n{tr(knob.spec.translated(tr).doc)}".strip() if knob else "")
        )
        self.values.setEnabled(knob is not None)
        self.values.setText(", ".join(value_words(knob, it) for it in usual_values(knob)) if knob else "")

    def _pick(self) -> None:
        pick_knob(self.setup, self, lambda knob: not knob.spec.many, self.take_knob)

    def _run(self) -> None:
        if not self._chosen_knob:
            self._pick()
        elif prepared := self.setup.prepare():
            try:
                knobs = self.setup.knobs()
                knob = knobs.find(self._chosen_knob)
                values = read_values(knob, self.values.text())
            except TreeError as error:
                self.bar.problem.say(tr_problems(error.problems), "error")
                return
            self._swept, self._warning = knob, knobs.why_no_effect(knob)
            seeds = range(prepared.seed, prepared.seed + prepared.runs)
            self.start(
                prepared,
                lambda workers, report: sweep_knob(
                    workers, prepared.library, prepared.trial, knob.name, values, seeds, on_progress=report
                ),
            )

    def subject(self) -> str:
        assert self._swept
        return self._swept.name

    def title(self, measure: str) -> str:
        text = tr("{measure} for each value of {knob}, with 95% intervals")
        return text.format(measure=measure, knob=self.subject())

    def label(self, value: Json) -> str:
        assert self._swept
        return value_words(self._swept, value)

    def trial_at(self, prepared: Prepared, value: Json) -> Trial:
        # Last, as the trial may set the same knob under another name.
        others = {name: it for name, it in prepared.trial.set.items() if name != self.subject()}
        return replace(prepared.trial, set=others | {self.subject(): value})

    def arrange(self, points: list[Point], measures: list[Measure | None]) -> dict[int, Point]:
        assert self._swept and self.sweep
        if self._swept.is_numeric:
            points = [replace(it, x=at.value) for it, at in zip(points, self.sweep.points, strict=True)]
        return dict(enumerate(points))

    def remark(self, sweep: Sweep) -> str:
        if not self._warning and sweep.made_no_difference:
            return tr("This knob made no difference to any run.")
        return tr(self._warning)
