"""Searches for knob values that bring a measure to a target, and tests them on seeds of their own."""

from treewright.experiments.tuning.goals import Range, Target, parse_target, parse_vary, range_of
from treewright.experiments.tuning.outcome import Tuning
from treewright.experiments.tuning.tuner import DEFAULT_RUNS, Progress, least_runs, tune

__all__ = [
    "DEFAULT_RUNS",
    "Progress",
    "Range",
    "Target",
    "Tuning",
    "least_runs",
    "parse_target",
    "parse_vary",
    "range_of",
    "tune",
]
