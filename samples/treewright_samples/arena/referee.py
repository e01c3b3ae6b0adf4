"""Says when one side has won, and measures the fight up to then."""

from __future__ import annotations

from treewright.model import Json
from treewright_samples.arena.combat import Combat
from treewright_samples.arena.crowd import Crowd


class Referee:
    def __init__(self, crowd: Crowd, combat: Combat, our_team: int) -> None:
        self._crowd, self._combat, self._our_team = crowd, combat, our_team
        self._fallen = 0
        self._result: dict[str, Json] | None = None

    @property
    def has_decided(self) -> bool:
        return self._result is not None

    def step(self) -> None:
        if self._result is None and self._fallen != self._combat.fallen:
            self._fallen = self._combat.fallen
            measures = self.measures()
            if not measures["timed_out"]:
                self._result = measures

    def measures(self) -> dict[str, Json]:
        """If both sides fall at once, ours has lost."""
        if self._result is not None:
            return self._result
        crowd, tallies = self._crowd, self._combat.tallies
        ours = crowd.team == self._our_team
        lost = not crowd.alive[ours].any()
        won = not lost and not crowd.alive[~ours].any()
        seconds = round(crowd.now, 3)
        return {
            "won": won,
            "lost": lost,
            "timed_out": not (won or lost),
            "seconds": seconds,
            **({"time_to_kill": seconds} if won else {}),
            "damage_dealt": round(sum(it.damage for index, it in tallies.items() if ours[index]), 2),
            "damage_taken": round(sum(it.wounds for index, it in tallies.items() if ours[index]), 2),
            "health_left": round(float(crowd.hp[ours].sum() / crowd.max_hp[ours].sum()), 4),
        }
