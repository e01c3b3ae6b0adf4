"""CMA-ES over the knobs' ranges, each scaled to run from 0 to 1."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from treewright.experiments.results import Results
from treewright.experiments.tuning.goals import Range, Target, Values

Floats = NDArray[np.float64]
_FIRST_SPREAD, _WIDEST_SPREAD, _NARROWEST_SPREAD = 0.3, 0.6, 1e-4
# Under noise the spread shrinks by chance, until the tries are too alike to show the way. So while noise
# hides their differences it has a floor, which sinks from the one to the other in the course of the search.
_FIRST_FLOOR, _LAST_FLOOR = 0.2, 0.035
# Tries may fall this far outside a range, and then take its limit. Else a limit could never be reached.
_OVERHANG = 0.1


def least_population(knobs: int) -> int:
    """The tries in a generation: the method's usual number, but no fewer than noise calls for."""
    return max(6, 4 + int(3 * math.log(knobs)))


@dataclass(frozen=True)
class _Generation:
    # A row or an item for each try.
    positions: Floats
    means: Floats
    counts: Floats


class Search:
    def __init__(self, ranges: Sequence[Range], target: Target, runs: int, seed: int) -> None:
        self._ranges, self._target = ranges, target
        # With no fit to earlier generations, only a larger one averages out the luck in their ranking.
        afforded = min(10, runs // 30) if isinstance(target.aim, str) else 0
        self.population = max(afforded, least_population(len(ranges)))
        self._random = np.random.default_rng(abs(seed))
        self._past: list[_Generation] = []
        self._restart(np.array([each.start_position for each in ranges]), _FIRST_SPREAD)

    @property
    def values(self) -> Values:
        """The mean of the distribution. The best try of all would mostly be the luckiest."""
        return self._values_at(self._cma.mean)

    def ask(self) -> list[Values]:
        self._asked = np.array([self._cma.ask() for _ in range(self.population)])
        return [self._values_at(position) for position in self._asked]

    def tell(self, results: Sequence[Results], elapsed: float) -> None:
        """What each of the tries gave, all on the same seeds. `elapsed` goes from 0 to 1 over the search."""
        measured = [list(each.values(self._target.measure).values()) for each in results]
        means = np.array([fmean(values) if values else 0.0 for values in measured])
        counts = np.array([float(len(values)) for values in measured])
        latest = _Generation(self._asked, means, counts)
        if counts.any():
            self._past.append(latest)
        # Values that break runs come last, however well their other runs went.
        scores = [
            (len(each.failures), loss if count else math.inf)
            for each, loss, count in zip(results, self._losses(latest), counts, strict=True)
        ]
        order = sorted(set(scores))
        spread = float(self._spreads().max())
        if len(order) == 1:
            # Nothing tells the tries apart, so stay put and look further afield.
            self._restart(self._cma.mean, min(_WIDEST_SPREAD, 3 * spread))
            return
        self._cma.tell([(at, order.index(it)) for at, it in zip(self._asked, scores, strict=True)])
        floor = _FIRST_FLOOR * (_LAST_FLOOR / _FIRST_FLOOR) ** elapsed
        if spread < floor and _lost_in_noise(measured):
            self._restart(self._cma.mean, 1.3 * floor)

    def _losses(self, latest: _Generation) -> Floats:
        aim = self._target.aim
        if isinstance(aim, str):
            return -latest.means if aim == "max" else latest.means
        if not self._past:
            return latest.means
        # Shared seeds make tries comparable, but cannot say on which side of a value they lie: the luck of
        # a few seeds moves them all. Earlier generations, on other seeds, can.
        reach = self._spreads() * math.sqrt(len(self._ranges))
        level, slope = _local_line(self._past, self._cma.mean, reach)
        expected: Floats = level + (latest.positions - self._cma.mean) @ slope
        return np.abs(expected - aim)

    def _spreads(self) -> Floats:
        spreads: Floats = self._asked.std(axis=0)
        return np.maximum(spreads, _NARROWEST_SPREAD)

    def _restart(self, mean: Floats, spread: float) -> None:
        bounds = np.array([[-_OVERHANG, 1 + _OVERHANG]] * len(mean))
        self._cma = CMA(
            np.clip(mean, 0, 1),
            spread,
            bounds,
            seed=int(self._random.integers(2**32)),
            population_size=self.population,
        )

    def _values_at(self, position: Floats) -> Values:
        return {each.knob: each.value_at(float(at)) for each, at in zip(self._ranges, position, strict=True)}


def _lost_in_noise(measured: Sequence[Sequence[float]]) -> bool:
    """Whether the tries' means differ by less than about twice their standard error."""
    samples = [np.array(values, dtype=float) for values in measured if len(values) > 1]
    if not samples:
        return True
    noise = fmean(each.var(ddof=1) / len(each) for each in samples)
    return bool(np.var([each.mean() for each in samples]) < 4 * noise)


def _local_line(past: Sequence[_Generation], position: Floats, reach: Floats) -> tuple[float, Floats]:
    """The measure and its slope at a position, by a linear fit to the tries near it.

    The slope comes only from differences within generations, which the seeds' luck does not enter.
    """
    offsets = (np.array([each.positions for each in past]) - position) / reach
    means = np.array([each.means for each in past])
    nearness = np.exp(-0.5 * (offsets**2).sum(axis=2)) + 1e-12
    weights = np.array([each.counts for each in past]) * nearness
    centres = np.einsum("gt,gtk->gk", weights, offsets) / weights.sum(axis=1, keepdims=True)
    within = offsets - centres[:, None]
    # The identity holds the slope near 0 while few runs bear on it.
    spread = np.einsum("gt,gtk,gtl->kl", weights, within, within) + np.eye(len(position))
    # Less one of each generation's means, so that a knob with no effect has a slope of exactly 0.
    rises = means - np.take_along_axis(means, weights.argmax(axis=1, keepdims=True), axis=1)
    slope = np.linalg.solve(spread, np.einsum("gt,gtk,gt->k", weights, within, rises))
    return float(np.average(means - offsets @ slope, weights=weights)), slope / reach
