"""Measures as people read them."""

from __future__ import annotations

from treewright.experiments.results import Measure
from treewright.experiments.wording import estimate_words
from treewright_editor.i18n import tr

# The measure that says whether our side won.
WON = "won"


def show_measure(value: float, is_share: bool = False) -> str:
    if is_share:
        return f"{value * 100:.3g}%"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def figures(measure: Measure) -> str:
    if measure.same and not measure.is_share:
        return tr("{value} in every run").format(value=show_measure(measure.mean))
    return tr(estimate_words(measure, measure.is_share))
