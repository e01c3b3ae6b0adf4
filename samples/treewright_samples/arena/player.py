"""The creature that the user steers. Its tree is the autopilot."""

from __future__ import annotations

from treewright_samples.arena.combat import Combat
from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.minds import Minds
from treewright_samples.arena.movement import Movement
from treewright_samples.arena.variety import Variety

DIRECTIONS = {"left": -1, "a": -1, "right": 1, "d": 1, "up": -1j, "w": -1j, "down": 1j, "s": 1j}
ATTACK_KEY = "space"
# How long after the user lets go the autopilot takes over again.
GRACE_SECONDS = 3.0


class PlayerControls:
    def __init__(
        self, index: int, crowd: Crowd, minds: Minds, movement: Movement, combat: Combat, variety: Variety
    ) -> None:
        self._autopilots = variety.autopilots
        self._autopilots.add(index)
        self._crowd, self._minds, self._movement, self._combat = crowd, minds, movement, combat
        self.index = index
        self.autopilot = True
        self.steered = False
        self._held: set[str] = set()
        # Keys pressed since the last step, so that a tap shorter than a step still counts.
        self._tapped: set[str] = set()
        self._pushing = False
        self._steered_until = 0.0

    def key(self, name: str, down: bool) -> None:
        if not down:
            self._held.discard(name)
        elif name in DIRECTIONS or name == ATTACK_KEY:
            self._held.add(name)
            self._tapped.add(name)

    def send_to(self, point: complex) -> None:
        if self._crowd.alive[self.index]:
            self._steered_until = self._crowd.now + GRACE_SECONDS
            self._set_steered(True)
            self._movement.order(self.index, point.real, point.imag, 1, 0.25)

    def step(self) -> None:
        crowd = self._crowd
        keys, self._tapped = self._held | self._tapped, set()
        if keys or (self.steered and crowd.pace[self.index]):
            self._steered_until = crowd.now + GRACE_SECONDS
        self._set_steered(not self.autopilot or crowd.now < self._steered_until)
        if not (self.steered and crowd.alive[self.index]):
            return
        direction = complex(sum({DIRECTIONS[key] for key in keys if key in DIRECTIONS}))
        if direction or self._pushing:
            self._movement.push(self.index, direction)
        self._pushing = bool(direction)
        if ATTACK_KEY in keys:
            self._attack()

    def _set_steered(self, steered: bool) -> None:
        if steered != self.steered:
            self.steered = steered
            self._minds.suspend(self.index, steered)
            if steered:
                self._autopilots.discard(self.index)
            else:
                self._autopilots.add(self.index)

    def _attack(self) -> None:
        """Strike the nearest enemy in range, or the air."""
        crowd, combat, index = self._crowd, self._combat, self.index
        name, here = crowd.kinds[index].attack, crowd.place(index)
        if not name or index in combat.casts or combat.why_not(index, name, index):
            return
        enemies = [
            other
            for other in crowd.grid.around(here, combat.skills[name].range)
            if crowd.team[other] != crowd.team[index] and not combat.why_not(index, name, other)
        ]
        combat.start(
            index, name, min(enemies, key=lambda other: abs(crowd.place(other) - here), default=NOBODY)
        )
