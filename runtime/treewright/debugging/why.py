"""Why a node did what it did in a tick, worked out from the trace alone.

A type's `words` may have a sentence for these situations. {node} is the node that was asked about.
- It gave this result: "success", "failure", "running"; or finished without running a child: "no_child".
- Its last child, {other}, finished: "child_success", "child_failure"; or will be run "again".
- It has {seconds} left: "time_left".
- Its gate was shut, and reported {gate}: "closed"; "closed_above" when it is {other}, an ancestor.
- As {other}, an ancestor, it finished without running its child: "ended_above".
- As {parent}, it did not run the branch {other}: "skipped", or "tried" if that has had its turn.
- As {parent}, it ended at the child {other}: "sibling_" and a result; or began there: "resumed".
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from operator import attrgetter

from treewright.debugging.trace import Abort, Tick, Verdict, Visit
from treewright.model import ANY_STATE, Json, Node, Transition, Tree
from treewright.nodes import is_present


@dataclass(frozen=True, slots=True)
class Evidence:
    """A script's text, what it gave, the values that it read, and the reason that it gave."""

    source: str
    value: Json
    reads: tuple[tuple[str, Json], ...] = ()
    said: str = ""


@dataclass(frozen=True, slots=True)
class Reason:
    # A key of `wording.TEMPLATES`.
    code: str
    node: int
    # "success", "failure", "running" or "aborted"; "" if the tick did not reach the node or end its visit.
    status: str = ""
    # The node that decided the matter, and the control node that gave it the say.
    other: int = 0
    parent: int = 0
    values: dict[str, Json] = field(default_factory=dict)
    evidence: Evidence | None = None


def explain(tick: Tick, index: int, earlier: Callable[[], Iterable[Tick]] = tuple) -> Reason:
    """`earlier` gives the agent's ticks before this one, latest first; they only add detail."""
    reason = _Inquiry(tick, index, earlier).answer()
    return replace(reason, status=tick.statuses.get(index, ""))


def explain_absence(
    tree: Tree,
    node_id: str,
    own_types: Container[str] = (),
    title: Callable[[Node], str] = attrgetter("label"),
) -> Reason:
    """Why a node of a tree file is not among those that the agent runs."""
    for top in [tree.root, *tree.loose]:
        paths = [[top]] if top else []
        while paths:
            path = paths.pop()
            if path[-1].id != node_id:
                paths.extend([*path, child] for child in path[-1].children)
                continue
            values = {"node": title(path[-1])}
            off = next((node for node in reversed(path) if node.disabled), None)
            if top is not tree.root:
                return Reason("loose", 0, values=values)
            if off is path[-1]:
                return Reason("disabled", 0, values=values)
            if off:
                return Reason("ancestor_disabled", 0, values=values | {"other": title(off)})
            code = "not_compiled" if is_present(path[-1], own_types) else "child_disabled"
            return Reason(code, 0, values=values)
    return Reason("not_compiled", 0, values={"node": node_id})


