"""Counts what happens in a match, from touches of the ball alone."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from treewright_samples.soccer.team import Player

# A passer who touches the ball again this soon has not really let it go.
RETOUCH_TICKS = 10


class Touch(StrEnum):
    KICK = "kick"
    SHOT = "shot"
    PASS = "pass"
    CATCH = "catch"


@dataclass(slots=True)
class TeamTally:
    """One team's match."""

    goals: int = 0
    shots: int = 0
    passes: int = 0
    # Passes whose next touch, before any goal, was a team-mate's.
    completed: int = 0
    # Ticks of play in which the latest touch was this team's.
    possession: int = 0


class Scoresheet:
    def __init__(self) -> None:
        self.tallies = {"Red": TeamTally(), "Blue": TeamTally()}
        # In ticks. Kick-offs and a keeper's hold count as rest.
        self.rest = self.longest_rest = 0
        self.ticks_off_pitch = 0
        # Kick-offs that the referee started without waiting any longer for the teams.
        self.forced_kick_offs = 0
        self._possessor: TeamTally | None = None
        self._open_pass: tuple[Player, int] | None = None

    def touch(self, player: Player, kind: Touch, tick: int) -> None:
        self._possessor = tally = self.tallies[player.team.colour]
        if self._open_pass:
            passer, passed_at = self._open_pass
            if passer is player:
                tally.passes -= tick - passed_at <= RETOUCH_TICKS
            elif passer.team is player.team:
                tally.completed += 1
        self._open_pass = (player, tick) if kind is Touch.PASS else None
        tally.passes += kind is Touch.PASS
        tally.shots += kind is Touch.SHOT

    def goal(self, colour: str) -> None:
        self.tallies[colour].goals += 1
        self._possessor = self._open_pass = None

    def tick(self, ball_moved: bool, ball_on_pitch: bool) -> None:
        if self._possessor:
            self._possessor.possession += 1
        self.rest = 0 if ball_moved else self.rest + 1
        self.longest_rest = max(self.longest_rest, self.rest)
        if not ball_on_pitch:
            self.ticks_off_pitch += 1
