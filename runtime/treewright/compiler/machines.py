"""Writes the step of a state machine. `_k` is the number of its current state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from treewright.compiler.emitter import Emitter
from treewright.compiler.scripts import Gives
from treewright.compiler.step import Step
from treewright.compiler.takeover import make_way
from treewright.lua.literals import lua_comment, lua_string
from treewright.model import ANY_STATE, Transition


class _Arrow(NamedTuple):
    # Its place, from 1, in the node's `transitions`, and among those whose states are present.
    number: int
    kept_number: int
    transition: Transition
    source: Step | None
    target: Step


def first_state(code: Emitter, step: Step) -> str:
    first = step.children[0].index if step.children else 0
    if not step.keep_slot:
        return str(first)
    wanted = f"{code.arg(step, 'resume')} and " if step.lua_args else ""
    return f"{wanted}_a[{step.keep_slot}] or {first}"


def _arrows(step: Step) -> list[_Arrow]:
    states = {child.node.id: child for child in step.children}
    arrows: list[_Arrow] = []
    for number, transition in enumerate(step.node.transitions, 1):
        source, target = states.get(transition.source), states.get(transition.target)
        if target and (source or transition.source == ANY_STATE):
            arrows.append(_Arrow(number, len(arrows) + 1, transition, source, target))
    return arrows


def ordered_events(step: Step) -> list[str]:
    """The events that each get a search of their own."""
    transitions = [arrow.transition for arrow in _arrows(step)] if step.node.transitions else []
    return [each.event for each in transitions if each.event and not each.on]


def _search_for_each_event(code: Emitter, step: Step, arrows: Sequence[_Arrow]) -> None:
    out = code.out
    if not ordered_events(step):
        _search(code, step, arrows)
        return
    out.add("local _at")
    out.add(f"if _a.seen then _at, _e = _rt.next_event(_a, {step.index}, 0) end")
    out.open("repeat")
    _search(code, step, arrows)
    out.open("if _at then")
    out.add("_taken, _held = false, false")
    out.add(f"_at, _e = _rt.next_event(_a, {step.index}, _at)")
    out.close()
    out.close("until not _at")


def _search(code: Emitter, step: Step, arrows: Sequence[_Arrow]) -> None:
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
        if has_when and not code.open_if(step, f"{field}.when", transition.when, code.names(step)):
            code.script(step, f"{field}.when", transition.when, Gives.VALUE, explains=True)
            out.open("if _v then")
        if not source:
            out.open(f"if _k == {target.index} then")
            out.add("_held = true")
            out.turn("else")
        _take(code, step, arrow)
        if not source:
            out.close()
        if has_when and code.watched:
            out.turn("else")
            code.trace("transition", step, str(kept_number), "false")
        if has_when:
            out.close()
        out.close()

    code.each(arrows, write, "_k, _e, _taken, _held", lambda _: "not _taken")


def _take(code: Emitter, step: Step, arrow: _Arrow) -> None:
    code.trace("transition", step, str(arrow.kept_number), "true")
    if not arrow.transition.on:
        code.out.add(f'_rt.abort(_a, _k, {step.index}, "transition")')
    if arrow.transition.action.strip():
        make_way(code, step)
        code.script(step, f"transitions.{arrow.number}.action", arrow.transition.action)
    code.out.add(f"_taken, _k, _a[{step.slot}] = true, {arrow.target.index}, {arrow.target.index}")


def _state_machine(code: Emitter, step: Step) -> None:
    out, arrows = code.out, _arrows(step)
    if not step.children:
        out.add('_r = "failure"')
        return

    def run(state: Step) -> None:
        code.out.open(f"if _k == {state.index} then")
        code.child(state)
        code.out.close()

    out.add("local _e, _taken, _held")
    _search_for_each_event(code, step, [arrow for arrow in arrows if not arrow.transition.on])
    code.each(
        step.children, run, "_r, _k", lambda group: f"_k >= {group[0].index} and _k <= {group[-1].index}"
    )
    out.open('if _r ~= "running" then')
    out.add("_e, _taken, _held = _r, false, false")
    _search(code, step, [arrow for arrow in arrows if arrow.transition.on])
    out.add('_r = not _taken and _n[_k].final and _e or "running"')
    out.close()


STEPS = {"state_machine": _state_machine}
