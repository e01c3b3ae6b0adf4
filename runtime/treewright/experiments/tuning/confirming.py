"""Whether tuned values beat the start by more than chance would."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from treewright.experiments import estimates
from treewright.experiments.estimates import PairedDifference
from treewright.experiments.results import Results
from treewright.experiments.tuning.goals import Target

# Fewer say too little about their own spread.
_FEWEST_VALUES = 6


def shows_gain(target: Target, before: Results, after: Results) -> bool:
    """Both ran on the same seeds. Values that are no better pass at most one time in twenty."""
    old, new = before.values(target.measure), after.values(target.measure)
    if min(len(old), len(new)) < _FEWEST_VALUES:
        return False
    seeds = sorted(old.keys() | new.keys())
    pairs = list(zip(_for_each_seed(old, seeds), _for_each_seed(new, seeds), strict=True))
    if old.keys() == new.keys():
        moved = _direction(after.gain_over(before, target.measure))
    else:
        moved = _direction(estimates.difference([second - first for first, second in pairs]))
    if isinstance(target.aim, str):
        return moved == (1 if target.aim == "max" else -1)
    # The new mean is the nearer if it moved towards the aim from the point halfway between the two.
    towards = _direction(estimates.difference([target.aim - fmean(pair) for pair in pairs]))
    return moved == towards != 0


def breaks_more_runs(before: Results, after: Results) -> bool:
    """Any failure counts where the start had none; else the excess must be more than chance."""
    old, new = ({run.seed for run in each.failures} for each in (before, after))
    return len(new) > len(old) and (
        not old or _direction(estimates.signs([(seed in new) - (seed in old) for seed in old | new])) == 1
    )


def _direction(difference: PairedDifference | None) -> int:
    if difference is None or difference.could_be_chance:
        return 0
    return 1 if difference.mean > 0 else -1


def _for_each_seed(values: dict[int, bool | float], seeds: Sequence[int]) -> list[float]:
    """Numbers with the same mean and standard error, though some seeds lack the measure.

    To drop those seeds from both sides would compare other means than the two that are reported.
    """
    if len(values) == len(seeds):
        return [float(values[seed]) for seed in seeds]
    centre, scale = fmean(values.values()), len(seeds) / len(values)
    return [centre + (values.get(seed, centre) - centre) * scale for seed in seeds]
