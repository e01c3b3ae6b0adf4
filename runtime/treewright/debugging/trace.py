"""One tick of one agent: its trace, and the visits and aborts that the trace describes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from treewright.debugging.chart import Chart
from treewright.model import Json

# kind, node, a, b: the arguments of the trace hook.
Row: TypeAlias = Sequence[Json]
Reads: TypeAlias = tuple[tuple[str, Json], ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a precondition, test, `when` or score gave, and the values that it read."""

    node: int
    # "precondition", "type_precondition", "test", "when", "score", or an "update" that said why it failed.
    script: str
    value: Json
    reads: Reads = ()
    # For a `when`: the transition's number, from 1.
    transition: int = 0
    # The reason that the script gave, in its own words.
    said: str = ""


@dataclass(frozen=True, slots=True)
class Abort:
    node: int
    by: int
    why: str
    row: int


@dataclass(slots=True)
class Visit:
    """A tick reaching one node. Without a `result`, an error or `stop()` cut it short."""

    node: int
    row: int
    was_live: bool
    entered: bool = False
    result: str = ""
    preconditions: list[Verdict] = field(default_factory=list)
    # What a closed gate said, in a list because it may be any value.
    gate: list[Json] = field(default_factory=list)
    test: Verdict | None = None
    update: Verdict | None = None
    transitions: list[Verdict] = field(default_factory=list)
    scores: dict[int, Verdict] = field(default_factory=dict)
    children: list[Visit] = field(default_factory=list)
    forced: bool = False

    @property
    def refusal(self) -> Verdict | None:
        """The precondition that was false, if one was."""
        return next((verdict for verdict in self.preconditions if not verdict.value), None)

    @property
    def ran(self) -> bool:
        return not (self.forced or self.gate or self.refusal) and (self.entered or self.was_live)

    @property
    def only_asked(self) -> bool:
        """Whether nothing happened in it but the testing of preconditions, gates and conditions."""
        if self.forced or self.was_live:
            return False
        is_test = bool(self.refusal or self.gate or self.test)
        return is_test or (bool(self.children) and all(child.only_asked for child in self.children))


@dataclass(slots=True)
class Course:
    """A trace, sorted by node. Where something happened twice to a node, the later one counts."""

    visits: dict[int, Visit] = field(default_factory=dict)
    # Only aborts that were the node's last news in the tick.
    aborts: dict[int, Abort] = field(default_factory=dict)
    # The first error: whose script, and the message.
    error: tuple[int, str] | None = None


@dataclass(frozen=True)
class Tick:
    # The world's step, or in a game the agent's own count of ticks.
    step: int
    now: float
    rows: Sequence[Row]
    live_before: Sequence[int]
    chart: Chart
    # After the tick.
    blackboard: dict[str, Json] = field(default_factory=dict)
    blackboard_before: dict[str, Json] = field(default_factory=dict)
    # The owner's fields after the tick; None from a probe or a recording that does not give them.
    owner: dict[str, Json] | None = None

    @property
    def changed(self) -> list[str]:
        """The blackboard's keys that this tick wrote or cleared."""
        before, after = self.blackboard_before, self.blackboard
        return [key for key in before | after if before.get(key) != after.get(key)]

    @property
    def dt(self) -> float:
        return next((float(row[2] or 0) for row in self.rows if row[0] == "tick"), 0.0)

    @property
    def status(self) -> str:
        """The root's result, "error", or "stopped" for a `stop()` between ticks; "" if it has not ended."""
        return next((str(row[2]) for row in reversed(self.rows) if row[0] == "done"), "")

    @property
    def events(self) -> list[tuple[str, Json]]:
        return [(row[2], row[3]) for row in self.rows if row[0] == "event"]

    @property
    def requests(self) -> list[tuple[str, Json]]:
        return [(row[2], row[3]) for row in self.rows if row[0] == "request"]

    @property
    def reasons(self) -> list[tuple[int, str]]:
        """Each node whose script said why not, and what it said."""
        return [(row[1], str(row[2])) for row in self.rows if row[0] == "reason"]

    @cached_property
    def live_after(self) -> list[int]:
        return sorted(live_after(self.live_before, self.rows))

    @cached_property
    def course(self) -> Course:
        return _follow(self)

    @cached_property
    def statuses(self) -> dict[int, str]:
        """For each node that the tick touched: "running", "success", "failure" or "aborted"."""
        found = dict.fromkeys(self.live_after, "running")
        found |= {index: visit.result for index, visit in self.course.visits.items() if visit.result}
        return found | dict.fromkeys(self.course.aborts, "aborted")

    def turned_away(self, node: int) -> bool:
        """Whether the node failed before any action in it had started, as most branches do in most ticks."""
        return self.statuses.get(node) == "failure" and self.course.visits[node].only_asked

    @property
    def leaves(self) -> list[int]:
        """The leaves that ran, in order."""
        return [node for node, visit in self.course.visits.items() if visit.ran and node in self.chart.leaves]


