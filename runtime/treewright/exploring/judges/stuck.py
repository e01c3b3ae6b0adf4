"""Nodes and states that nothing led out of, though every way out that the explorer knows was tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle, islice

from treewright.exploring.judges.evidence import Evidence
from treewright.exploring.runs import Change, Run, Step, Trace
from treewright.exploring.search import Search

# Ticks for what counts them, and jumps for what waits: one jump ends only one wait of a series.
_PATIENCE = (Step((), 20), *[Step((), 1, 3600.0), Step((), 2)] * 10)
_LONG_PATIENCE = (Step((), 1000), Step((), 200, 1e6))
_WAYS_IN = 8
_SINGLE_TRIES = 150
_CHANCE_TRIES = 60


def stuck_nodes(evidence: Evidence, search: Search, play: Callable[[Run], Trace]) -> dict[int, Run]:
    """The topmost of them, each with a run that ends in it. `play` must add to the evidence."""
    stuck: dict[int, Run] = {}
    # The root is where every tree stays.
    for node in evidence.chart.nodes[1:]:
        index = node.index
        if index in evidence.left or not stuck.keys().isdisjoint(evidence.chart.lineage(index)):
            continue
        ways_in = [run for course, run in evidence.endings.items() if index in evidence.held(course)]
        ways_in = sorted(ways_in, key=lambda run: len(run.steps))[:_WAYS_IN]
        if not ways_in or any(_settles_in(index, run, evidence, play) for run in ways_in[:2]):
            continue
        for run in _ways_out(ways_in, search):
            if index in evidence.left:
                break
            play(run)
        else:
            stuck[index] = ways_in[0]
    return {index: run for index, run in stuck.items() if index not in evidence.left}


def _settles_in(index: int, run: Run, evidence: Evidence, play: Callable[[Run], Trace]) -> bool:
    """Whether the tree goes there when left alone, or, if it then does nothing, as soon as it can start."""
    alone = play(replace(run, steps=_PATIENCE)).courses
    if any(index in evidence.held(course) for course in alone):
        return not _can_start_elsewhere(index, run, evidence, play)
    if any(course.status in ("running", "success") for course in alone):
        return False
    return index in next(filter(None, map(evidence.held, play(run).courses)), ())


def _can_start_elsewhere(index: int, run: Run, evidence: Evidence, play: Callable[[Run], Trace]) -> bool:
    """Whether only the fields' starting values lead there, as an `hp` of 0 leads to fleeing."""
    starts = (
        tuple(change for change in other.steps[0].changes if change.part in ("owner", "blackboard"))
        for course, other in evidence.endings.items()
        if len(other.steps) == 1 and index not in evidence.held(course)
    )
    for changes in sorted(filter(None, starts), key=len)[:_WAYS_IN]:
        trace = play(replace(run, steps=(Step(changes), *_PATIENCE)))
        is_busy = not trace.faults and trace.courses[-1].status == "running"
        if is_busy and not any(index in evidence.held(course) for course in trace.courses):
            return True
    return False


def _ways_out(ways_in: list[Run], search: Search) -> Iterator[Run]:
    first = ways_in[0]
    yield from (run.then(*_PATIENCE) for run in ways_in)
    yield first.then(*_LONG_PATIENCE)
    inputs = search.inputs_of(first).all
    # The first value of every input comes before the second of any.
    changes = [
        Change(each.part, each.key, each.values[rank])
        for rank in range(max((len(each.values) for each in inputs), default=0))
        for each in inputs
        if rank < len(each.values)
    ]
    for change in changes[:_SINGLE_TRIES]:
        yield first.then(Step((change,), 2), *_PATIENCE[1:3])
    for run in islice(cycle(ways_in), _CHANCE_TRIES if inputs else 0):
        yield search.extended(search.extended(search.extended(run)))
