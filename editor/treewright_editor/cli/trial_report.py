"""A trial's or a sweep's results as text."""

from __future__ import annotations

import math

from treewright.experiments.results import Measure, Results
from treewright.experiments.sweeps import Sweep, outliers
from treewright.experiments.trial import Trial
from treewright.experiments.wording import aligned, estimate_words
from treewright.model import choice_key
from treewright_editor.i18n import tr

# More would not fit across a terminal.
_MEASURES_ACROSS = 3


def title(name: str, trial: Trial, found: Results | Sweep) -> str:
    if found.cancelled:
        text = tr("{name}: cancelled after {done} of {planned} runs, from seed {first}")
    else:
        text = tr("{name}: seeds {first} to {last}, with 95% intervals")
    last = trial.seed + trial.runs - 1
    return text.format(name=name, done=found.done, planned=found.planned, first=trial.seed, last=last)


def results_lines(results: Results, names: list[str]) -> list[str]:
    lines = (
        ["", *aligned([[name, measure_cell(results.measure(name), results)] for name in names])]
        if names
        else []
    )
    return lines + _remarks([results], names)


def sweep_lines(sweep: Sweep, names: list[str], is_roster: bool) -> list[str]:
    columns = {name: sweep.measures(name) for name in names}
    order = [index for index, point in enumerate(sweep.points) if point.results.done]
    if is_roster and names:
        first = columns[names[0]]
        order.sort(key=lambda index: each.mean if (each := first[index]) else math.inf)
    lines = []
    for start in range(0, len(names), _MEASURES_ACROSS):
        across = names[start : start + _MEASURES_ACROSS]
        odd = {name: outliers(columns[name]) if is_roster else set() for name in across}
        rows = [[sweep.name, *across]]
        for index in order:
            point = sweep.points[index]
            cells = (
                measure_cell(columns[it][index], point.results) + " *" * (index in odd[it]) for it in across
            )
            rows.append([choice_key(point.value), *cells])
        lines += ["", *aligned(rows)]
        if any(odd.values()):
            lines.append(tr("* an outlier: far from most rows"))
    if sweep.made_no_difference and not is_roster:
        lines += ["", tr("Every value gave the same runs, so this knob made no difference here.")]
    return lines + _remarks([sweep.points[index].results for index in order], names)


def measure_cell(measure: Measure | None, results: Results) -> str:
    if measure is None:
        return "-"
    if results.all_same or (measure.same and not measure.is_share):
        value = choice_key(bool(measure.mean)) if measure.is_share else estimate_words(measure)
        text = tr("always {value}").format(value=value)
    else:
        text = tr(estimate_words(measure, measure.is_share))
    if measure.count < len(results.runs):
        part = tr("{estimate} in {count} of {runs} runs")
        return part.format(estimate=text, count=measure.count, runs=len(results.runs))
    return text


def _remarks(results: list[Results], names: list[str]) -> list[str]:
    if not names:
        has_runs = any(each.runs for each in results)
        return [tr("The world's summary() has no number or boolean to measure.")] if has_runs else []
    if all(each.all_same for each in results):
        return ["", tr("Every seed gave the same result, so these runs say no more than one would.")]
    return []
