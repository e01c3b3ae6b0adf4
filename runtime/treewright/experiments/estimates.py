"""95% intervals, and the chance of a difference between equals. A run is the unit of sampling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist, fmean, stdev

LEVEL = 0.05
_NORMAL = NormalDist()
# From so many degrees of freedom, Student's t is the normal distribution to three figures.
_MANY = 2000


@dataclass(frozen=True)
class Estimate:
    """One run gives a mean but no interval."""

    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class PairedDifference(Estimate):
    # How often equals would differ at least so much.
    p: float

    @property
    def could_be_chance(self) -> bool:
        return self.p >= LEVEL


def t_tails(t: float, freedom: int) -> float:
    """The chance that Student's t lies beyond ±t, by the finite series for whole degrees of freedom."""
    if freedom >= _MANY:
        return 2 * _NORMAL.cdf(-abs(t))
    angle = math.atan(abs(t) / math.sqrt(freedom))
    odd = freedom % 2
    term, total = math.cos(angle) if odd else 1.0, 0.0
    for k in range(1 + odd, freedom, 2):
        total += term
        term *= math.cos(angle) ** 2 * k / (k + 1)
    inside = (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total
    return max(0.0, 1 - inside)


@lru_cache(maxsize=16)
def t_critical(freedom: int) -> float:
    low, high = 1.0, 13.0
    while high - low > 1e-7:
        middle = (low + high) / 2
        low, high = (middle, high) if t_tails(middle, freedom) > LEVEL else (low, middle)
    return high


def _standard_error(values: Sequence[float]) -> float:
    return stdev(values) / math.sqrt(len(values))


def mean(values: Sequence[float], least: float = -math.inf, most: float = math.inf) -> Estimate:
    centre = fmean(values)
    if len(values) < 2:
        return Estimate(centre, None, None)
    margin = t_critical(len(values) - 1) * _standard_error(values)
    return Estimate(centre, max(float(least), centre - margin), min(float(most), centre + margin))


def difference(differences: Sequence[float]) -> PairedDifference:
    """A paired t test of each run's difference."""
    estimate = mean(differences)
    count = len(differences)
    if count < 2 or abs(estimate.mean) < 1e-12:
        p = 1.0
    else:
        error = _standard_error(differences)
        # A few runs can agree closely by luck, which t mistakes for certainty. No result is less
        # likely between equals than that of every run falling the same way.
        p = max(t_tails(estimate.mean / error, count - 1) if error else 0, 0.5 ** (count - 1))
    return PairedDifference(estimate.mean, estimate.low, estimate.high, p)


def signs(leads: Sequence[int]) -> PairedDifference:
    """An exact sign test of runs won (1), drawn (0) and lost (-1)."""
    won, lost = leads.count(1), leads.count(-1)
    ways, tail = 1, 0
    for k in range(min(won, lost) + 1):
        tail += ways
        ways = ways * (won + lost - k) // (k + 1)
    estimate = mean(leads, -1, 1)
    return PairedDifference(
        estimate.mean, estimate.low, estimate.high, min(1.0, 2 * tail / (1 << (won + lost)))
    )


def proportion(hits: int, count: int) -> Estimate:
    """Wilson's interval, which stays honest at none and at all."""
    z = _NORMAL.inv_cdf(1 - LEVEL / 2)
    centre = (hits + z * z / 2) / (count + z * z)
    margin = z * math.sqrt(hits * (count - hits) / count + z * z / 4) / (count + z * z)
    share = hits / count
    return Estimate(share, max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin)))


def pooled(shares: Sequence[tuple[int, int]]) -> list[float]:
    """For each run's (part, whole), a value such that their mean is the share over all runs.

    Their spread gives that share's standard error (the delta method), weighing each run by its whole.
    """
    usual_whole = fmean(whole for _, whole in shares)
    if not usual_whole:
        return [0.0] * len(shares)
    overall = fmean(part for part, _ in shares) / usual_whole
    return [overall + (part - overall * whole) / usual_whole for part, whole in shares]
