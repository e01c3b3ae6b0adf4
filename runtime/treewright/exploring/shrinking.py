"""Cuts a run down to the steps that a finding needs."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from treewright.exploring.runs import Change, Run, Step
from treewright.scenarios.model import DEFAULT_DT

# A count and not a time, so that a seed always gives the same steps.
_MOST_REPLAYS = 1500


def shortened(
    run: Run,
    tick: int,
    shows: Callable[[Run], int | None],
    plainer: Callable[[Change], Iterable[Change]] = lambda _: (),
    required: Collection[str] = (),
) -> Run:
    """A run with fewer and plainer inputs, which ends at the tick where the finding shows.

    `shows` plays a run, and gives that tick or None. `plainer` gives what might serve in place of a
    change, best first. The `required` parameters stay.
    """
    shrinker = _Shrinker(up_to(run, tick), shows)
    passes: list[Callable[[Run], Iterable[Run]]] = [
        _without_steps,
        _without_changes,
        lambda run: _without_settings(run, required),
        _without_waits,
        _with_events_apart,
        _as_jumps,
        lambda run: _with_plainer_values(run, plainer),
    ]
    before = None
    while shrinker.run != before:
        before = shrinker.run
        for candidates in passes:
            while any(map(shrinker.takes, candidates(shrinker.run))):
                pass
        shrinker.trim_waits()
    return shrinker.run


def up_to(run: Run, tick: int) -> Run:
    steps = []
    for step in run.steps:
        if tick > 0:
            steps.append(step._replace(ticks=min(step.ticks, tick)))
        tick -= step.ticks
    return replace(run, steps=tuple(steps))


class _Shrinker:
    def __init__(self, run: Run, shows: Callable[[Run], int | None]) -> None:
        self.run, self._shows = run, shows
        # By their text, since a value may be a list or a table.
        self._tried = {repr(run)}

    def takes(self, candidate: Run) -> bool:
        text = repr(candidate)
        if not candidate.steps or text in self._tried or len(self._tried) > _MOST_REPLAYS:
            return False
        self._tried.add(text)
        if (tick := self._shows(candidate)) is None:
            return False
        self.run = up_to(candidate, tick)
        return True

    def trim_waits(self) -> None:
        """Each step gets as few ticks as will do, and each jump as few seconds, whole ones if it can."""
        for at in reversed(range(len(self.run.steps))):
            if at < len(self.run.steps):
                self._trim(at, self.run.steps[at])

    def _trim(self, at: int, step: Step) -> None:
        self._bisect(at, step.ticks, lambda ticks: step._replace(ticks=ticks))
        if step.ticks == 1 and step.dt > DEFAULT_DT:
            unit = 1 if step.dt > 2 else DEFAULT_DT
            most = math.ceil(round(step.dt / unit, 6))
            self._bisect(at, most, lambda count: step._replace(dt=round(count * unit, 6)))

    def _bisect(self, at: int, most: int, step_of: Callable[[int], Step]) -> None:
        run, too_few = self.run, 0
        self.takes(_spliced(run, at, 1, step_of(most)))
        while most - too_few > 1:
            middle = (too_few + most) // 2
            if self.takes(_spliced(run, at, 1, step_of(middle))):
                most = middle
            else:
                too_few = middle


def _spliced(run: Run, at: int, count: int, *steps: Step) -> Run:
    return replace(run, steps=(*run.steps[:at], *steps, *run.steps[at + count :]))


def _seconds(*steps: Step) -> float:
    return round(sum(step.ticks * step.dt for step in steps), 6)


def _without_steps(run: Run) -> Iterator[Run]:
    size = len(run.steps)
    while size := size // 2:
        for at in range(0, len(run.steps), size):
            yield _spliced(run, at, size)


def _without_changes(run: Run) -> Iterator[Run]:
    # All changes to one input at once, as a later one may only undo an earlier.
    for name in dict.fromkeys(change[:2] for step in run.steps for change in step.changes):
        steps = (it._replace(changes=tuple(c for c in it.changes if c[:2] != name)) for it in run.steps)
        yield replace(run, steps=tuple(steps))
    for at, step in enumerate(run.steps):
        for place in range(len(step.changes)):
            yield _spliced(
                run, at, 1, step._replace(changes=step.changes[:place] + step.changes[place + 1 :])
            )


def _without_settings(run: Run, required: Collection[str]) -> Iterator[Run]:
    for name in run.params:
        if name not in required:
            yield replace(run, params={key: it for key, it in run.params.items() if key != name})
    yield replace(run, seed=0)


def _without_waits(run: Run) -> Iterator[Run]:
    for at, step in enumerate(run.steps):
        yield _spliced(run, at, 1, Step(step.changes))
        for after in run.steps[at + 1 : at + 2]:
            replaced = {change[:2] for change in after.changes}
            both = (*(it for it in step.changes if it[:2] not in replaced), *after.changes)
            if not (_events(step) and _events(after)):
                yield _spliced(run, at, 2, after._replace(changes=both))
            if not after.changes and after.dt == step.dt:
                yield _spliced(run, at, 2, step._replace(ticks=step.ticks + after.ticks))
            elif not after.changes and not step.changes:
                yield _spliced(run, at, 2, Step(dt=_seconds(step, after)))


def _events(step: Step) -> list[Change]:
    return [change for change in step.changes if change.part == "events"]


def _with_events_apart(run: Run) -> Iterator[Run]:
    """Two events in one tick read as a rare chance, so they stay together only if that is needed."""
    for at, step in enumerate(run.steps):
        if len(events := _events(step)) > 1:
            place = step.changes.index(events[0]) + 1
            yield _spliced(
                run, at, 1, Step(step.changes[:place]), step._replace(changes=step.changes[place:])
            )


def _as_jumps(run: Run) -> Iterator[Run]:
    """Several long ticks as one, and a change apart from the wait beside it."""
    for at, step in enumerate(run.steps):
        if step.dt > DEFAULT_DT and step.changes:
            yield _spliced(run, at, 1, Step(step.changes), step._replace(changes=()))
        elif step.dt > DEFAULT_DT and step.ticks > 1:
            yield _spliced(run, at, 1, Step(dt=_seconds(step)))


def _with_plainer_values(run: Run, plainer: Callable[[Change], Iterable[Change]]) -> Iterator[Run]:
    for at, step in enumerate(run.steps):
        for place, change in enumerate(step.changes):
            for other in plainer(change):
                changes = (*step.changes[:place], other, *step.changes[place + 1 :])
                yield _spliced(run, at, 1, step._replace(changes=changes))
