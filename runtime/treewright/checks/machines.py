"""A state machine's transitions, and the states that they can reach."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from treewright.builtin_types import present_children
from treewright.checks.findings import Finding, softened, warning
from treewright.checks.names import Names, Site
from treewright.model import ANY_STATE, Node, Transition
from treewright.phrases import Phrase
from treewright.problems import did_you_mean


def check_transitions(machine: Node, site: Site, names: Names) -> Iterator[Finding]:
    states = {child.id: child for child in machine.children}
    absent = states.keys() - {child.id for child in present_children(machine)}
    for number, transition in enumerate(machine.transitions, 1):
        findings = _check_transition(transition, f"transitions.{number}", states, site, names)
        yield from softened(findings) if {transition.source, transition.target} & absent else findings


def _check_transition(
    transition: Transition, field: str, states: Mapping[str, Node], site: Site, names: Names
) -> Iterator[Finding]:
    for key, end in (("from", transition.source), ("to", transition.target)):
        if end in states or (key, end) == ("from", ANY_STATE):
            continue
        if end in ("", ANY_STATE):
            yield Finding(
                f"{field}.{key}", Phrase('"{key}" should be the id of one of the machine\'s states', key=key)
            )
        else:
            named = next((state.id for state in states.values() if state.name == end), "")
            hint = (
                Phrase('; use its id, "{named}"', named=named)
                if named
                else did_you_mean(end, list(states)[:500])
            )
            hint = hint or Phrase("; a state is a direct child of the machine")
            yield Finding(
                f"{field}.{key}", Phrase('the machine has no state with the id "{end}"', end=end) + hint
            )
    if transition.on not in ("", "success", "failure"):
        yield Finding(
            f"{field}.on", Phrase('"on" should be "success" or "failure", not "{on}"', on=transition.on)
        )
    if not (transition.event or transition.on or transition.when.strip() or transition.unread):
        yield Finding(
            field, Phrase('nothing triggers this transition; give it an "event", an "on" or a "when"')
        )
    if transition.event and (doubt := names.event_doubt(transition.event)):
        yield warning(f"{field}.event", doubt)
    for key, source in (("when", transition.when), ("action", transition.action)):
        if source.strip():
            yield from names.check(source, f"{field}.{key}", site)


def _is_held(transition: Transition, state: str) -> bool:
    return transition.source == ANY_STATE and transition.target == state


def dead_parts(machine: Node, results: Mapping[str, frozenset[str]]) -> Iterator[tuple[Node, Finding]]:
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
