"""A state machine's transitions, and the states that they can reach."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from treewright.checks.names import Names, Site
from treewright.findings import Finding, softened, warning
from treewright.model import ANY_STATE, Node, Transition
from treewright.nodes import present_children
from treewright.phrases import Phrase
from treewright.problems import did_you_mean


def check_transitions(machine: Node, site: Site, names: Names) -> Iterator[Finding]:
    states = {child.id: child for child in machine.children}
    absent = states.keys() - {child.id for child in present_children(machine, names.project.own_types)}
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
