"""What creatures see and hear, worked out for many at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.minds import Minds, Percepts
from treewright_samples.arena.space.arrays import Indexes, Points

# An enemy this near is noticed on any side.
TOUCH = 1.3


class Sound(NamedTuple):
    at: complex
    radius: float
    maker: int = NOBODY


def look(crowd: Crowd, lookers: Indexes) -> Percepts:
    """Enemies are seen within the view cone unless a wall hides them; friends keep in touch all round."""
    if not len(lookers):
        return Percepts(lookers, lookers, lookers, lookers, lookers)
    asker, other, offset = crowd.grid.pairs(crowd.position[lookers], crowd.sight[lookers])
    own, distance = lookers[asker], np.abs(offset)
    present = crowd.alive[other] & (own != other)
    friendly = crowd.team[own] == crowd.team[other]

    ahead = (offset * crowd.heading[own].conj()).real
    in_cone = (ahead >= crowd.view_cosine[own] * distance - 1e-9) | (distance < TOUCH)
    seen = (present & ~friendly & in_cone).nonzero()[0]
    seen = seen[crowd.terrain.clear_share(crowd.position[own[seen]], crowd.position[other[seen]]) >= 1]

    friends = (present & friendly).nonzero()[0]
    hurt_friend = np.full(len(lookers), NOBODY)
    if len(friends):
        hurt = friends[crowd.hp[other[friends]] < crowd.max_hp[other[friends]]]
        hurt = hurt[distance[hurt].argsort(kind="stable")]
        helpers, nearest = np.unique(asker[hurt], return_index=True)
        hurt_friend[helpers] = other[hurt[nearest]]

    counts = np.bincount(asker[friends], minlength=len(lookers))
    return Percepts(lookers, counts, hurt_friend, asker[seen], other[seen])


def spread_sounds(crowd: Crowd, minds: Minds, sounds: list[Sound]) -> None:
    """Sounds pass through walls. A creature pays no heed to those of its own team."""
    places: Points = np.array([sound.at for sound in sounds])
    radii = np.array([sound.radius for sound in sounds], float)
    makers = np.array([sound.maker for sound in sounds])
    which, hearer, offset = crowd.grid.pairs(places, radii * crowd.hearing.max(initial=0))
    foreign = (makers[which] == NOBODY) | (crowd.team[makers[which]] != crowd.team[hearer])
    heard = foreign & crowd.alive[hearer] & (np.abs(offset) < radii[which] * crowd.hearing[hearer])
    for number, index in zip(which[heard].tolist(), hearer[heard].tolist(), strict=True):
        at, _, maker = sounds[number]
        minds.post(index, "heard", "x", at.real, "y", at.imag, "who", minds.owner(maker))
