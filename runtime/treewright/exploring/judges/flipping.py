"""Branches that keep alternating while the input is held steady."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from treewright.debugging.chart import Chart
from treewright.debugging.flips import Flip, FlipWatch
from treewright.debugging.trace import Tick
from treewright.exploring.judges.evidence import Evidence
from treewright.exploring.runs import Course, Run, Step, Trace
from treewright.scenarios.model import DEFAULT_DT

_STEADY = Step((), 30)
# It must still be at it in the last of these ticks.
_LATELY = 4
_MOST_TRIES = 120
_METHOD_CALL = re.compile(r"(self[\w.]*:\w+)\s*\(\s*[^\s)]")


def flips(evidence: Evidence, corpus: Sequence[Run], play: Callable[[Run], Trace]) -> list[tuple[Flip, Run]]:
    """One for each node that flips, with a run at whose end it does."""
    found: dict[int, tuple[Flip, Run]] = {}
    judged: set[tuple[Course, ...]] = set()
    starts = [*list(evidence.wavering.values())[:_MOST_TRIES], *corpus[:_MOST_TRIES]]
    for run in sorted(starts, key=lambda run: len(run.steps)):
        trace = play(run.then(_STEADY))
        held_still = steady_end(trace)
        if held_still not in judged:
            judged.add(held_still)
            if flip := flip_in(evidence.chart, held_still):
                found.setdefault(flip.first.parent, (flip, trace.run))
    return list(found.values())


def steady_end(trace: Trace) -> tuple[Course, ...]:
    """The last ticks of a run, in which nothing was changed and time did not jump."""
    steady: list[Course] = []
    for step, courses in trace.by_step():
        if step.changes or step.dt != DEFAULT_DT:
            steady.clear()
        if step.dt == DEFAULT_DT:
            steady += courses
    return tuple(steady[-_STEADY.ticks :])


def flip_in(chart: Chart, courses: Sequence[Course]) -> Flip | None:
    if len(courses) < _STEADY.ticks or len(set(courses[-2 * _LATELY :])) < 2:
        return None
    lasting = {
        leaf for leaf in chart.leaves if "running" in chart[leaf].behaviour.results(chart[leaf].node, [])
    }
    watch = FlipWatch(lasting)
    for number in range(1, len(courses)):
        rows = [("tick", 0, DEFAULT_DT, None), *courses[number].rows]
        watch.add(Tick(number, number * DEFAULT_DT, rows, courses[number - 1].live, chart))
    flip = watch.latest
    if flip is None or flip.frame < len(courses) - _LATELY:
        return None
    return None if _rests_on_one_answer(flip.first.parent, courses[-2 * _LATELY :]) else flip


def _rests_on_one_answer(machine: int, courses: Sequence[Course]) -> bool:
    """A stand-in says yes to `self:at(gate)` and to `self:at(tower)` alike, as no game would."""
    arrows: defaultdict[str, set[int]] = defaultdict(set)
    for course in courses:
        for number, method in _calls_behind_transitions(machine, course):
            arrows[method].add(number)
    return any(len(numbers) > 1 for numbers in arrows.values())


def _calls_behind_transitions(machine: int, course: Course) -> Iterator[tuple[int, str]]:
    """Each transition taken whose `when` only asked a method, with arguments, for a yes."""
    reads: list[tuple[str, bool]] = []
    for kind, node, a, b in course.rows:
        if kind == "read":
            reads.append((str(a), bool(b)))
            continue
        if kind == "transition" and node == machine and b:
            yield from ((a, call[1]) for text, yes in reads if yes and (call := _METHOD_CALL.match(text)))
        reads = []
