"""A player's body. It goes where his tree steers it, and decides nothing."""

from __future__ import annotations

from cmath import phase, rect

from treewright_samples import steering
from treewright_samples.soccer import pitch
from treewright_samples.soccer.ball import Ball

RADIUS = 10.0
MASS = 3.0
MAX_FORCE = 1.0
MAX_SPEED = 1.6
MAX_SPEED_WITH_BALL = 1.2
MAX_TURN = 0.4
BRAKING = 0.8
KICK_RANGE = 11.0
CONTROL_RANGE = 10.0
ARRIVED_RANGE = 10.0

# Steering behaviours, in order of priority. Separation comes before them all.
SEEK, ARRIVE, PURSUIT, INTERPOSE, MARKING = range(5)


class Body:
    def __init__(self, direction: int, is_keeper: bool, ball: Ball) -> None:
        self.is_keeper = is_keeper
        self.ball = ball
        self.home = self.position = pitch.CENTRE
        self.velocity = 0j
        self.heading = complex(direction)
        self.max_speed = MAX_SPEED
        # What the tree has asked for in this tick, by behaviour.
        self.forces: dict[int, complex] = {}
        self.target: complex | None = None
        self.marked: Body | None = None

    def place(self, position: complex) -> None:
        self.position = position
        self.velocity = 0j

    def is_home(self) -> bool:
        """A keeper may be anywhere in his region, and a field player in its middle."""
        share = 0.5 if self.is_keeper else 0.25
        offset = self.position - self.home
        return (
            abs(offset.real) < pitch.REGION_WIDTH * share and abs(offset.imag) < pitch.REGION_HEIGHT * share
        )

    def facing_ball(self) -> float:
        towards: complex = steering.unit(self.ball.position - self.position)
        return (towards / self.heading).real

    def seek(self, x: float, y: float) -> None:
        self.target = target = complex(x, y)
        self.forces[SEEK] = steering.seek(self.position, self.velocity, target, self.max_speed)

    def arrive(self, x: float, y: float) -> bool:
        self.target = target = complex(x, y)
        self.forces[ARRIVE] = steering.arrive(self.position, self.velocity, target, self.max_speed)
        return abs(target - self.position) < ARRIVED_RANGE

    def pursue(self) -> None:
        ball = self.ball
        self.forces[PURSUIT], self.target = steering.pursuit(
            self.position,
            self.velocity,
            ball.position,
            abs(ball.velocity),
            ball.position_after,
            self.max_speed,
        )

    def interpose(self, x: float, y: float, distance: float) -> None:
        self.target = guarded = complex(x, y)
        self.forces[INTERPOSE] = steering.interpose(
            self.position, self.velocity, guarded, self.ball.position, distance, self.max_speed
        )

    def mark(self, opponent: Body, distance: float) -> None:
        self.marked = opponent
        self.target = steering.marking_point(opponent.position, self.ball.position, distance)
        self.forces[MARKING] = steering.arrive(self.position, self.velocity, self.target, self.max_speed)

    def stand(self) -> None:
        self.velocity = 0j
        turn = phase((self.ball.position - self.position) / self.heading)
        self.heading *= rect(1, turn if -MAX_TURN < turn < MAX_TURN else MAX_TURN if turn > 0 else -MAX_TURN)

    def move(self, separation: complex) -> None:
        """Spend this tick's forces."""
        force = steering.capped(separation, MAX_FORCE) if separation else 0j
        if forces := self.forces:
            for behaviour in sorted(forces) if len(forces) > 1 else forces:
                force = steering.accumulate(force, forces[behaviour], MAX_FORCE)
            forces.clear()
        if self.is_keeper:
            velocity = self.velocity + force / MASS
            speed = abs(velocity)
            if speed > MAX_SPEED:
                velocity *= MAX_SPEED / speed
            if speed > 1e-6:
                self.heading = velocity / abs(velocity)
        elif force:
            velocity = self._run(force)
        elif self.velocity:
            velocity = self.velocity * BRAKING
        else:
            return
        self.velocity = velocity
        self.position = position = self.position + velocity
        if not (
            RADIUS < position.real < pitch.WIDTH - RADIUS and RADIUS < position.imag < pitch.HEIGHT - RADIUS
        ):
            self.position = pitch.clamped(position, RADIUS - pitch.LEFT)

    def _run(self, force: complex) -> complex:
        """A field player moves the way he faces: a force to his side turns him."""
        local = force / self.heading
        # A force from dead astern has no side, and he would never turn round.
        side = local.imag if local.imag or local.real > 0 else 0.1
        self.heading = heading = self.heading * rect(1, MAX_TURN * side)
        speed = abs(self.velocity) + (force / heading).real / MASS
        return heading * (speed if speed < self.max_speed else self.max_speed)
