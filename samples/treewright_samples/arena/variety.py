"""What makes one fight differ from the next. A setting that is left alone draws nothing from the seed."""

from __future__ import annotations

import random

import numpy as np

from treewright_samples.arena.crowd import Crowd
from treewright_samples.arena.minds import Percepts
from treewright_samples.arena.places import Places
from treewright_samples.arena.settings import Settings

# A player of no skill: the share of its blows that miss, and the most seconds that it wastes after each.
WORST_MISSES, WORST_HESITATION = 0.7, 1.8


class Variety:
    def __init__(self, settings: Settings, crowd: Crowd, chance: random.Random) -> None:
        self._settings, self._crowd, self._chance = settings, crowd, chance
        # The creatures that `player_skill` holds for.
        self.autopilots: set[int] = set()
        # For each creature with an enemy in sight, when it notices.
        self._notices_at: dict[int, float] = {}

    def scatter(self, places: Places) -> None:
        """Homes stay where they are."""
        crowd, radius = self._crowd, self._settings.scatter
        if not radius:
            return
        for index in range(len(crowd)):
            here = crowd.place(index)
            crowd.position[index] = crowd.terrain.roomy(complex(*places.near(here.real, here.imag, radius)))
        crowd.index_positions()

    def noticed(self, percepts: Percepts) -> Percepts:
        """Without the sightings of those who have yet to react."""
        if not self._settings.reaction:
            return percepts
        now, notices_at = self._crowd.now, self._notices_at
        seers = percepts.lookers[percepts.seer].tolist()
        for index in set(percepts.lookers.tolist()).difference(seers):
            notices_at.pop(index, None)
        for index in seers:
            if index not in notices_at:
                notices_at[index] = now + self._settings.reaction * self._chance.uniform(0.5, 1.5)
        has_reacted = [notices_at[index] <= now for index in seers]
        if all(has_reacted):
            return percepts
        kept = np.array(has_reacted)
        return percepts._replace(seer=percepts.seer[kept], seen=percepts.seen[kept])

    def damage(self, usual: float) -> float:
        spread = self._settings.damage_spread
        return usual * self._chance.uniform(1 - spread, 1 + spread) if spread else usual

    def misses(self, index: int) -> bool:
        clumsiness = self._clumsiness(index)
        return clumsiness > 0 and self._chance.random() < clumsiness * WORST_MISSES

    def hesitation(self, index: int) -> float:
        clumsiness = self._clumsiness(index)
        return self._chance.uniform(0, clumsiness * WORST_HESITATION) if clumsiness else 0

    def _clumsiness(self, index: int) -> float:
        return 1 - self._settings.player_skill if index in self.autopilots else 0