class _Inquiry:
    def __init__(self, tick: Tick, index: int, earlier: Callable[[], Iterable[Tick]]) -> None:
        self.tick = tick
        self.chart = tick.chart
        self.course = tick.course
        self.index = index
        self.earlier = earlier

    def answer(self) -> Reason:
        visit = self.course.visits.get(self.index)
        abort = self.course.aborts.get(self.index)
        error = self.course.error
        if error and error[0] == self.index:
            # The message begins with the tree and the node, which the sentence has already named.
            before, _, rest = str(error[1]).partition(f" ({self.chart[self.index].id}): ")
            return self.reason("error", message=rest or before)
        if visit and visit.forced:
            return self.reason(f"forced_{visit.result or 'failure'}")
        if visit and visit.refusal:
            code = "precondition_aborted" if visit.was_live else "precondition"
            return self.reason(code, verdict=visit.refusal)
        if visit and visit.gate:
            return self.gate(visit, "closed")
        if abort:
            return self.aborted(abort)
        if visit and visit.result:
            return self.ran(visit)
        return self.cut_short(visit.ran) if visit else self.not_reached()

    def reason(
        self, code: str, other: int = 0, parent: int = 0, verdict: Verdict | None = None, **values: Json
    ) -> Reason:
        evidence = self.evidence(verdict) if verdict else None
        return Reason(code, self.index, "", other, parent, values, evidence)

    def own_words(self, index: int, situation: str) -> str:
        """The code of the sentence that the node's type has for a situation, if it has one."""
        place = self.chart[index]
        key = place.behaviour.situation(place.node, situation)
        return f"{place.type}_{key}" if key in place.behaviour.words else ""

    def is_series(self, index: int) -> bool:
        """Whether the node's children are steps, which must all succeed."""
        behaviour = self.chart[index].behaviour
        return behaviour.marks_child and behaviour.onward == "success"

    def evidence(self, verdict: Verdict) -> Evidence | None:
        place = self.chart[verdict.node]
        if verdict.script == "update":
            source = ""
        elif verdict.script == "when":
            source = self.transition(verdict).when
        elif verdict.script == "type_precondition":
            source = place.node_type.precondition if place.node_type else ""
        elif verdict.script == "test" and not place.behaviour.type.script_key:
            source = place.node_type.test if place.node_type else ""
        else:
            source = getattr(place.node, verdict.script)
        is_telling = source or verdict.reads or verdict.said
        return Evidence(source, verdict.value, verdict.reads, verdict.said) if is_telling else None

    def transition(self, verdict: Verdict) -> Transition:
        transitions = self.chart[verdict.node].node.transitions
        known = 0 < verdict.transition <= len(transitions)
        return transitions[verdict.transition - 1] if known else Transition("", "")

    def state(self, machine: int, state_id: str) -> int:
        return next((child for child in self.chart[machine].children if self.chart[child].id == state_id), 0)

    def since_entry(self, index: int) -> Iterator[tuple[Tick, Visit]]:
        """The node's visits from this tick back to its entry, as far as they are known."""
        for tick in chain([self.tick], self.earlier()):
            visit = tick.course.visits.get(index) if tick.chart is self.chart else None
            if visit is None:
                return
            yield tick, visit
            if visit.entered:
                return

    def decisive(self, visit: Visit | None) -> Verdict | None:
        """The one test that accounts for a visit's result, if there is one."""
        while visit:
            if verdict := visit.refusal or visit.test or visit.update:
                return verdict
            if visit.result != "failure":
                if visit.preconditions:
                    return visit.preconditions[0]
                first = visit.children[0] if self.is_series(visit.node) and visit.children else None
                return first.test if first else None
            passes_on = self.chart[visit.node].behaviour.blames_child
            visit = visit.children[-1] if passes_on and visit.children else None
        return None

    def gate(self, visit: Visit, situation: str) -> Reason:
        code = self.own_words(visit.node, situation)
        return self.reason(code, visit.node, gate=visit.gate[0])

    def cut_short(self, began: bool = False) -> Reason:
        if self.course.error:
            culprit = self.course.error[0]
            code = "after_tree_error" if not culprit else "cut_by_error" if began else "after_error"
            return self.reason(code, culprit)
        if not self.tick.status:
            return self.reason("not_yet")
        return self.reason("cut_by_stop" if began else "stopped_first")

    # A node that ran.

    def ran(self, visit: Visit) -> Reason:
        place = self.chart[self.index]
        result = visit.result
        if visit.test:
            return self.reason(f"test_{result}", verdict=visit.test)
        if visit.update:
            return self.reason("ran_failure", verdict=visit.update)
        if place.behaviour.type.is_machine and visit.children:
            return self.machine_ran(visit)
        no_child = "" if visit.children else self.own_words(self.index, "no_child")
        if code := no_child or self.own_words(self.index, result):
            return self.reason(code)
        if visit.children and place.node_type and place.node_type.builtin:
            return self.followed_child(visit, visit.children[-1])
        return self.stepped(visit)

    def followed_child(self, visit: Visit, child: Visit) -> Reason:
        verdict = self.decisive(child)
        situation = "again" if visit.result == "running" else f"child_{child.result}"
        if child.result != "running" and (code := self.own_words(visit.node, situation)):
            return self.reason(code, child.node, verdict=verdict)
        if child.result != visit.result:
            return self.reason(f"made_{visit.result}", child.node)
        if child.result == "running":
            verdict = visit.preconditions[0] if visit.preconditions else verdict
        return self.reason(f"child_{visit.result}", child.node, verdict=verdict)

    def stepped(self, visit: Visit) -> Reason:
        verdict = visit.preconditions[0] if visit.preconditions else None
        if visit.result != "running":
            return self.reason(f"ran_{visit.result}", verdict=verdict if visit.result == "success" else None)
        if visit.entered:
            return self.reason("started", verdict=verdict)
        entry = next((tick for tick, each in self.since_entry(self.index) if each.entered), None)
        if entry is None:
            return self.reason("running", verdict=verdict)
        seconds = self.tick.now - entry.now
        total = self.chart[self.index].node.args.get("seconds")
        if isinstance(total, int | float) and (code := self.own_words(self.index, "time_left")):
            return self.reason(code, seconds=max(0, total - seconds))
        return self.reason("running_for", verdict=verdict, seconds=seconds)

    def machine_ran(self, visit: Visit) -> Reason:
        current = visit.children[-1].node
        if visit.result != "running":
            return self.reason(f"final_{visit.result}", current)
        taken = [verdict for verdict in visit.transitions if verdict.value]
        target = self.state(self.index, self.transition(taken[-1]).target) if taken else 0
        if target:
            return self.moved("moved", target, taken[-1])
        return self.reason("in_state", current)

    def moved(self, prefix: str, target: int, verdict: Verdict) -> Reason:
        transition = self.transition(verdict)
        suffix = "_on_event" if transition.event else f"_on_{transition.on}" if transition.on else ""
        return self.reason(prefix + suffix, target, verdict.node, verdict, event=transition.event)

    # A node that was aborted.

    def aborted(self, abort: Abort) -> Reason:
        by = self.course.visits.get(abort.by)
        if abort.why == "precondition":
            return self.reason("aborted_precondition", abort.by, verdict=by.refusal if by else None)
        if abort.why == "takeover":
            return self.taken_over(abort)
        if abort.why == "transition":
            return self.left_state(abort)
        if abort.why == "score":
            utility = self.nearest(abort, "score")
            child = self.chart.branch(utility.node, self.index) if utility else 0
            verdict = utility.scores.get(child) if utility else None
            return self.reason("aborted_score", child or abort.by, verdict=verdict)
        if abort.why == "error":
            culprit = self.course.error[0] if self.course.error else abort.by
            return self.reason("aborted_error" if culprit else "aborted_tree_error", culprit)
        if abort.why == "finished" and by and by.result in ("success", "failure"):
            return self.reason(f"aborted_by_{by.result}", abort.by)
        if abort.why in ("stop", "reload"):
            return self.reason(f"aborted_{abort.why}")
        known = abort.by and abort.why in ("timeout", "control", "forced", "finished")
        return self.reason(f"aborted_{abort.why}" if known else "aborted", abort.by)

    def nearest(self, abort: Abort, child_key: str) -> Visit | None:
        """The visit of the nearest node at or above the cause of an abort whose children have this key."""
        above = set(self.chart.lineage(self.chart[self.index].parent))
        found = (each for each in self.chart.lineage(abort.by) if each in above)
        fitting = (each for each in found if child_key in self.chart[each].behaviour.type.child_keys)
        return self.course.visits.get(next(fitting, 0))

    def taken_over(self, abort: Abort) -> Reason:
        above = set(self.chart.lineage(self.chart[self.index].parent))
        fork = self.course.visits.get(next((n for n in self.chart.lineage(abort.by) if n in above), 0))
        rivals = [child for child in fork.children if child.row < abort.row] if fork else []
        if fork is None or not rivals:
            return self.reason("aborted")
        rival = rivals[-1]
        if rival.result == "failure" and self.is_series(fork.node):
            return self.reason("aborted_step_failed", rival.node, fork.node, self.decisive(rival))
        if rival.result == "failure":
            return self.reason("aborted_by_attempt", rival.node, fork.node)
        verdict = fork.scores.get(rival.node) or self.decisive(rival)
        return self.reason("aborted_takeover", rival.node, fork.node, verdict)

    def left_state(self, abort: Abort) -> Reason:
        machine = self.nearest(abort, "final")
        taken = next((each for each in machine.transitions if each.value), None) if machine else None
        target = self.state(taken.node, self.transition(taken).target) if taken else 0
        if taken and target:
            return self.moved("aborted_moved", target, taken)
        return self.reason("aborted_transition", abort.by) if abort.by else self.reason("aborted")

    # A node that the tick did not reach.

    def not_reached(self) -> Reason:
        above = (self.course.visits.get(each) for each in self.chart.lineage(self.index))
        visit = next(filter(None, above), None)
        if visit is None:
            return self.cut_short()
        if visit.forced:
            return self.reason("ancestor_forced", visit.node)
        if visit.refusal:
            return self.reason("ancestor_precondition", visit.node, verdict=visit.refusal)
        if visit.gate:
            return self.gate(visit, "closed_above")
        abort = self.course.aborts.get(visit.node)
        if not visit.result or (abort and abort.why == "stop" and visit.result != "running"):
            return self.cut_short()
        child = self.chart.branch(visit.node, self.index)
        behaviour = self.chart[visit.node].behaviour
        if code := self.own_words(visit.node, "ended_above"):
            return self.reason(code, visit.node)
        if code := self.own_words(visit.node, "skipped"):
            return self.reason(code, child, visit.node)
        if behaviour.type.is_machine and visit.children:
            return self.other_state(visit, child)
        if "score" in behaviour.type.child_keys:
            return self.outscored(visit, child)
        if "weight" in behaviour.type.child_keys:
            return self.outdrawn(visit, child)
        if behaviour.marks_child and visit.children:
            return self.passed_over(visit, child)
        live = self.index in self.tick.live_after
        return self.reason("held_by_script" if live else "skipped_by_script", child, visit.node)

    def passed_over(self, visit: Visit, child: int) -> Reason:
        first, last = visit.children[0], visit.children[-1]
        if child < first.node:
            return self.reason(self.own_words(visit.node, "resumed") or "went_on", first.node, visit.node)
        verdict = None if self.is_series(visit.node) and last.result == "running" else self.decisive(last)
        code = self.own_words(visit.node, f"sibling_{last.result}") or "went_on"
        return self.reason(code, last.node, visit.node, verdict)

    def outdrawn(self, visit: Visit, child: int) -> Reason:
        if not self.chart[child].node.weight or not visit.children:
            return self.reason("no_weight", child, visit.node)
        return self.tried_before(visit, child) or self.reason(
            "drawn_first" if visit.entered else "went_on", visit.children[-1].node, visit.node
        )

    def tried_before(self, visit: Visit, child: int) -> Reason | None:
        for _, each in self.since_entry(visit.node):
            if any(tried.node == child for tried in each.children):
                return self.reason(self.own_words(visit.node, "tried") or "went_on", child, visit.node)
            if each.scores:
                break
        return None

    def outscored(self, visit: Visit, child: int) -> Reason:
        scoring = next((each for _, each in self.since_entry(visit.node) if each.scores), None)
        own = scoring.scores.get(child) if scoring else None
        suffix = "" if scoring is visit else "_earlier"
        if own and not _score(own) > 0:
            return self.reason("zero_score" + suffix, child, visit.node, own)
        if not visit.children:
            return self.reason("no_child_left", child, visit.node)
        winner = visit.children[-1].node
        best = scoring.scores.get(winner) if scoring else None
        if tried := self.tried_before(visit, child):
            return tried
        if own is None or best is None or scoring is None:
            return self.reason("went_on", winner, visit.node)
        tied = _score(best) == _score(own) and winner < child
        code = "outscored" if _score(best) > _score(own) else "tied" if tied else "margin"
        if code == "margin" and winner != next((c.node for c in scoring.children if c.was_live), 0):
            return self.reason("went_on", winner, visit.node)
        return self.reason(code + suffix, winner, visit.node, own, score=own.value, best=best.value)

    def other_state(self, visit: Visit, child: int) -> Reason:
        current = visit.children[-1].node
        wanted = self.chart[child].id
        ways_in = [each for each in visit.transitions if self.transition(each).target == wanted]
        taken = [each for each in ways_in if each.value]
        if taken and self.transition(taken[-1]).on:
            return self.reason("state_next", child, visit.node)
        if taken:
            return self.reason("state_passed", child, visit.node)
        if ways_in:
            return self.reason("state_refused", current, visit.node, ways_in[-1])
        sources = (ANY_STATE, self.chart[current].id)
        transitions = self.chart[visit.node].node.transitions
        ways = [each for each in transitions if each.target == wanted and each.source in sources]
        if transitions and not ways:
            return self.reason("state_no_way", current, visit.node)
        heard = {name for name, _ in self.tick.events}
        if len(ways) == 1 and ways[0].event and ways[0].event not in heard:
            return self.reason("state_awaits_event", current, visit.node, event=ways[0].event)
        return self.reason("state_other", current, visit.node)


def _score(verdict: Verdict) -> float:
    try:
        return float(verdict.value)
    except (TypeError, ValueError):
        return 0.0
