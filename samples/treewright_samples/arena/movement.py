"""Moves the whole crowd at once: steering along paths, and bumping into walls and each other."""

from __future__ import annotations

import cmath

import numpy as np

from treewright.phrases import Phrase, translatable
from treewright_samples import steering
from treewright_samples.arena.crowd import Crowd
from treewright_samples.arena.minds import Minds
from treewright_samples.arena.settings import show_point
from treewright_samples.arena.space.arrays import Flags, Indexes, Points, where
from treewright_samples.arena.space.navigation import Planner
from treewright_samples.arena.space.terrain import CLEARANCE
from treewright_samples.arena.story import Story

MAX_FORCE = 24.0
# Forces are differences of velocity; this is how fast, each second, a body tries to close them.
RESPONSE = 12.0
TURN_RATE = 7.0
PERSONAL_SPACE = 0.3
# Turned a little, so that two who meet head on step round each other.
SEPARATION = cmath.rect(9.0, 0.6)
WAYPOINT_REACHED = 0.3
STUCK_SECONDS = 1.5
GAZE_SECONDS = 0.5
FARTHEST_PER_STEP = CLEARANCE - 0.02


class Movement:
    def __init__(self, crowd: Crowd, minds: Minds, story: Story, search_budget: int) -> None:
        self._crowd, self._minds, self._story = crowd, minds, story
        self._search_budget = search_budget
        self.planner = Planner(crowd.terrain)
        # The waypoints after each mover's current one, the last first.
        self.paths: dict[int, list[complex]] = {}
        self._replanned: set[int] = set()
        self._contacts: set[tuple[int, int]] = set()
        self._last_bodies: tuple[bytes, bytes, int] | None = None
        self._last_heads: tuple[bytes, bytes] | None = None

    def order(self, index: int, x: float, y: float, pace: float, within: float) -> None:
        crowd, goal = self._crowd, complex(x, y)
        if not crowd.terrain.contains(goal):
            self._fail(index, goal, translatable("outside the map"))
        elif not crowd.terrain.is_floor(goal):
            self._fail(index, goal, translatable("inside a wall"))
        else:
            crowd.goal[index] = goal = crowd.terrain.roomy(goal)
            crowd.pace[index], crowd.within[index] = pace, within
            self._replanned.discard(index)
            self.planner.ask(index, crowd.place(index), goal)

    def halt(self, index: int) -> None:
        self._crowd.pace[index] = 0
        self._crowd.on_path[index] = False
        self.planner.cancel(index)
        self.paths.pop(index, None)

    def push(self, index: int, direction: complex) -> None:
        """Run straight in a direction with no path, as the user's keys do."""
        crowd = self._crowd
        self.halt(index)
        if direction:
            crowd.goal[index] = crowd.waypoint[index] = crowd.place(index) + 2 * steering.unit(direction)
            crowd.pace[index], crowd.within[index], crowd.nearest_yet[index] = 1, 0, np.inf
            crowd.on_path[index] = crowd.last_leg[index] = True

    def face(self, index: int, x: float, y: float, seconds: float = GAZE_SECONDS) -> None:
        if offset := complex(x, y) - self._crowd.place(index):
            self._crowd.gaze[index] = steering.unit(offset)
            self._crowd.gaze_until[index] = self._crowd.now + seconds

    def turn(self, index: int, degrees: float) -> None:
        self._crowd.gaze[index] = self._crowd.heading[index] * cmath.rect(1, np.radians(degrees))

    def replan_all(self) -> None:
        for index in where(self._crowd.pace > 0):
            self._replan(index)

    def step(self, seconds: float) -> None:
        crowd = self._crowd
        for index, goal, outcome in self.planner.work(self._search_budget or max(200, len(crowd))):
            if not isinstance(outcome, str):
                self.paths[index] = outcome[::-1]
                self._next_waypoint(index)
            elif goal == crowd.goal[index]:
                self._fail(index, goal, outcome)
        moving = crowd.on_path & ~crowd.rooted
        # Much of a small fight is spent standing, and numpy takes as long over two bodies as over a hundred.
        # While all stand, a step that finds things as the last one found them would change nothing either.
        standing = not (np.count_nonzero(moving) or np.count_nonzero(crowd.velocity))
        bodies = (
            (crowd.position.tobytes(), crowd.alive.tobytes(), crowd.terrain.version) if standing else None
        )
        heads = (crowd.heading.tobytes(), crowd.gaze.tobytes()) if standing else None
        if not standing or bodies != self._last_bodies:
            self._move_bodies(moving, standing, seconds)
        if not standing or heads != self._last_heads:
            self._turn_heads(seconds)
        self._last_bodies, self._last_heads = bodies, heads
        if np.count_nonzero(crowd.on_path):
            self._follow_paths()

    def _move_bodies(self, moving: Flags, standing: bool, seconds: float) -> None:
        crowd = self._crowd
        separation, overlap = self._meet_neighbours()
        if not standing:
            self._steer(moving, separation, seconds)
        crowd.position += steering.capped(crowd.velocity * seconds + overlap, FARTHEST_PER_STEP, np.minimum)
        self._meet_walls()
        crowd.index_positions()

    def _meet_neighbours(self) -> tuple[Points, Points]:
        """Reports new contacts. Returns each body's separation force, and its share of any overlap."""
        crowd = self._crowd
        living = crowd.alive.nonzero()[0]
        reach = crowd.radius[living] + crowd.largest_radius + PERSONAL_SPACE
        asker, other, offset = crowd.grid.pairs(crowd.position[living], reach)
        own = living[asker]
        gap = np.abs(offset) - crowd.radius[own] - crowd.radius[other]
        close = (own != other) & (gap < PERSONAL_SPACE)
        if not np.count_nonzero(close):
            self._contacts = set()
            return np.zeros(len(crowd), complex), np.zeros(len(crowd), complex)
        own, other, offset, gap = own[close], other[close], offset[close], gap[close]
        away = -offset
        if np.count_nonzero(offset) < len(offset):
            # Two on the very same spot still need a way apart.
            away += (offset == 0) * np.sign(own - other) * 0.01 * np.exp(1j * (own + other))

        # A contact lasts until the two have clearly parted, so that jostling is one collision.
        near = zip(own.tolist(), other.tolist(), gap.tolist(), strict=True)
        contacts = {(one, two) for one, two, space in near if space <= 0 or (one, two) in self._contacts}
        for one, two in sorted(contacts - self._contacts):
            self._minds.post(one, "collision", "kind", "creature", "other", self._minds.owners[two])
        self._contacts = contacts

        overlap = steering.unit(away) * np.maximum(-gap, 0) / 2
        return self._sum_by(own, steering.repulsion(away) * SEPARATION), self._sum_by(own, overlap)

    def _sum_by(self, owners: Indexes, vectors: Points) -> Points:
        total = np.zeros(len(self._crowd), complex)
        np.add.at(total, owners, vectors)
        return total

    def _steer(self, moving: Flags, separation: Points, seconds: float) -> None:
        crowd = self._crowd
        speed = crowd.speed * crowd.pace * moving
        braking = np.where(crowd.last_leg, 0.2, 0.02)
        onward = steering.arrive(crowd.position, crowd.velocity, crowd.waypoint, speed, braking, np.minimum)
        forces = [onward * RESPONSE]
        if np.count_nonzero(separation):
            forces.insert(0, steering.capped(separation * moving, MAX_FORCE / 2, np.minimum))
        force = steering.prioritised(forces, MAX_FORCE, np.minimum)
        crowd.velocity = steering.capped(
            crowd.velocity + force * seconds, crowd.speed * crowd.alive, np.minimum
        )
        crowd.velocity[~moving & (np.abs(crowd.velocity) < 0.01)] = 0

    def _meet_walls(self) -> None:
        crowd = self._crowd
        push = crowd.terrain.push_out(crowd.position)
        crowd.position += push
        touching = np.abs(push) > 1e-6
        for index in where(touching & ~crowd.on_wall & crowd.alive):
            self._minds.post(index, "collision", "kind", "wall")
        crowd.on_wall = touching

    def _turn_heads(self, seconds: float) -> None:
        crowd = self._crowd
        free = crowd.on_path & (crowd.gaze_until <= crowd.now)
        if np.count_nonzero(free):
            free &= np.abs(crowd.velocity) > 0.2
            crowd.gaze[free] = steering.unit(crowd.velocity[free])
        wanted, most = crowd.gaze * crowd.heading.conj(), TURN_RATE * seconds
        turn = np.minimum(np.maximum(np.arctan2(wanted.imag, wanted.real), -most), most)
        crowd.heading = steering.unit(crowd.heading * np.exp(1j * turn))

    def _follow_paths(self) -> None:
        crowd = self._crowd
        left = np.abs(crowd.waypoint - crowd.position)
        nearer = (left < crowd.nearest_yet - 0.05) | crowd.rooted
        crowd.nearest_yet[nearer], crowd.progress_at[nearer] = left[nearer], crowd.now
        for index in where(crowd.on_path & (np.abs(crowd.goal - crowd.position) <= crowd.within)):
            if crowd.last_leg[index] or crowd.terrain.is_clear(crowd.place(index), crowd.goal.item(index)):
                self._arrive(index)
        for index in where(crowd.on_path & ~crowd.last_leg & (left < WAYPOINT_REACHED)):
            self._next_waypoint(index)
        for index in where(crowd.on_path & (crowd.now - crowd.progress_at > STUCK_SECONDS)):
            goal = crowd.goal.item(index)
            if crowd.last_leg[index] and abs(goal - crowd.place(index)) < crowd.within[index] + 1.5:
                # Others are standing on the spot: this is as near as it gets.
                self._arrive(index)
            elif index in self._replanned:
                self._fail(index, goal, "blocked")
            else:
                self._replanned.add(index)
                self._replan(index)

    def _next_waypoint(self, index: int) -> None:
        crowd, path = self._crowd, self.paths[index]
        crowd.waypoint[index] = path.pop()
        crowd.on_path[index], crowd.last_leg[index] = True, not path
        crowd.nearest_yet[index], crowd.progress_at[index] = np.inf, crowd.now

    def _replan(self, index: int) -> None:
        self._crowd.on_path[index] = False
        self.planner.cancel(index)
        self.planner.ask(index, self._crowd.place(index), self._crowd.goal.item(index))

    def _arrive(self, index: int) -> None:
        self.halt(index)
        goal = self._crowd.goal.item(index)
        self._minds.post(index, "arrived", "x", goal.real, "y", goal.imag)

    def _fail(self, index: int, goal: complex, reason: str) -> None:
        self.halt(index)
        self._minds.post(index, "move_failed", "reason", reason)
        if reason != "blocked":
            place = show_point(complex(round(goal.real, 1), round(goal.imag, 1)))
            self._story.complain(
                index,
                Phrase("cannot move to {place}: it is {reason}", place=place, reason=Phrase(reason)),
                about=reason,
            )
