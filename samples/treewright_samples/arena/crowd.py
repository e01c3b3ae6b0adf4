"""Every creature's body, as one array for each property. A creature is an index, which is never reused."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from treewright_samples.arena.settings import CreatureKind, Spawn
from treewright_samples.arena.space.arrays import Flags, Floats, Indexes, Points
from treewright_samples.arena.space.grid import SpatialGrid
from treewright_samples.arena.space.terrain import Terrain

NOBODY = -1


class Crowd:
    alive: Flags
    position: Points
    velocity: Points
    heading: Points
    hp: Floats
    mana: Floats
    team: Indexes
    region: Indexes
    respawn_at: Floats
    # From its kind.
    max_hp: Floats
    max_mana: Floats
    hp_regen: Floats
    mana_regen: Floats
    speed: Floats
    radius: Floats
    sight: Floats
    view_cosine: Floats
    hearing: Floats
    footsteps: Floats
    # Its move: `pace` is the share of its speed, and 0 with no move; `on_path` once it has a waypoint.
    pace: Floats
    goal: Points
    within: Floats
    on_path: Flags
    waypoint: Points
    last_leg: Flags
    nearest_yet: Floats
    progress_at: Floats
    rooted: Flags
    on_wall: Flags
    # The way it looks until `gaze_until`, and after that while it stands still.
    gaze: Points
    gaze_until: Floats

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.now = 0.0
        self.spawns: list[Spawn] = []
        self.kinds: list[CreatureKind] = []
        self.removed: set[int] = set()
        self._teams: dict[str, int] = {}
        self.add([], [])

    def __len__(self) -> int:
        return len(self.spawns)

    def name(self, index: int) -> str:
        return self.spawns[index].name

    def place(self, index: int) -> complex:
        point: complex = self.position.item(index)
        return point

    def add(self, spawns: Sequence[Spawn], kinds: Sequence[CreatureKind]) -> range:
        added = range(len(self), len(self) + len(spawns))
        self.spawns += spawns
        self.kinds += kinds
        blank: dict[type, tuple[str, ...]] = {
            bool: ("alive", "on_path", "last_leg", "rooted", "on_wall"),
            complex: ("position", "velocity", "heading", "goal", "waypoint", "gaze"),
            float: ("hp", "mana", "respawn_at", "pace", "within", "nearest_yet", "progress_at", "gaze_until"),
        }
        columns: dict[str, Any] = {
            name: np.zeros(len(spawns), dtype) for dtype, names in blank.items() for name in names
        }
        for name in ("hp_regen", "mana_regen", "speed", "radius", "sight", "hearing", "footsteps"):
            columns[name] = np.array([getattr(kind, name) for kind in kinds], float)
        columns["max_hp"] = np.array([kind.hp for kind in kinds], float)
        columns["max_mana"] = np.array([kind.mana for kind in kinds], float)
        columns["view_cosine"] = np.cos(np.radians([kind.view / 2 for kind in kinds]))
        teams = [self._teams.setdefault(kind.team, len(self._teams)) for kind in kinds]
        columns["team"] = np.array(teams, np.intp)
        columns["region"] = np.zeros(len(spawns), np.intp)
        for name, column in columns.items():
            setattr(self, name, np.concatenate([getattr(self, name), column]) if added.start else column)
        self.largest_radius = float(self.radius.max(initial=0))
        for index in added:
            self.revive(index)
        self.index_positions()
        return added

    def revive(self, index: int) -> None:
        spawn = self.spawns[index]
        self.alive[index] = True
        self.position[index], self.velocity[index] = self.terrain.roomy(spawn.at), 0
        self.heading[index] = self.gaze[index] = np.exp(1j * np.radians(spawn.facing))
        self.hp[index], self.mana[index] = self.max_hp[index], self.max_mana[index]
        self.respawn_at[index] = np.inf

    def index_positions(self) -> None:
        living = self.alive.nonzero()[0]
        self.grid = SpatialGrid(self.terrain.width, self.terrain.height, self.position, living)

    def regenerate(self, seconds: float) -> None:
        np.minimum(self.hp + self.hp_regen * self.alive * seconds, self.max_hp, out=self.hp)
        np.minimum(self.mana + self.mana_regen * seconds, self.max_mana, out=self.mana)
