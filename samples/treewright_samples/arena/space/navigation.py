"""Paths: A* over a graph of rectangular rooms, a few steps at a time."""

from __future__ import annotations

import heapq
from collections.abc import Generator, Iterator
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np

from treewright.phrases import translatable
from treewright_samples.arena.space.terrain import Terrain, rectangles

LONGEST_ROOM = 8
# A search yields the work it has just done, in steps, and returns its waypoints or why there are none.
Search = Generator[int, None, "list[complex] | str"]


class Gate(NamedTuple):
    """A line through the centres of the tiles on one side of a doorway."""

    upright: bool
    # Its x if it is upright, else its y; and its extent the other way.
    at: float
    low: float
    high: float

    def crossing(self, start: complex, end: complex) -> complex:
        """The point of the gate that makes the shortest way from start to end."""
        if self.upright:
            before, after, first, last = (
                abs(start.real - self.at),
                abs(end.real - self.at),
                start.imag,
                end.imag,
            )
        else:
            before, after, first, last = (
                abs(start.imag - self.at),
                abs(end.imag - self.at),
                start.real,
                end.real,
            )
        along = first + (last - first) * before / (before + after) if before else first
        along = self.low if along < self.low else self.high if along > self.high else along
        return complex(self.at, along) if self.upright else complex(along, self.at)


class NavigationGraph:
    """The floor, cut into rooms. An edge is a doorway: `leave` and `enter` are the gates on its two sides.

    A straight line between two gates of one room stays half a tile from every wall.
    """

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.version = terrain.version
        self.rooms = rectangles(~terrain.grid, LONGEST_ROOM)
        self._room_at = np.full((terrain.height + 1, terrain.width + 1), -1, np.int32)
        for room, (left, top, right, bottom) in enumerate(self.rooms):
            self._room_at[top:bottom, left:right] = room
        self.graph: nx.DiGraph[int] = nx.DiGraph()
        self.graph.add_nodes_from(range(len(self.rooms)))
        for room, (left, top, right, bottom) in enumerate(self.rooms):
            self._add_doorways(room, self._room_at[top:bottom, right].tolist(), True, right, top)
            self._add_doorways(room, self._room_at[bottom, left:right].tolist(), False, bottom, left)
        parts = nx.weakly_connected_components(self.graph)
        self._part = {room: number for number, part in enumerate(parts) for room in part}
        # The search's inner loop is twice as fast on plain tuples as on the graph's views.
        self._exits = [
            tuple((other, door["leave"], door["enter"]) for other, door in doors.items())
            for _, doors in self.graph.adjacency()
        ]

    def search(self, start: complex, goal: complex) -> Search:
        if not self.terrain.is_floor(goal):
            return "inside a wall"
        first, last = self._room(start), self._room(goal)
        if self._part[first] != self._part[last]:
            return translatable("unreachable")
        yield 1
        if first == last or (abs(goal - start) < 20 and self.terrain.is_walkable(start, goal)):
            return [goal]
        frontier = [(0.0, first)]
        # For each room reached: the length of the way there, where it comes in, and by which doorway.
        reached = {first: (0.0, start)}
        came_by: dict[int, tuple[int, Gate, Gate]] = {}
        done = set()
        while (room := heapq.heappop(frontier)[1]) != last:
            if room in done:
                continue
            done.add(room)
            so_far, point = reached[room]
            for other, leave, enter in self._exits[room]:
                if other not in done:
                    entry = enter.crossing(point, goal)
                    length = so_far + abs(entry - point)
                    estimate = length + abs(goal - entry)
                    known = reached.get(other)
                    if known is None or estimate < known[0] + abs(goal - known[1]):
                        reached[other], came_by[other] = (length, entry), (room, leave, enter)
                        heapq.heappush(frontier, (estimate, other))
            yield 1
        gates: list[Gate] = []
        while room != first:
            room, leave, enter = came_by[room]
            gates += enter, leave
        return (yield from self._pull_taut(start, gates[::-1], goal))

    def _pull_taut(self, start: complex, gates: list[Gate], goal: complex) -> Search:
        points = [start]
        for gate in gates:
            points.append(gate.crossing(points[-1], goal))
        points.append(goal)
        for index in reversed(range(len(gates))):
            points[index + 1] = gates[index].crossing(points[index], points[index + 2])
        yield 1 + len(gates) // 4
        # Keep only the corners that a body could not cut.
        path = [start]
        for point, following in pairwise(points[1:]):
            if abs(following - path[-1]) > 20 or not self.terrain.is_walkable(path[-1], following):
                path.append(point)
            yield 1
        return [*path[1:], goal]

    def _room(self, point: complex) -> int:
        return int(self._room_at[int(point.imag), int(point.real)])

    def _add_doorways(self, room: int, beyond: list[int], upright: bool, at: int, start: int) -> None:
        for other in sorted(set(beyond) - {-1}):
            low = start + beyond.index(other) + 0.5
            high = low + beyond.count(other) - 1
            near, far = Gate(upright, at - 0.5, low, high), Gate(upright, at + 0.5, low, high)
            self.graph.add_edge(room, other, leave=near, enter=far)
            self.graph.add_edge(other, room, leave=far, enter=near)


class Planner:
    """Serves requests for paths, first come first served, with a fixed amount of work for each step."""

    def __init__(self, terrain: Terrain) -> None:
        self._navigation = NavigationGraph(terrain)
        self._waiting: dict[int, tuple[complex, complex]] = {}
        self._current: tuple[int, complex, Search] | None = None
        # The search steps taken by the last call of `work`.
        self.spent = 0

    @property
    def navigation(self) -> NavigationGraph:
        terrain = self._navigation.terrain
        if self._navigation.version != terrain.version:
            self._navigation = NavigationGraph(terrain)
        return self._navigation

    @property
    def backlog(self) -> int:
        return len(self._waiting) + (self._current is not None)

    def ask(self, asker: int, start: complex, goal: complex) -> None:
        """An asker who is already waiting keeps its place in the queue."""
        self._waiting[asker] = start, goal

    def cancel(self, asker: int) -> None:
        self._waiting.pop(asker, None)
        if self._current and self._current[0] == asker:
            self._current = None

    def work(self, budget: int) -> Iterator[tuple[int, complex, list[complex] | str]]:
        """Yields the asker, the goal and the outcome of each search that ends within the budget."""
        self.spent = 0
        while self.spent < budget and self.backlog:
            if self._current is None:
                asker = next(iter(self._waiting))
                start, goal = self._waiting.pop(asker)
                self._current = asker, goal, self.navigation.search(start, goal)
            asker, goal, search = self._current
            try:
                while self.spent < budget:
                    self.spent += next(search)
            except StopIteration as end:
                self._current = None
                yield asker, goal, end.value
