"""A team's players, and the questions about passes, shots and space that its trees ask."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from random import Random

from treewright_samples.soccer import ball as ball_rules
from treewright_samples.soccer import body as body_rules
from treewright_samples.soccer import pitch
from treewright_samples.soccer.ball import FRICTION, Ball, time_to_roll
from treewright_samples.soccer.body import Body
from treewright_samples.steering import unit

ROLES = ("keeper", "attacker", "attacker", "defender", "defender")
FIRST_HOMES = (16, 9, 11, 12, 14)
SHOT_POWER = 6.0
PASS_POWER = 3.0
SHOT_TRIES = 5
# How far a receiver is expected to run, as a share of what he could while the pass travels.
LEAD = 0.3
BEST_SUPPORT_DISTANCE = 200.0
_REACH = body_rules.RADIUS + ball_rules.RADIUS


class Player(Body):
    def __init__(self, team: Team, number: int, role: str, ball: Ball) -> None:
        super().__init__(team.direction, role == "keeper", ball)
        self.team = team
        self.number = number
        self.role = role
        self.name = f"{team.colour} {role if self.is_keeper else number}"

    def is_threatened(self, within: float) -> bool:
        for opponent in self.team.opponents.players:
            offset = opponent.position - self.position
            if abs(offset) < within and (offset / self.heading).real > 0:
                return True
        return False


class Team:
    opponents: Team

    def __init__(self, colour: str, direction: int, ball: Ball, random: Random) -> None:
        self.colour = colour
        self.direction = direction
        self.ball = ball
        self.random = random
        self.goal = self.own_way_round(complex(pitch.LEFT, pitch.CENTRE.imag))
        self.players = [Player(self, number, role, ball) for number, role in enumerate(ROLES, 1)]
        self.set_homes(FIRST_HOMES)
        for player in self.players:
            player.place(player.home)
        self.spots = [self.own_way_round(spot) for spot in pitch.SUPPORT_SPOTS]
        self.spot_scores = [1.0] * len(self.spots)
        self.support_spot = self.spots[-1]
        self.play_on = False
        self.is_ready = False

    def own_way_round(self, point: complex) -> complex:
        """This team's counterpart of a place of Red's."""
        return point if self.direction > 0 else pitch.mirrored(point)

    def set_homes(self, regions: Sequence[int]) -> None:
        for player, region in zip(self.players, regions, strict=True):
            player.home = self.own_way_round(pitch.region_centre(region))

    def is_safe(self, start: complex, end: complex, receiver: Player | None, power: float) -> bool:
        """Whether a kick would get there before any opponent could cut it off."""
        length = abs(end - start)
        power_squared = power * power
        if not length or power <= 0 or power_squared <= 2 * FRICTION * length:
            return False
        along = length / (end - start)
        for opponent in self.opponents.players:
            local = (opponent.position - start) * along
            if local.real < 0:
                continue
            if abs(local) > length:
                if receiver and abs(opponent.position - end) <= abs(receiver.position - end):
                    return False
            else:
                ticks = (power - sqrt(abs(power_squared - 2 * FRICTION * local.real))) / FRICTION
                if abs(local.imag) < opponent.max_speed * ticks + _REACH:
                    return False
        return True

    def find_shot(self, start: complex, power: float) -> complex | None:
        line = self.opponents.goal.real
        top = pitch.GOAL_TOP + ball_rules.RADIUS
        span = pitch.GOAL_BOTTOM - ball_rules.RADIUS - top
        for _ in range(SHOT_TRIES):
            target = complex(line, top + span * self.random.random())
            if self.is_safe(start, target, None, power):
                return target
        return None

    def why_no_shot(self, start: complex, power: float) -> str:
        nearest = complex(self.opponents.goal.real, min(max(start.imag, pitch.GOAL_TOP), pitch.GOAL_BOTTOM))
        if time_to_roll(abs(nearest - start), power) is None:
            return "too far from the goal"
        return "no clear line to the goal"

    def why_no_pass(self, passer: Player, power: float, shortest: float) -> str:
        mates = [mate for mate in self.players if abs(mate.position - passer.position) > max(shortest, 0)]
        if not mates:
            return "every team-mate is too near"
        if all(time_to_roll(abs(mate.position - self.ball.position), power) is None for mate in mates):
            return "no team-mate is within a pass's reach"
        return "no team-mate is free"

    def find_pass(self, passer: Player, power: float, shortest: float) -> tuple[Player, complex] | None:
        """Of the safe passes to mates farther away than `shortest`, the one that ends farthest forward."""
        passes = [
            (mate, target)
            for mate in self.players
            if abs(mate.position - passer.position) > max(shortest, 0)
            for target in self._places_to_meet(mate, power)
            if pitch.is_inside(target) and self.is_safe(self.ball.position, target, mate, power)
        ]
        return max(passes, key=lambda found: found[1].real * self.direction, default=None)

    def _places_to_meet(self, mate: Player, power: float) -> list[complex]:
        """His feet, and where lines from the ball touch the circle that he can cover in time."""
        offset = self.ball.position - mate.position
        ticks = time_to_roll(abs(offset), power)
        if ticks is None or not offset:
            return []
        radius = LEAD * ticks * mate.max_speed
        cosine = radius / abs(offset)
        if cosine >= 1:
            return [mate.position]
        turn = complex(cosine, sqrt(1 - cosine * cosine))
        spoke = unit(offset) * radius
        return [mate.position + spoke * turn, mate.position, mate.position + spoke / turn]

    def score_spots(self, passer: complex, safe_pass: float, can_shoot: float, distance: float) -> complex:
        """Weigh each support spot as a place to receive the ball from `passer`, and return the best."""
        self.spot_scores = [
            1
            + safe_pass * self.is_safe(passer, spot, None, PASS_POWER)
            + can_shoot * (self.find_shot(spot, SHOT_POWER) is not None)
            + distance * max(0, 1 - abs(abs(spot - passer) / BEST_SUPPORT_DISTANCE - 1))
            for spot in self.spots
        ]
        self.support_spot = self.spots[self.spot_scores.index(max(self.spot_scores))]
        return self.support_spot
