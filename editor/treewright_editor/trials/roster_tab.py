"""The trial against each row of a roster, sorted, with the outliers named."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QSpinBox

from treewright.experiments.results import Measure
from treewright.experiments.series import MOST_RUNS
from treewright.experiments.sweeps import Sweep, outliers, row_names, row_settings, sweep_roster
from treewright.experiments.trial import Trial
from treewright.model import Json
from treewright.problems import TreeError
from treewright_editor.charts.points import Point
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.trials.setup import Prepared, TrialSetup
from treewright_editor.trials.sweep_view import SweepView
from treewright_editor.widgets.drop_down import DropDown
from treewright_editor.widgets.layouts import captioned

_USUAL_RUNS = 20
_MOST_NAMED = 6


class RosterSweepTab(SweepView):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__(setup, "")
        self._labels: dict[str, str] = {}
        self.roster = DropDown()
        self.runs = QSpinBox(minimum=2, maximum=MOST_RUNS, value=_USUAL_RUNS)
        self.bar.requested.connect(self._run)
        self.bar.updated.connect(self._offer_rosters)
        setup.workspace.project_changed.connect(self._offer_rosters)
        self._offer_rosters()
        fields = {tr("Roster"): self.roster, tr("Runs for each row"): self.runs, tr("Measure"): self.measure}
        self.lay_out(captioned(fields, grow=[self.roster]))

    def _offer_rosters(self) -> None:
        names, chosen = list(self.setup.workspace.project.rosters), self.roster.currentText()
        if names != [self.roster.itemText(at) for at in range(self.roster.count())]:
            self.roster.clear()
            self.roster.addItems(names)
            self.roster.setCurrentText(chosen)
        if self.setup.matchups is None:
            text = tr("This world does not say who fights whom, so it cannot run a whole roster.")
        elif not names:
            text = tr("This project has no roster. The Project menu adds one.")
        else:
            text = tr("Press Run to set each row of the roster, alone, against the player.")
        self.chart.empty_text = text
        self.chart.update()
        self.bar.button.setEnabled(self.bar.is_running or bool(names and self.setup.matchups))

    def _run(self) -> None:
        name, prepared = self.roster.currentText(), self.setup.prepare()
        if prepared is None:
            return
        try:
            names = row_names(prepared.library, name)
        except TreeError as error:
            self.bar.problem.say(tr_problems(error.problems), "error")
            return
        self._labels = {key: f"{key.removeprefix(name + '/')} {it}".strip() for key, it in names.items()}
        seeds = range(prepared.seed, prepared.seed + self.runs.value())
        self.start(
            prepared,
            lambda workers, report: sweep_roster(
                workers, prepared.library, prepared.trial, name, seeds, on_progress=report
            ),
        )

    def subject(self) -> str:
        return self.sweep.name if self.sweep else ""

    def title(self, measure: str) -> str:
        text = tr("{measure} against each row of {roster}, with 95% intervals")
        return text.format(measure=measure, roster=self.subject())

    def label(self, value: Json) -> str:
        return self._labels.get(value, str(value))

    def trial_at(self, prepared: Prepared, value: Json) -> Trial:
        trial = prepared.trial
        return replace(trial, settings=trial.settings | row_settings(prepared.library, trial, value))

    def arrange(self, points: list[Point], measures: list[Measure | None]) -> dict[int, Point]:
        """Rows that lack the measure come last, and those that have not run are left out."""
        assert self.sweep
        far, means = outliers(measures), {at: each.mean for at, each in enumerate(measures) if each}
        others = [at for at, point in enumerate(self.sweep.points) if point.results.done and at not in means]
        order = [*sorted(means, key=means.__getitem__), *others]
        return {at: replace(points[at], stands_out=True) if at in far else points[at] for at in order}

    def remark(self, sweep: Sweep) -> str:
        names = [point.label for point in self.chart.points if point.stands_out]
        if not names:
            return ""
        if len(names) > _MOST_NAMED:
            return tr("{count} rows are outliers. They are at the two ends of the list.").format(
                count=len(names)
            )
        return tr("Outliers: {rows}.").format(rows=", ".join(names))
