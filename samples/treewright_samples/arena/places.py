"""Finds spots for a tree that asks for "somewhere near" or "away from"."""

from __future__ import annotations

import cmath
import random

from treewright.phrases import Phrase
from treewright.problems import did_you_mean
from treewright_samples.arena.crowd import Crowd
from treewright_samples.arena.settings import Region
from treewright_samples.arena.story import Story
from treewright_samples.steering import unit

TRIES = 8
# Turns from straight away, best first.
ESCAPES = [cmath.rect(1, turn) for turn in (0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2.1, -2.1)]
Spot = tuple[float, float]


class Places:
    def __init__(self, crowd: Crowd, regions: dict[str, Region], story: Story, chance: random.Random) -> None:
        self._crowd, self._regions, self._story, self._chance = crowd, regions, story, chance

    def near(self, x: float, y: float, radius: float) -> Spot:
        centre = complex(x, y)
        for attempt in range(TRIES):
            distance = radius * self._chance.uniform(0.5, 1) * (1 - attempt / TRIES)
            spot = centre + cmath.rect(distance, self._chance.uniform(0, cmath.tau))
            if self._crowd.terrain.is_clear(centre, spot):
                return spot.real, spot.imag
        return x, y

    def away(self, index: int, x: float, y: float, distance: float) -> Spot:
        """The spot in a clear line that is furthest from the threat; where it stands if it is cornered."""
        here, threat = self._crowd.place(index), complex(x, y)
        direction = unit(here - threat) or self._crowd.heading.item(index)
        spots = [here + direction * turn * distance * share for share in (1, 0.65, 0.35) for turn in ESCAPES]
        spots.sort(key=lambda spot: -abs(spot - threat))
        best = next((spot for spot in spots if self._crowd.terrain.is_clear(here, spot)), here)
        return best.real, best.imag

    def region_centre(self, index: int, name: str) -> Spot | None:
        if region := self._regions.get(name):
            centre = region.at + region.size / 2
            return centre.real, centre.imag
        self._story.complain(
            index,
            Phrase('asked for the unknown place "{name}"', name=name) + did_you_mean(name, self._regions),
        )
        return None