def live_after(before: Iterable[int], rows: Iterable[Row]) -> set[int]:
    live = set(before)
    unanswered = 0
    for kind, node, a, _ in rows:
        unanswered += (kind == "visit") - (kind == "result")
        if kind == "enter":
            live.add(node)
        elif kind == "done" and unanswered:
            # An error or stop() ends all, but a node that could not have kept running reports no abort.
            live.clear()
        elif kind == "abort" or (kind == "result" and a != "running"):
            live.discard(node)
    return live


def _follow(tick: Tick) -> Course:
    course = Course()
    live = set(tick.live_before)
    open_visits: list[Visit] = []
    reads: dict[str, Json] = {}
    said: dict[int, str] = {}

    def verdict(node: int, script: str, value: Json, transition: int = 0) -> Verdict:
        made = Verdict(node, script, value, tuple(reads.items()), transition, said.pop(node, ""))
        reads.clear()
        return made

    for position, (kind, node, a, b) in enumerate(tick.rows):
        visit = next((each for each in reversed(open_visits) if each.node == node), None)
        if kind == "visit":
            reads.clear()
            course.aborts.pop(node, None)
            course.visits[node] = visit = Visit(node, position, node in live)
            if open_visits:
                open_visits[-1].children.append(visit)
            open_visits.append(visit)
        elif kind == "read":
            reads[str(a)] = b
        elif kind == "reason":
            said[node] = str(a)
        elif kind == "error":
            course.error = course.error or (node, str(a))
        elif kind == "abort":
            live.discard(node)
            course.aborts[node] = Abort(node, a or 0, str(b), position)
            if visit and b == "forced":
                visit.forced = True
        elif kind == "score" and open_visits:
            open_visits[-1].scores[node] = verdict(node, "score", a)
        elif visit is None:
            continue
        elif kind == "precondition":
            script = "type_precondition" if b == "type" else "precondition"
            visit.preconditions.append(verdict(node, script, bool(a)))
        elif kind == "forced":
            visit.forced = True
        elif kind == "gate":
            visit.gate.append(a)
        elif kind == "enter":
            live.add(node)
            visit.entered = True
        elif kind == "transition":
            visit.transitions.append(verdict(node, "when", bool(b), int(a)))
        elif kind == "result":
            visit.result = a
            if a != "running":
                live.discard(node)
            # Only the debugger gets a result out of a node that nothing entered or turned away.
            if not (visit.was_live or visit.entered or visit.gate or visit.preconditions):
                visit.forced = True
            node_type = tick.chart[node].node_type
            if visit.ran and node_type and node_type.kind == "condition":
                visit.test = verdict(node, "test", a == "success")
            elif node in said:
                visit.update = Verdict(node, "update", False, said=said.pop(node))
            while open_visits.pop() is not visit:
                pass
    return course
