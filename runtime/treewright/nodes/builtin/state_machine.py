"""The state machine. Its mark is the number of its current state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from treewright.findings import Finding, warning
from treewright.lua.literals import lua_comment, lua_string
from treewright.model import ANY_STATE, ArgSpec, Json, Node, Transition
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import Code, Gives, Handover
from treewright.nodes.quiet import AWAKE, Quiet
from treewright.nodes.results import (
    ANY_RESULT,
    RUNNING,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind
from treewright.phrases import Phrase


@built_in(
    150, "state_machine", Kind.CONTROL, "State machine", "One state at a time",
    "Runs one child, its current state, and moves between them by transitions.",
    args={"resume": ArgSpec("boolean", False, doc="After an interruption, go on in the same state.")},
    own_keys=("transitions",), child_keys=("final",), details={"resume": "Resumes its last state"},
)  # fmt: skip
class StateMachine(Behaviour):
    has_memory = marks_child = True

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        finals = (state.results for state in children if state.node.final)
        return RUNNING.union(*finals) if children else ANY_RESULT

    def keeps(self, use: NodeUse) -> bool:
        return use.may_be("resume", True)

    has_exit = keeps

    def row(self, use: NodeUse) -> dict[str, Json]:
        events = _ordered_events(use)
        return {"events": dict.fromkeys(events, True)} if events else {}

    def first_mark(self, code: Code, use: NodeUse) -> str:
        first = use.children[0].index if use.children else 0
        if not use.keep_slot:
            return str(first)
        wanted = f"{code.arg(use, 'resume')} and " if use.lua_args else ""
        return f"{wanted}_a[{use.keep_slot}] or {first}"

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        out, arrows = code.out, _arrows(use)
        if not use.children:
            out.add('_r = "failure"')
            return

        def run(state: NodeUse) -> None:
            code.out.open(f"if _k == {state.index} then")
            code.child(state)
            code.out.close()

        out.add("local _e, _taken, _held")
        _search_for_each_event(code, use, [arrow for arrow in arrows if not arrow.transition.on])
        code.each(
            use.children, run, "_r, _k", lambda group: f"_k >= {group[0].index} and _k <= {group[-1].index}"
        )
        out.open('if _r ~= "running" then')
        out.add("_e, _taken, _held = _r, false, false")
        _search(code, use, [arrow for arrow in arrows if arrow.transition.on])
        out.add('_r = not _taken and _n[_k].final and _e or "running"')
        out.close()

    def write_exit(self, code: Code, use: NodeUse) -> None:
        if use.keep_slot:
            code.out.add(f'_a[{use.keep_slot}] = _e == "aborted" and _k')

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        """A transition that waits for neither an event nor a result is tested at every tick."""
        tested = {source for _, _, each, source, _ in _arrows(use) if not (each.event or each.on)}
        if None in tested:
            return AWAKE
        return quiet.by_mark(
            use, {state: AWAKE if state in tested else quiet.runs(state) for state in use.children}
        )

    def check_branches(self, node: Node, children: Sequence[Branch]) -> Iterator[tuple[Node, Finding]]:
        return _dead_parts(node, {state.node.id: state.results for state in children})

    def surely_tried(self, children: Sequence[Branch]) -> Sequence[Branch]:
        return children[:1]


class _Arrow(NamedTuple):
    # Its place, from 1, in the node's `transitions`, and among those whose states are present.
    number: int
    kept_number: int
    transition: Transition
    source: NodeUse | None
    target: NodeUse


def _arrows(use: NodeUse) -> list[_Arrow]:
    states = {child.node.id: child for child in use.children}
    arrows: list[_Arrow] = []
    for number, transition in enumerate(use.node.transitions, 1):
        source, target = states.get(transition.source), states.get(transition.target)
        if target and (source or transition.source == ANY_STATE):
            arrows.append(_Arrow(number, len(arrows) + 1, transition, source, target))
    return arrows


def _ordered_events(use: NodeUse) -> list[str]:
    """The events that each get a search of their own."""
    transitions = [arrow.transition for arrow in _arrows(use)] if use.node.transitions else []
    return [each.event for each in transitions if each.event and not each.on]


def _search_for_each_event(code: Code, use: NodeUse, arrows: Sequence[_Arrow]) -> None:
    out = code.out
    if not _ordered_events(use):
        _search(code, use, arrows)
        return
    out.add("local _at")
    out.add(f"if _a.seen then _at, _e = _rt.next_event(_a, {use.index}, 0) end")
    out.open("repeat")
    _search(code, use, arrows)
    out.open("if _at then")
    out.add("_taken, _held = false, false")
    out.add(f"_at, _e = _rt.next_event(_a, {use.index}, _at)")
    out.close()
    out.close("until not _at")


def _search(code: Code, use: NodeUse, arrows: Sequence[_Arrow]) -> None:
    """Take the first that matches. `_taken` says that one was; `_held` that the state outranks `*`.

    `_e` is the state's result in the search by `on`, and in the others the event whose turn it is.
    """

    def write(arrow: _Arrow) -> None:
        out, (number, kept_number, transition, source, target) = code.out, arrow
        field = f"transitions.{number}"
        tests = [f"_k == {source.index}" if source else "not _held", "not _taken"]
        tests += [f'_e == "{transition.on}"'] if transition.on else []
        if transition.event:
            event = lua_string(transition.event)
            tests.append(f"_a.seen and _a.seen[{event}] ~= nil" if transition.on else f"_e == {event}")
        out.add(lua_comment(f"{source.node.label if source else 'any state'} -> {target.node.label}"))
        out.open(f"if {' and '.join(tests)} then")
        has_when = bool(transition.when.strip())
        if has_when and not code.open_if(use, f"{field}.when", transition.when, code.names(use)):
            code.script(use, f"{field}.when", transition.when, Gives.VALUE, explains=True)
            out.open("if _v then")
        if not source:
            out.open(f"if _k == {target.index} then")
            out.add("_held = true")
            out.turn("else")
        _take(code, use, arrow)
        if not source:
            out.close()
        if has_when and code.watched:
            out.turn("else")
            code.trace("transition", use, str(kept_number), "false")
        if has_when:
            out.close()
        out.close()

    code.each(arrows, write, "_k, _e, _taken, _held", lambda _: "not _taken")


def _take(code: Code, use: NodeUse, arrow: _Arrow) -> None:
    code.trace("transition", use, str(arrow.kept_number), "true")
    if not arrow.transition.on:
        code.out.add(f'_rt.abort(_a, _k, {use.index}, "transition")')
    if arrow.transition.action.strip():
        code.make_way(use)
        code.script(use, f"transitions.{arrow.number}.action", arrow.transition.action)
    code.out.add(f"_taken, _k, _a[{use.slot}] = true, {arrow.target.index}, {arrow.target.index}")


def _is_held(transition: Transition, state: str) -> bool:
    return transition.source == ANY_STATE and transition.target == state


def _dead_parts(machine: Node, results: Mapping[str, frozenset[str]]) -> Iterator[tuple[Node, Finding]]:
    """Transitions that are never taken, and states that are never reached.

    `results` has what each present state may return, by id and in order.
    """
    exits: defaultdict[str, list[str]] = defaultdict(list)
    certain: dict[tuple[str, str, str], int] = {}
    for number, each in enumerate(machine.transitions, 1):
        if each.target not in results or (each.source != ANY_STATE and each.source not in results):
            continue
        rivals = [
            (source, event, each.on) for source in (each.source, ANY_STATE) for event in (each.event, "")
        ]
        numbers = (certain[rival] for rival in rivals if rival in certain)
        # A match from `*` to the current state is not taken, and leaves that state's own transitions open.
        earlier = next((n for n in numbers if not _is_held(machine.transitions[n - 1], each.source)), None)
        if earlier is not None:
            message = Phrase(
                "this is never taken, as transitions.{earlier} always matches first; reorder them",
                earlier=earlier,
            )
            yield machine, warning(f"transitions.{number}", message)
        elif each.on and each.on not in results.get(each.source, (each.on,)):
            message = Phrase(
                'this is never taken, as its state never ends in {on}; use an "event" or a "when"', on=each.on
            )
            yield machine, warning(f"transitions.{number}.on", message)
        elif not each.when.strip() and (each.event or each.on):
            certain[each.source, each.event, each.on] = number
        exits[each.source].append(each.target)
    reached = {*list(results)[:1], *exits[ANY_STATE]}
    pending = list(reached)
    while pending:
        fresh = set(exits[pending.pop()]) - reached
        reached |= fresh
        pending += fresh
    for state in machine.children:
        if state.id in results and state.id not in reached:
            yield (
                state,
                warning("", Phrase("this state cannot be reached; add a transition to it from one that can")),
            )
