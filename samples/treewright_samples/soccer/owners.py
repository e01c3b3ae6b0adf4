"""Hands the game over to the trees, through the Lua tables of owners.lua."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from treewright.worlds import Stage
from treewright_samples.soccer import pitch
from treewright_samples.soccer.body import KICK_RANGE
from treewright_samples.soccer.game import Game
from treewright_samples.soccer.scoresheet import Touch
from treewright_samples.soccer.team import Player, Team

_BODY_METHODS = ("seek", "arrive", "pursue", "interpose", "stand", "is_home", "facing_ball", "is_threatened")
_TABLE_OF_PAIRS = """
local result, items = {}, { select(2, ...) }
for i = 1, #items, 2 do result[items[i]] = items[i + 1] end
return result
"""

MaybePoint = tuple[float, float] | None


def _xy(point: complex | None) -> MaybePoint:
    return None if point is None else (point.real, point.imag)


class Owners:
    """Lua knows a player by his slot, 1 to 10, and a team by its side, 1 or 2."""

    def __init__(self, stage: Stage, game: Game) -> None:
        self._stage = stage
        self._game = game
        self._slots: dict[Player | None, int] = {player: i for i, player in enumerate([None, *game.players])}
        source = Path(__file__).with_suffix(".lua").read_text(encoding="utf-8")
        python = self._table({"left": pitch.LEFT, "right": pitch.RIGHT, **self._services()})
        self._lua = stage.lua(source, "soccer owners", python, 1 / pitch.TICKS_PER_SECOND, KICK_RANGE)
        self._think = self._lua.think
        self._announce = self._lua.announce
        self.tables: dict[Team | Player, Any] = {}
        for team in game.teams:
            goal, spot = team.goal, team.support_spot
            self.tables[team] = self._lua.add_team(
                f"{team.colour} team", team.direction, goal.real, goal.imag, spot.real, spot.imag
            )
        for player in game.players:
            methods = self._table({name: getattr(player, name) for name in _BODY_METHODS})
            self.tables[player] = self._lua.add_player(
                self.tables[player.team], player.name, player.role, methods
            )
        game.announce = self.announce
        self.announce()
        self._lua.sense(*self._senses())

    def drive(self, owner: Team | Player, agent: Any) -> None:
        self._lua.drive(self.tables[owner], agent)

    def think(self) -> None:
        """Tick every tree. A toss decides which side goes first, since a fixed turn would favour one."""
        for player in self._game.players:
            player.target = player.marked = None
        self._think(1 if self._game.random.random() < 0.5 else 2, *self._senses())

    def announce(self) -> None:
        game = self._game
        red, blue = game.teams
        goals = (tally.goals for tally in game.sheet.tallies.values())
        self._announce(
            self._slots[game.controller], self._slots[game.holder], red.play_on, blue.play_on, *goals
        )

    def goal(self, scorer: Team) -> None:
        self._lua.goal(self._game.teams.index(scorer) + 1)

    def holder_of(self, team: Team, job: str) -> Player | None:
        """Whom the team's trees have named its "receiver", "supporter" or "marker"."""
        slot: int | None = self._lua.holder_of(self._game.teams.index(team) + 1, job)
        return self._game.players[slot - 1] if slot else None

    def _senses(self) -> list[float]:
        ball = self._game.ball.position
        senses = [ball.real, ball.imag, pitch.guard_height(ball)]
        for player in self._game.players:
            position = player.position
            senses += position.real, position.imag
        return senses

    def _table(self, items: dict[str, Any]) -> Any:
        """Functions that go in as a chunk's arguments are called with no conversion."""
        return self._stage.lua(
            _TABLE_OF_PAIRS, "soccer table", *(part for item in items.items() for part in item)
        )

    def _services(self) -> dict[str, Callable[..., Any]]:
        game = self._game
        players = dict(enumerate(game.players, 1))
        teams = dict(enumerate(game.teams, 1))

        # These three give a text in place of what they could not find or do.
        def find_pass(slot: int, power: float, shortest: float) -> tuple[int, float, float] | str:
            passer = players[slot]
            if found := passer.team.find_pass(passer, power, shortest):
                return self._slots[found[0]], found[1].real, found[1].imag
            return passer.team.why_no_pass(passer, power, shortest)

        def find_shot(slot: int, power: float, x: float, y: float) -> MaybePoint | str:
            team, start = players[slot].team, complex(x, y)
            return _xy(team.find_shot(start, power)) or team.why_no_shot(start, power)

        def kick(slot: int, kind: str, power: float, x: float, y: float) -> MaybePoint | str:
            player, target = players[slot], complex(x, y)
            return _xy(game.kick(player, target, power, Touch(kind))) or game.why_no_kick(
                player, target, power
            )

        def is_safe_pass(slot: int, power: float, x: float, y: float) -> bool:
            receiver = players[slot]
            return receiver.team.is_safe(complex(x, y), receiver.position, receiver, power)

        def score_spots(
            side: int, safe: float, shot: float, distance: float, x: float, y: float
        ) -> MaybePoint:
            return _xy(teams[side].score_spots(complex(x, y), safe, shot, distance))

        def ready(side: int) -> None:
            teams[side].is_ready = True

        return {
            "find_pass": find_pass,
            "is_safe_pass": is_safe_pass,
            "score_spots": score_spots,
            "kick": kick,
            "ready": ready,
            "find_shot": find_shot,
            "catch": lambda slot: game.catch(players[slot]),
            "take_control": lambda slot: game.take_control(players[slot]),
            "mark": lambda slot, opponent, distance: players[slot].mark(players[opponent], distance),
            "heading": lambda slot: _xy(players[slot].heading),
            "home": lambda slot: _xy(players[slot].home),
            "set_homes": lambda side, *regions: teams[side].set_homes([int(region) for region in regions]),
        }
