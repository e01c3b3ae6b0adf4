"""Turns the `fight` setting into two sides that stand face to face."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright.worlds import setting_problem
from treewright_samples.arena.encounter import MEETING_DISTANCE, middle_of, tile_in_view, tile_middle
from treewright_samples.arena.settings import Fighter, Settings, Spawn
from treewright_samples.arena.space.terrain import Terrain


def line_up(settings: Settings, terrain: Terrain) -> tuple[list[Spawn], list[Spawn]]:
    """Our side at the player's spawn, and theirs ahead of it. Only the player itself has a name."""
    player = next((spawn for spawn in settings.spawns if spawn.name and spawn.name == settings.player), None)
    ours, theirs = (
        [_spawn(it, settings) for it in settings.fight if it.ours == is_ours for _ in range(it.count)]
        for is_ours in (True, False)
    )
    if player:
        ours = ours or [replace(player, name="", route=(), leader="")]
        if players := [number for number, spawn in enumerate(ours) if plays_as(spawn, player)]:
            ours[players[0]] = replace(ours[players[0]], name=player.name)
    here = tile_middle(player.at) if player else middle_of(terrain)
    ahead = cmath.rect(MEETING_DISTANCE, math.radians(player.facing if player else 0))
    there = tile_in_view(terrain, here, here + ahead)
    taken: set[complex] = set()

    def stand(side: list[Spawn], centre: complex, facing: complex) -> list[Spawn]:
        tiles = list(islice((tile for tile in _floor_from(terrain, centre) if tile not in taken), len(side)))
        if len(tiles) < len(side):
            message = Phrase("the map has no room for {count} fighters", count=len(ours) + len(theirs))
            raise TreeError(setting_problem("settings.fight", message))
        taken.update(tiles)
        return [
            replace(spawn, at=tile, facing=math.degrees(cmath.phase(facing - tile)))
            for spawn, tile in zip(side, tiles, strict=True)
        ]

    return stand(ours, here, there), stand(theirs, there, here)


def plays_as(spawn: Spawn, other: Spawn) -> bool:
    return (spawn.tree, spawn.row) == (other.tree, other.row) and (
        bool(spawn.row) or spawn.kind == other.kind
    )


def _spawn(fighter: Fighter, settings: Settings) -> Spawn:
    """It takes the parameters of the first spawn like it, and with no tree or row, that one's tree too."""
    spawn = Spawn(kind=fighter.kind, tree=fighter.tree, row=fighter.row, at=0j)
    model = fighter.model(settings.spawns) or spawn
    return replace(spawn, tree=model.tree, params=model.params | fighter.params)


def _floor_from(terrain: Terrain, start: complex) -> Iterator[complex]:
    """The tiles that can be walked to, nearest first."""
    waiting, found = deque([start]), {start}
    while waiting:
        tile = waiting.popleft()
        yield tile
        for beside in (tile - 1j, tile + 1j, tile - 1, tile + 1):
            if beside not in found and terrain.is_floor(beside):
                found.add(beside)
                waiting.append(beside)
