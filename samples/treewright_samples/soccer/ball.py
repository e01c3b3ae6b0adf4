"""The ball: it rolls, slows, bounces off the walls and posts, and crosses goal lines."""

from __future__ import annotations

from math import sqrt

from treewright_samples.soccer.pitch import BOTTOM, CENTRE, GOAL_BOTTOM, GOAL_TOP, LEFT, RIGHT, TOP

RADIUS = 5.0
FRICTION = 0.015


def time_to_roll(distance: float, power: float) -> float | None:
    """Ticks until a ball kicked with this power has gone so far; None if it stops short."""
    speed_squared = power * power - 2 * FRICTION * distance
    return (power - sqrt(speed_squared)) / FRICTION if speed_squared > 0 else None


class Ball:
    __slots__ = ("position", "velocity")

    def __init__(self) -> None:
        self.position = CENTRE
        self.velocity = 0j

    def place(self, position: complex) -> None:
        self.position = position
        self.velocity = 0j

    def position_after(self, ticks: float) -> complex:
        """Where it will be, walls aside."""
        speed = abs(self.velocity)
        if not speed:
            return self.position
        ticks = min(ticks, speed / FRICTION)
        return self.position + self.velocity * (ticks - FRICTION * ticks * ticks / (2 * speed))

    def roll(self) -> bool:
        """Move for one tick. True if that took it into a goal."""
        speed = abs(self.velocity)
        if speed <= FRICTION:
            self.velocity = 0j
            return False
        velocity = self.velocity * (1 - FRICTION / speed)
        moved = self.position + velocity
        x, y = moved.real, moved.imag
        if not TOP + RADIUS <= y <= BOTTOM - RADIUS:
            y = min(max(y, TOP + RADIUS), BOTTOM - RADIUS)
            velocity = velocity.conjugate()
        if not LEFT + RADIUS <= x <= RIGHT - RADIUS:
            line, inwards = (LEFT, 1) if x < CENTRE.real else (RIGHT, -1)
            crossed = (x - line) * inwards <= 0
            height = y - (x - line) * velocity.imag / velocity.real if crossed else y
            if not GOAL_TOP < height < GOAL_BOTTOM:
                x = line + RADIUS * inwards
                velocity = complex(abs(velocity.real) * inwards, velocity.imag)
            elif crossed:
                self.position = complex(line, height)
                return True
        self.position = complex(x, y)
        self.velocity = velocity
        return False
