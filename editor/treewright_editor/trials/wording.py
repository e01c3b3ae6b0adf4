"""Measures as people read them."""

from __future__ import annotations

from treewright.experiments.results import Measure
from treewright_editor.i18n import tr


def show_measure(value: float, is_share: bool = False) -> str:
    if is_share:
        return f"{value * 100:.3g}%"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def figures(measure: Measure) -> str:
    mean = show_measure(measure.mean, measure.is_share)
    if measure.low is None or measure.high is None:
        return tr("{value} in every run").format(value=mean) if measure.same else mean
    low, high = (show_measure(end, measure.is_share) for end in (measure.low, measure.high))
    return tr("{mean}  ({low} to {high})").format(mean=mean, low=low, high=high)
