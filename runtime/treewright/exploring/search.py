"""Makes run after run, mostly by varying those that reached something new."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from treewright.exploring.driver import Driver
from treewright.exploring.inputs import Input, Inputs
from treewright.exploring.runs import Change, Course, Run, Step, Trace
from treewright.model import Json
from treewright.scenarios.model import DEFAULT_DT

_MOST_STEPS = 40
# For waits that no constant in a script gives away.
_USUAL_JUMPS = (1.0, 5.0, 60.0)
# How many runs are varied from one that found a new row, for each from one that only combined old ones.
_ROW_WORTH = 6


@dataclass(slots=True, eq=False)
class _Kept:
    run: Run
    length: int
    worth: int
    # To how many things it is the shortest way.
    holds: int
    tries: int = 0


class Search:
    """`casts` are the sets of parameters to try, in order."""

    def __init__(self, driver: Driver, seed: int, casts: Sequence[Mapping[str, Json]] = ()) -> None:
        self.driver = driver
        self.made = 0
        # The numbers of the nodes that any run entered.
        self.entered: set[int] = set()
        self._random = random.Random(seed)
        self._casts = casts or [{}]
        self._inputs: dict[int, Inputs] = {}
        self._kept: list[_Kept] = []
        self._holders: dict[Hashable, _Kept] = {}
        # The fewest steps that led to each.
        self._courses: dict[Course, int] = {}
        self._casts_begun = 0

    @property
    def corpus(self) -> list[Run]:
        """The shortest known ways to all that was reached."""
        return [kept.run for kept in self._kept]

    def inputs_of(self, run: Run) -> Inputs:
        if id(run.params) not in self._inputs:
            self._inputs[id(run.params)] = Inputs(self.driver.bundle, self.driver.bench, dict(run.params))
        return self._inputs[id(run.params)]

    def next(self) -> Trace:
        trace = self.driver.play(self._choose())
        self.made += 1
        self._learn(trace)
        return trace

    # What is new.

    def _learn(self, trace: Trace) -> None:
        before: tuple[int, ...] = ()
        for length, ((_, courses), state) in enumerate(zip(trace.by_step(), trace.states, strict=False), 1):
            details: list[Hashable] = [*state]
            combinations: list[Hashable] = [(courses[-1].live, state)]
            for course in courses:
                combinations.append((before, course.live))
                before = course.live
                if length < self._courses.get(course, length + 1):
                    self._courses[course] = length
                    self._note_entries(course)
                    details += course.rows
            self._keep(trace.run, length, details, combinations)
        # A node that raises was reached, though its run is no start for others.
        if trace.faults:
            for course in trace.courses[sum(it.ticks for it in trace.run.steps[: len(trace.states)]) :]:
                self._note_entries(course)

    def _keep(self, run: Run, length: int, details: list[Hashable], combinations: list[Hashable]) -> None:
        """The start of a run is kept for as long as it is the shortest way to something."""
        holders = self._holders
        won = {it for it in details + combinations if it not in holders or length < holders[it].length}
        if not won:
            return
        worth = 1 if won.isdisjoint(details) else _ROW_WORTH
        kept = _Kept(replace(run, steps=run.steps[:length]), length, worth, len(won))
        # A shorter way to what is known has been tried already, in effect.
        kept.tries = min(holders[it].tries if it in holders else 0 for it in won)
        for feature in won:
            if former := holders.get(feature):
                former.holds -= 1
                if not former.holds:
                    self._kept.remove(former)
            holders[feature] = kept
        self._kept.append(kept)

    def _note_entries(self, course: Course) -> None:
        self.entered.update(row.node for row in course.rows if row.kind == "enter")

    # The next run.

    def _choose(self) -> Run:
        chance = self._random
        has_new_cast = self._casts_begun < len(self._casts)
        if not self._kept or chance.random() < (0.3 if has_new_cast else 0.1):
            run = Run((), self._next_cast(), chance.randrange(1000))
            opening = tuple(Change(it.part, it.key, value) for it, value in self.inputs_of(run).opening)
            return self.extended(replace(run, opening=opening))
        kept = min(chance.choices(self._kept, k=8), key=lambda it: (it.tries + 1) / it.worth)
        kept.tries += 1
        run, way = kept.run, chance.random()
        if way < 0.3 or len(run.steps) >= _MOST_STEPS:
            run = self._altered(run)
        elif way < 0.4:
            other = chance.choice(self._kept).run.steps
            run = run.then(*other[chance.randrange(len(other)) :][: _MOST_STEPS - len(run.steps)])
        if len(self._casts) > 1 and chance.random() < 0.2:
            run = replace(run, params=self._next_cast())
        return self.extended(run)

    def _next_cast(self) -> Mapping[str, Json]:
        self._casts_begun += 1
        return self._casts[(self._casts_begun - 1) % len(self._casts)]

    def _altered(self, run: Run) -> Run:
        chance = self._random
        at, way = chance.randrange(len(run.steps)), chance.random()
        head, step, tail = replace(run, steps=run.steps[:at]), run.steps[at], run.steps[at + 1 :]
        if way < 0.15:
            return replace(run, seed=chance.randrange(1000))
        if way < 0.35 or len(run.steps) >= _MOST_STEPS:
            return head.then(*tail)
        new = self._step(head)
        if way < 0.7:
            return head.then(new, step, *tail)
        return head.then(step._replace(changes=_merged(step.changes, new.changes)), *tail)

    def extended(self, run: Run) -> Run:
        """With a few more steps, chosen by chance."""
        for _ in range(self._random.randint(2, 7)):
            run = run.then(self._step(run))
        return run

    def _step(self, run: Run) -> Step:
        chance, inputs = self._random, self.inputs_of(run)
        way = chance.random()
        if way < 0.2:
            seconds = chance.choice(inputs.durations if inputs.durations and way < 0.15 else _USUAL_JUMPS)
            changes = _merged(self._changes(run, inputs)) if chance.random() < 0.2 else ()
            return Step(changes, 1, max(DEFAULT_DT, round(seconds + chance.choice((0, DEFAULT_DT)), 6)))
        if way < 0.28:
            return Step((), chance.choice((1, 2, 3, 10)))
        return Step(_merged(self._changes(run, inputs)), chance.choice((1, 1, 1, 1, 2, 3)))

    def _changes(self, run: Run, inputs: Inputs) -> Iterator[Change]:
        chance = self._random
        if not inputs.all:
            return
        chosen: list[tuple[Input, Json]]
        if chance.random() < 0.3:
            chosen = inputs.together(chance)
        else:
            current = {(part, key): value for step in run.steps for part, key, value in step.changes}
            some = chance.choices(inputs.all, k=chance.choice((1, 1, 1, 2, 3)))
            chosen = [(each, inputs.draw(each, chance, current)) for each in some]
        yield from (Change(each.part, each.key, value) for each, value in chosen)


def _merged(*groups: Iterator[Change] | Sequence[Change]) -> tuple[Change, ...]:
    """One for each input: the last."""
    return tuple({change[:2]: change for group in groups for change in group}.values())
