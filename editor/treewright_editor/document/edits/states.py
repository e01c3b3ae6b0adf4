"""A state's transitions go with it.

They belong to its machine, so a state that is away from there (on the clipboard, detached, or moved) holds
them under a key of its own, where they do nothing. Each returns once both its ends are in one machine.
A first state remembers its machine there too.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from treewright.files import node_from_json, node_to_json
from treewright.model import ANY_STATE, AS_STATE, Json, Node, Transition
from treewright.nodes import is_machine
from treewright_editor.document.document import Document
from treewright_editor.document.edits.links import remapped
from treewright_editor.document.undo.operations import SetChildren, SetNodeField

# On each transition: the place that it had in its machine's list.
_PRIORITY = "x-priority"
# Beside the transitions: the machine that the state was first in, then the first states that left before it.
_FIRST = "x-first-of"


def _held(node: Node) -> tuple[list[Transition], bool]:
    """Its transitions, and whether it was final."""
    if not isinstance(data := node.extra.get(AS_STATE), dict):
        return [], False
    holder = node_from_json(data | {"id": "holder", "type": "state_machine"})[0]
    return holder.transitions, holder.final


def _first_of(node: Node) -> list[str]:
    data = node.extra.get(AS_STATE)
    ids = data.get(_FIRST) if isinstance(data, dict) else None
    return [str(each) for each in ids] if isinstance(ids, list) else []


def _holding(
    node: Node, transitions: list[Transition], final: bool = False, first_of: Sequence[str] = ()
) -> dict[str, Json]:
    """The node's `extra` with these in place of what it held."""
    data = node_to_json(Node("", "", transitions=transitions, final=final))
    data = {key: data[key] for key in ("transitions", "final") if key in data}
    if first_of:
        data[_FIRST] = list(first_of)
    return {key: value for key, value in node.extra.items() if key != AS_STATE} | (
        {AS_STATE: data} if data else {}
    )


def luggage(document: Document, nodes: Iterable[Node]) -> dict[str, dict[str, Json]]:
    """The `extra` that each of the states among these nodes must have to leave its machine."""
    parents = {node.id: document.parent(node.id) for node in nodes}
    machines = {key: up for key, up in parents.items() if up and is_machine(up)}
    taken = {key: _held(document.node(key))[0] for key in machines}
    for machine in {machine.id: machine for machine in machines.values()}.values():
        for priority, each in enumerate(machine.transitions):
            if holder := next((end for end in (each.target, each.source) if end in taken), None):
                taken[holder].append(replace(each, extra=each.extra | {_PRIORITY: priority}))
    extras = {}
    for key, machine in machines.items():
        state = document.node(key)
        first_of = _first_of(state)
        if state is machine.children[0]:
            first_of = [machine.id, *(top.id for top in document.tops() if machine.id in _first_of(top))]
        extras[key] = _holding(state, taken[key], state.final, first_of)
    return extras


def returning_first(machine: Node, arriving: Iterable[Node]) -> Node | None:
    """The one among the nodes that was this machine's first state, unless an earlier one is back."""
    claims = [(ids, node) for node in arriving if (ids := _first_of(node))[:1] == [machine.id]]
    present = {state.id for state in machine.children[:1]}
    claims = [(ids, node) for ids, node in claims if present.isdisjoint(ids[1:])]
    return min(claims, key=lambda claim: len(claim[0]))[1] if claims else None


def restore_first(document: Document, machine: Node, arrived: Iterable[Node]) -> None:
    """Before `unpack`, when nobody chose a place for the nodes."""
    if first := returning_first(machine, arrived):
        others = [state for state in machine.children if state is not first]
        document.apply(SetChildren(document, machine, [first, *others]))


def pack(document: Document, nodes: Iterable[Node]) -> None:
    """Before the nodes are unlinked."""
    for key, extra in luggage(document, nodes).items():
        document.apply(SetNodeField(document.node(key), "extra", extra))


def unpack(document: Document, machine: Node) -> None:
    """After nodes were linked to `machine`, which may be any node."""
    if not is_machine(machine):
        return
    ends = {ANY_STATE, *(state.id for state in machine.children)}
    arriving: list[Transition] = []
    for state in [state for state in machine.children if AS_STATE in state.extra]:
        held, final = _held(state)
        arriving += [each for each in held if {each.source, each.target} <= ends]
        waiting = [each for each in held if not {each.source, each.target} <= ends]
        first_of = _first_of(state)
        is_away = first_of and first_of[0] != machine.id and first_of[0] in document
        document.apply(
            SetNodeField(state, "extra", _holding(state, waiting, False, first_of if is_away else ()))
        )
        document.apply(SetNodeField(state, "final", state.final or final))
    transitions, present = list(machine.transitions), set(map(_trigger, machine.transitions))
    for each in sorted(arriving, key=_priority):
        # A copy must not take over from its original.
        place = len(transitions) if _trigger(each) in present else _priority(each)
        extra = {key: value for key, value in each.extra.items() if key != _PRIORITY}
        transitions.insert(place, replace(each, extra=extra))
    document.apply(SetNodeField(machine, "transitions", transitions))


def _priority(transition: Transition) -> int:
    priority = transition.extra.get(_PRIORITY)
    return priority if isinstance(priority, int) else 0


def _trigger(transition: Transition) -> tuple[str, ...]:
    return transition.source, transition.event, transition.on, transition.when


def renew(nodes: Iterable[Node], ids: Mapping[str, str]) -> None:
    """Follows a change of ids, in nodes that are in no document. A copy was never a first state."""
    for node in nodes:
        if AS_STATE in node.extra:
            held, final = _held(node)
            node.extra = _holding(node, remapped(held, ids), final, _first_of(node) if node.id in ids else ())


def keep_for(parent: Node, copies: Sequence[Node]) -> None:
    """Leaves copies, which still have their originals' ids, only what they can use under `parent`."""
    present = {state.id for state in parent.children}
    own = {ANY_STATE, *(copy.id for copy in copies)}

    def is_of_use(each: Transition) -> bool:
        # What leads from another state to an original that is still there would never reach the copy.
        leads_in = each.source in present and each.target not in present
        return (each.target in own or each.target in present) and (each.source in own or leads_in)

    for copy in copies:
        if AS_STATE in copy.extra:
            held, final = _held(copy) if is_machine(parent) else ([], False)
            first_of = _first_of(copy) if parent.id in _first_of(copy) else []
            copy.extra = _holding(copy, list(filter(is_of_use, held)), final, first_of)
