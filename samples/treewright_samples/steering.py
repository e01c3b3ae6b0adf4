"""Steering behaviours, shared by the sample worlds.

A vector is a complex number, x + yj: sums, scaling, `abs` and rotation then cost one operation each.
The same functions steer a whole crowd when given numpy arrays of complex numbers, with `numpy.minimum`
as `least`. Each behaviour returns a force: the velocity it wants, less the velocity there is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

# One vector, or an array with a vector for each creature.
Vector = TypeVar("Vector", complex, Any)
Least = Callable[[Any, Any], Any]

# Added to a length before dividing by it. It changes no real length, and leaves a zero vector zero.
TINY = 1e-100


def _lesser(first: float, second: float) -> float:
    """Quicker than `min`, which takes any number of arguments."""
    return second if second < first else first


def xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def unit(vector: Vector) -> Vector:
    return vector / (abs(vector) + TINY)


def capped(vector: Vector, limit: Any, least: Least = _lesser) -> Vector:
    """The vector, shortened to `limit` if it is longer."""
    scale: float = least(1.0, limit / (abs(vector) + TINY))
    return vector * scale


def seek(position: Vector, velocity: Vector, target: Vector, max_speed: Any) -> Vector:
    """Head for the target at full speed."""
    offset = target - position
    scale: float = max_speed / (abs(offset) + TINY)
    return offset * scale - velocity


def arrive(
    position: Vector,
    velocity: Vector,
    target: Vector,
    max_speed: Any,
    braking: Any = 0.3,
    least: Least = _lesser,
) -> Vector:
    """Head for the target, never faster than would reach it in the time `braking`."""
    offset = target - position
    scale: float = least(1 / braking, max_speed / (abs(offset) + TINY))
    return offset * scale - velocity


def pursuit(
    position: complex,
    velocity: complex,
    quarry: complex,
    closing_speed: float,
    place_after: Callable[[float], complex],
    max_speed: float,
) -> tuple[complex, complex]:
    """Arrive where the quarry will be once the gap has closed. Returns the force and that place."""
    target = place_after(abs(quarry - position) / closing_speed) if closing_speed else quarry
    return arrive(position, velocity, target, max_speed), target


def interpose(
    position: Vector,
    velocity: Vector,
    guarded: Vector,
    threat: Vector,
    distance: float,
    max_speed: Any,
    braking: float = 0.6,
    least: Least = _lesser,
) -> Vector:
    """Stand `distance` from what is guarded, on the line to the threat."""
    spot = guarded + unit(threat - guarded) * distance
    force: Vector = arrive(position, velocity, spot, max_speed, braking, least)
    return force


def marking_point(marked: complex, ball: complex, distance: float) -> complex:
    """Where to cut the lane from the ball to an opponent: `distance` from him, or else half way."""
    lane = ball - marked
    return marked + (unit(lane) * distance if abs(lane) > distance else lane / 2)


def repulsion(offset: Vector) -> Vector:
    """One neighbour's share of separation: along the offset from it, and stronger the nearer it is."""
    length = abs(offset)
    return offset / (length * length + TINY)


def accumulate(total: Vector, force: Vector, max_force: Any, least: Least = _lesser) -> Vector:
    """Add as much of a force as the maximum still has room for."""
    room: float = max_force - abs(total)
    scale: float = least(1.0, (room > 0) * room / (abs(force) + TINY))
    return total + force * scale


def prioritised(forces: Iterable[Vector], max_force: Any, least: Least = _lesser) -> Vector:
    """The sum of the forces, most urgent first, each taking what the earlier ones left of the maximum."""
    total: Any = 0j
    for force in forces:
        total = accumulate(total, force, max_force, least)
    result: Vector = total
    return result
