"""Where to put a monster so that it soon meets the player."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable

from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright_samples.arena.crowd import Crowd
from treewright_samples.arena.space.terrain import Terrain

# Out of the reach of a sword. A monster that sees less far comes within this share of its sight.
MEETING_DISTANCE, SIGHT_SHARE = 3.5, 0.65
_FARTHEST = 6


def meeting_place(crowd: Crowd, player: int | None, sight: float) -> tuple[complex, float]:
    """A free tile ahead of the player and in its view, and the degrees at which it faces the player."""
    if player is None:
        centre = ideal = middle_of(crowd.terrain)
    else:
        centre = crowd.place(player) if crowd.alive[player] else crowd.spawns[player].at
        ideal = centre + crowd.heading.item(player) * min(MEETING_DISTANCE, sight * SIGHT_SHARE)

    def is_taken(tile: complex) -> bool:
        return any(abs(crowd.place(other) - tile) < 1 for other in crowd.grid.around(tile, 1))

    place = tile_in_view(crowd.terrain, centre, ideal, is_taken)
    return place, math.degrees(cmath.phase(centre - place))


def tile_in_view(
    terrain: Terrain, centre: complex, ideal: complex, is_taken: Callable[[complex], bool] = lambda _: False
) -> complex:
    """Of the tiles in a straight walk from `centre`, one that is near `ideal` and about as far away."""
    middle = tile_middle(centre)
    reach = range(-_FARTHEST, _FARTHEST + 1)
    around = [middle + complex(x, y) for x in reach for y in reach]

    def cost(tile: complex) -> tuple[bool, float]:
        return is_taken(tile), abs(tile - ideal) + 2 * abs(abs(tile - centre) - abs(ideal - centre))

    floor = sorted(filter(terrain.is_floor, around), key=cost)
    return next((tile for tile in floor if terrain.is_walkable(centre, tile)), middle)


def middle_of(terrain: Terrain) -> complex:
    """The floor tile nearest to the middle of the map."""
    rows, columns = (~terrain.grid).nonzero()
    if not len(rows):
        raise TreeError(Phrase("the map has no floor"))
    tiles = columns + 0.5 + (rows + 0.5) * 1j
    return complex(tiles[abs(tiles - complex(terrain.width, terrain.height) / 2).argmin()])


def tile_middle(point: complex) -> complex:
    return complex(math.floor(point.real) + 0.5, math.floor(point.imag) + 0.5)
