"""Makes a finding of a run that the guard had to end: an endless loop, or too much memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from treewright.exploring.driver import Driver
from treewright.exploring.explaining import scenario_of
from treewright.exploring.finding import Finding, Kind
from treewright.exploring.inputs import Inputs
from treewright.exploring.runs import Run, Step
from treewright.exploring.story import story
from treewright.phrases import Phrase, joined
from treewright.simulation.guard import Ended, Worker, report
from treewright.simulation.process.child import TOO_LARGE

# Each costs the guard's patience and a new child.
_MOST_REPLAYS = 5
# A step's number, and that of a change in it. The number after its last change stands for its wait.
_Part = tuple[int, int]
Start = Callable[[], Driver]


def runaway_finding(worker: Worker, start: Start, run: Run, ended: Ended) -> Finding:
    """`start` makes the driver in the child, so it must bear pickling.

    Raises `ended` if the run ends well when it is played again, as it was then not at fault.
    """
    run = _shortened(worker, start, run, ended)
    if ended.reason == TOO_LARGE and not ended.node_id:
        with suppress(Ended):
            ended.file, ended.node_id = worker.call(_out_of_memory_at, start, run) or (ended.file, "")
    return worker.call(_told, start, run, ended)


def _out_of_memory_at(start: Start, run: Run) -> tuple[str, str] | None:
    """The file and id of the node. Lua keeps no stack when it is refused memory, so the trace must tell."""
    driver, visiting = start(), [0]
    busy, has_failed = 0, False

    def follow(_agent: object, kind: str, node: int, _a: object = None, b: object = None, *_: object) -> None:
        nonlocal busy, has_failed
        has_failed = has_failed or kind == "error" or (kind, b) == ("abort", "error")
        if has_failed:
            return
        if kind == "visit":
            visiting.append(node)
        elif kind == "result" and visiting[-1] == node:
            visiting.pop()
        # An aborted node runs its on_exit while another is visited.
        busy = node if kind == "abort" else visiting[-1]

    try:
        driver.play(run, follow)
    except MemoryError:
        if busy:
            return driver.nodes[busy - 1].tree, driver.nodes[busy - 1].id
    return None


def _shortened(worker: Worker, start: Start, run: Run, ended: Ended) -> Run:
    """A replay that runs away is dear, and one that ends is cheap: so parts are added, not taken away.

    The part that first makes it run away is needed, and those after it are not.
    """
    needed: list[_Part] = []
    doubtful = [(at, place) for at, step in enumerate(run.steps) for place in range(len(step.changes) + 1)]
    for _ in range(_MOST_REPLAYS):
        counts = [0]
        try:
            worker.call(_add_parts, start, run, needed, doubtful, on_report=counts.append)
        except Ended as again:
            if (again.file, again.node_id) != (ended.file, ended.node_id):
                break
        else:
            if not needed:
                raise ended
            break
        doubtful = doubtful[: counts[-1]]
        needed += doubtful[-1:]
        doubtful = doubtful[:-1]
        if not doubtful:
            break
    return _only(run, needed + doubtful)


def _add_parts(start: Start, run: Run, needed: list[_Part], doubtful: list[_Part]) -> None:
    driver = start()
    for count in range(len(doubtful) + 1):
        report(count)
        driver.play(_only(run, needed + doubtful[:count]))


def _only(run: Run, parts: Sequence[_Part]) -> Run:
    steps = []
    for at in sorted({at for at, _ in parts}):
        step = run.steps[at]
        changes = tuple(it for place, it in enumerate(step.changes) if (at, place) in parts)
        steps.append(step._replace(changes=changes) if (at, len(step.changes)) in parts else Step(changes))
    return replace(run, steps=tuple(steps) or (Step(),))


def _told(start: Start, run: Run, ended: Ended) -> Finding:
    driver = start()
    file = ended.file or driver.key
    name = next((it.name for it in driver.nodes if (it.tree, it.id) == (file, ended.node_id)), None)
    inputs = Inputs(driver.bundle, driver.bench, dict(run.params))
    changes = [change for step in run.steps for change in step.changes] or run.opening
    guesses = (inputs.guess(*change) for change in changes)
    what = Phrase(
        "{name} had to be stopped, as {reason}; this tree was explored no further",
        name=name or Phrase("the tree"),
        reason=ended.reason or str(ended),
    )
    # The story needs to know where the tree was, but only before the step that never ends.
    trace = replace(driver.play(replace(run, steps=run.steps[:-1])), run=run)
    finding = Finding(
        Kind.ERROR,
        file,
        ended.node_id,
        what,
        story=story(trace, driver.nodes),
        guess=joined(" ", dict.fromkeys(filter(None, guesses))),
        tick=sum(step.ticks for step in run.steps),
        explored=driver.key,
    )
    return replace(finding, scenario=scenario_of(finding, run))
