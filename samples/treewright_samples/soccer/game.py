"""The laws of the game: who may touch the ball, goals and kick-offs."""

from __future__ import annotations

from cmath import rect
from collections.abc import Callable
from itertools import combinations, compress, repeat, starmap
from math import pi
from operator import lt, sub
from random import Random

from treewright_samples.soccer import pitch
from treewright_samples.soccer.ball import Ball
from treewright_samples.soccer.body import CONTROL_RANGE, KICK_RANGE, MAX_SPEED, MAX_SPEED_WITH_BALL
from treewright_samples.soccer.scoresheet import Scoresheet, Touch
from treewright_samples.soccer.team import SHOT_POWER, Player, Team
from treewright_samples.steering import repulsion, unit

KICK_ERROR = pi * 0.01
SEPARATION_WEIGHT = 10.0
SEPARATION_VIEW = 30.0
# How long the referee waits for the teams to line up, and then for the kick-off to be taken.
LINE_UP_TICKS = 8 * pitch.TICKS_PER_SECOND
KICK_OFF_TICKS = 3 * pitch.TICKS_PER_SECOND
# Three players round a ball can keep each other off it for ever. Once it has lain so long, they push in.
STAND_OFF_TICKS = 7 * pitch.TICKS_PER_SECOND


class Game:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.ball = Ball()
        self.teams = red, blue = Team("Red", 1, self.ball, random), Team("Blue", -1, self.ball, random)
        red.opponents, blue.opponents = blue, red
        self.players = red.players + blue.players
        self.sheet = Scoresheet()
        self.tick = 0
        self.controller: Player | None = None
        self.holder: Player | None = None
        # The shot or pass under way: its kind, and from where to where.
        self.flight: tuple[Touch, complex, complex] | None = None
        # Called when the score, the controller, the holder or a team's `play_on` has changed.
        self.announce: Callable[[], None] = lambda: None
        # Who has the kick-off, until it is taken.
        self.kicking_off: Team | None = red if random.random() < 0.5 else blue
        self._waiting_since = 0
        self._pairs = list(combinations(range(len(self.players)), 2))

    def move_ball(self) -> Team | None:
        """Begin a tick. Returns the team that has scored, if one has."""
        self.tick += 1
        ball = self.ball
        before = ball.position
        scorer = self._goal() if ball.roll() else None
        self.sheet.tick(ball.position != before, pitch.is_inside(ball.position))
        if self.kicking_off:
            self._referee_kick_off(self.kicking_off)
        if controller := self.controller:
            has_ball = abs(controller.position - ball.position) < CONTROL_RANGE and not controller.is_keeper
            controller.max_speed = MAX_SPEED_WITH_BALL if has_ball else MAX_SPEED
        return scorer

    def move_players(self) -> None:
        """End a tick. All move at once, so that neither side sees the other's step first."""
        places = [player.position for player in self.players]
        pushes = [0j] * len(places)
        if self.sheet.rest < STAND_OFF_TICKS:
            # No Python code runs for the many pairs that are far apart.
            gaps = map(abs, starmap(sub, combinations(places, 2)))
            for first, second in compress(self._pairs, map(lt, gaps, repeat(SEPARATION_VIEW))):
                push = SEPARATION_WEIGHT * repulsion(places[first] - places[second])
                pushes[first] += push
                pushes[second] -= push
        for player, push in zip(self.players, pushes, strict=True):
            player.move(push)

    def take_control(self, player: Player | None) -> None:
        if self.controller is not player:
            if self.controller:
                self.controller.max_speed = MAX_SPEED
            self.controller = player
            self.announce()

    def why_no_kick(self, player: Player, target: complex, power: float) -> str:
        """Empty if he may kick."""
        if not player.team.play_on:
            return "play has stopped"
        if self.holder and self.holder is not player:
            return "the keeper holds the ball"
        if not self.holder and abs(self.ball.position - player.position) >= KICK_RANGE:
            return "the ball is out of reach"
        if target == self.ball.position:
            return "the ball is already there"
        return "" if power > 0 else "the kick has no power"

    def kick(self, player: Player, target: complex, power: float, kind: Touch) -> complex | None:
        """Kick if he may, and return where the ball is heading: shots and passes go slightly astray."""
        if self.why_no_kick(player, target, power):
            return None
        ball = self.ball
        aim = target - ball.position
        self._touch(player, kind, None)
        if kind is not Touch.KICK:
            aim *= rect(1, KICK_ERROR * (self.random.random() - self.random.random()))
            self.flight = (kind, ball.position, ball.position + aim)
        ball.velocity = unit(aim) * min(power, SHOT_POWER)
        return ball.position + aim

    def catch(self, player: Player) -> bool:
        if self.holder:
            return self.holder is player
        in_reach = abs(self.ball.position - player.position) < CONTROL_RANGE
        if not (in_reach and player.is_keeper and player.team.play_on):
            return False
        self.ball.velocity = 0j
        self._touch(player, Touch.CATCH, player)
        return True

    def place_ball(self, position: complex) -> None:
        self.ball.place(position)
        self.flight = self.holder = None
        self.announce()

    def play_on(self) -> None:
        """End the kick-off: anybody may play the ball."""
        self.kicking_off = None
        for team in self.teams:
            team.play_on = True
        self.announce()

    def _touch(self, player: Player, kind: Touch, holder: Player | None) -> None:
        self.sheet.touch(player, kind, self.tick)
        self.flight = None
        if self.holder is not holder:
            self.holder = holder
            self.announce()
        if self.kicking_off:
            self.play_on()

    def _goal(self) -> Team:
        scorer = self.teams[self.ball.position.real < pitch.CENTRE.real]
        self.sheet.goal(scorer.colour)
        self.kicking_off = scorer.opponents
        self._waiting_since = self.tick
        for team in self.teams:
            team.play_on = team.is_ready = False
        self.take_control(None)
        self.place_ball(pitch.CENTRE)
        return scorer

    def _referee_kick_off(self, taker: Team) -> None:
        waited = self.tick - self._waiting_since
        if taker.play_on:
            if waited >= KICK_OFF_TICKS:
                self.play_on()
            return
        lined_up = taker.is_ready and taker.opponents.is_ready
        if lined_up or waited >= LINE_UP_TICKS:
            self.sheet.forced_kick_offs += not lined_up
            self._waiting_since = self.tick
            taker.play_on = True
            self.announce()
