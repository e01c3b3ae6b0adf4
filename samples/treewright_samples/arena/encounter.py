"""Where to put a monster so that it soon meets the player."""

from __future__ import annotations

import cmath
import math

from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright_samples.arena.level import Level

# Out of the reach of a sword. A monster that sees less far comes within this share of its sight.
MEETING_DISTANCE, SIGHT_SHARE = 3.5, 0.65
_FARTHEST = 6


def meeting_place(level: Level, sight: float) -> tuple[complex, float]:
    """A free tile ahead of the player and in its view, and the degrees at which it faces the player."""
    crowd, terrain = level.crowd, level.crowd.terrain
    if level.player:
        index = level.player.index
        centre = crowd.place(index) if crowd.alive[index] else crowd.spawns[index].at
        ideal = centre + crowd.heading.item(index) * min(MEETING_DISTANCE, sight * SIGHT_SHARE)
    else:
        floor = (~terrain.grid).nonzero()
        if not len(floor[0]):
            raise TreeError(Phrase("the map has no floor"))
        tiles = floor[1] + 0.5 + (floor[0] + 0.5) * 1j
        centre = ideal = tiles.item(int(abs(tiles - complex(terrain.width, terrain.height) / 2).argmin()))
    middle = complex(math.floor(centre.real) + 0.5, math.floor(centre.imag) + 0.5)
    reach = range(-_FARTHEST, _FARTHEST + 1)
    around = [middle + complex(x, y) for x in reach for y in reach]
    in_view = [tile for tile in around if terrain.is_floor(tile) and terrain.is_walkable(centre, tile)]

    def cost(tile: complex) -> tuple[bool, float]:
        is_taken = any(abs(crowd.place(other) - tile) < 1 for other in crowd.grid.around(tile, 1))
        return is_taken, abs(tile - ideal) + 2 * abs(abs(tile - centre) - abs(ideal - centre))

    place = min(in_view, key=cost, default=middle)
    return place, math.degrees(cmath.phase(centre - place))
