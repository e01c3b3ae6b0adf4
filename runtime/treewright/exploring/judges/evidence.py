"""What all the runs of a tree have shown, kept small enough to gather after each."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from treewright.debugging.chart import Chart
from treewright.exploring.runs import Course, Run, Trace
from treewright.nodes import is_machine


class Evidence:
    """A node is *held* after a tick if it is live, or is the state that a live machine is in."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.visited: set[int] = set()
        self.entered: set[int] = set()
        # Those that gave a result, even `running`.
        self.answered: set[int] = set()
        self.left: set[int] = set()
        # For each way that a step has ended, the shortest run that ends so.
        self.endings: dict[Course, Run] = {}
        # Runs whose last step went one way, then another, then the first again.
        self.wavering: dict[frozenset[Course], Run] = {}
        self._held: dict[Course, frozenset[int]] = {}
        self._pairs: set[tuple[Course, Course]] = set()
        machines = (node for node in chart.nodes if is_machine(node.node))
        self._states = {state for machine in machines for state in machine.children}

    def see(self, trace: Trace) -> None:
        for course in set(trace.courses).difference(self._held):
            self._learn(course)
        pairs = set(pairwise(trace.courses)) - self._pairs
        self._pairs |= pairs
        for before, after in pairs:
            self.left |= self._held[before] - self._held[after]
            self.left |= (self._held[before] & _restarted(after)) - self._states
        for length, (step, courses) in enumerate(trace.by_step(), 1):
            if len(courses) < step.ticks:
                break
            known = self.endings.get(courses[-1])
            if known is None or length < len(known.steps):
                self.endings[courses[-1]] = _start_of(trace.run, length)
            if step.ticks > 2 and courses[-3] is courses[-1] is not courses[-2]:
                self.wavering.setdefault(frozenset(courses[-2:]), _start_of(trace.run, length))

    def held(self, course: Course) -> frozenset[int]:
        if course not in self._held:
            self._learn(course)
        return self._held[course]

    def _learn(self, course: Course) -> None:
        current: dict[int, int] = {}
        for kind, node, _, b in course.rows:
            if kind == "visit":
                self.visited.add(node)
            elif kind == "enter":
                self.entered.add(node)
            elif kind == "result":
                self.answered.add(node)
                if node in self._states:
                    current[self.chart[node].parent] = node
            elif kind == "transition" and b and node in current:
                del current[node]
        states = [state for machine, state in current.items() if machine in course.live]
        self._held[course] = frozenset([*course.live, *states])


def _restarted(course: Course) -> set[int]:
    """A node that was live, and is entered, has been left in between."""
    return {row.node for row in course.rows if row.kind == "enter"}


def _start_of(run: Run, length: int) -> Run:
    return replace(run, steps=run.steps[:length])
