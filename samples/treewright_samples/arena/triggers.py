"""Things that happen to whoever is in the right place: health packs, regions and sounds."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

import numpy as np

from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.minds import Minds
from treewright_samples.arena.senses import Sound, spread_sounds
from treewright_samples.arena.settings import Pack, Settings
from treewright_samples.arena.space.arrays import Indexes, Points, where

PICK_UP = 0.7
# Only a creature going faster than this share of its speed makes footsteps: walking is silent.
LOUD_PACE = 0.75


class Triggers:
    def __init__(self, settings: Settings, crowd: Crowd, minds: Minds) -> None:
        self._crowd, self._minds = crowd, minds
        self.packs = settings.packs
        self.pack_places: Points = np.array([pack.at for pack in self.packs], complex)
        self.pack_ready_at = np.zeros(len(self.packs))
        self._region_names = ["", *settings.regions]
        self._region_at = np.zeros(crowd.terrain.grid.shape, np.int32)
        for number, region in enumerate(settings.regions.values(), 1):
            start, end = region.at, region.at + region.size
            self._region_at[int(start.imag) : int(end.imag), int(start.real) : int(end.real)] = number
        self._sounds: list[Sound] = []
        # The latest sounds with their times, for drawing.
        self.echoes: deque[tuple[float, Sound]] = deque(maxlen=32)

    def sound(self, at: complex, radius: float, maker: int = NOBODY) -> None:
        self._sounds.append(Sound(at, radius, maker))

    def nearest_pack(self, index: int) -> tuple[float, float] | None:
        ready = self.pack_places[self.pack_ready_at <= self._crowd.now]
        if not len(ready):
            return None
        nearest = ready.item(int(np.abs(ready - self._crowd.place(index)).argmin()))
        return nearest.real, nearest.imag

    def take_packs(self) -> Iterator[tuple[int, Pack]]:
        """Yields each hurt creature that stands on a pack, with the pack."""
        crowd = self._crowd
        ready = (self.pack_ready_at <= crowd.now).nonzero()[0]
        if not len(ready):
            return
        which, taker, _ = crowd.grid.pairs(self.pack_places[ready], PICK_UP)
        if not len(taker):
            return
        hurt = crowd.alive[taker] & (crowd.hp[taker] < crowd.max_hp[taker])
        for number, index in zip(ready[which[hurt]].tolist(), taker[hurt].tolist(), strict=True):
            if self.pack_ready_at[number] <= crowd.now:
                self.pack_ready_at[number] = crowd.now + (self.packs[number].respawn or np.inf)
                yield index, self.packs[number]

    def cross_regions(self, walkers: Indexes) -> None:
        if not len(walkers):
            return
        crowd = self._crowd
        places = crowd.position[walkers]
        regions = self._region_at[places.imag.astype(np.intp), places.real.astype(np.intp)]
        for at in where(regions != crowd.region[walkers]):
            index = walkers.item(at)
            for event, region in (("region_left", crowd.region[index]), ("region_entered", regions[at])):
                if region:
                    self._minds.post(index, event, "region", self._region_names[region])
        crowd.region[walkers] = regions

    def make_footsteps(self, walkers: Indexes) -> None:
        if not len(walkers):
            return
        crowd = self._crowd
        loud = (crowd.footsteps[walkers] > 0) & (
            np.abs(crowd.velocity[walkers]) > crowd.speed[walkers] * LOUD_PACE
        )
        for index in walkers[loud].tolist():
            self.sound(crowd.place(index), crowd.footsteps.item(index), index)

    def spread_sounds(self) -> None:
        if self._sounds:
            sounds, self._sounds = self._sounds, []
            self.echoes.extend((self._crowd.now, sound) for sound in sounds)
            spread_sounds(self._crowd, self._minds, sounds)
