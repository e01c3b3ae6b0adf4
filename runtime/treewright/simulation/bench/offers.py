"""All that can be set on the bench, with the declarations to choose values by."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from treewright.bundle import Bundle
from treewright.checks.arguments import is_allowed
from treewright.enums import resolved
from treewright.model import ArgSpec, Json
from treewright.parameters import parameter_demands
from treewright.project import Member, Project
from treewright.simulation.bench.needs import Needs
from treewright.simulation.bench.owner import METHOD, StandInOwner
from treewright.worlds.info import declared_events

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}


@dataclass(frozen=True, slots=True)
class Offer:
    # "owner", "outcomes", "params", "blackboard" or "events", as in a scenario's step, and the key there.
    part: str
    key: str
    # An argument's type, "object", or the kind of a node type.
    type: str = "any"
    # Whether the tree names it.
    used: bool = True
    doc: str = ""
    choices: tuple[Json, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    optional: bool = False
    # Of a node type: whether a node file has code for it.
    has_code: bool = False
    # What a value must meet, where that is declared.
    spec: ArgSpec | None = None


def fits(offer: Mapping[str, Json], value: Json) -> bool:
    """Whether a value suits an offer, as the preview tells it."""
    if offer["part"] == "outcomes" and isinstance(value, dict):
        if isinstance(turns := value.get("in_turn"), list):
            return all(fits(offer, each) for each in turns)
        if "after_seconds" in value:
            return fits(offer, value.get("result"))
    if offer["type"] == "object":
        return isinstance(value, dict) or (value is None and offer["optional"])
    if offer["spec"] is None or (value is None and offer["optional"]):
        return True
    spec = ArgSpec(**offer["spec"])
    # Lua has one empty table for both.
    return is_allowed([] if spec.many and value == {} else value, spec)


def offers_of(bundle: Bundle, needs: Needs, owner: StandInOwner, kinds: Mapping[str, str]) -> list[Offer]:
    project = bundle.project
    events = dict.fromkeys(needs.events, "") | (declared_events(project) or {})
    offers = [Offer("events", it, used=it in needs.events, doc=events[it]) for it in sorted(events)]
    offers += _members(project, needs, owner)
    for name in sorted(needs.types & kinds.keys()):
        if node_type := project.node_type(name):
            offers.append(
                Offer("outcomes", name, kinds[name], doc=node_type.doc, has_code=bool(node_type.file))
            )
    offers += (_declared("params", name, it.narrowest) for name, it in parameter_demands(bundle).items())
    blackboard: dict[str, Json] = {}
    for tree in (bundle.trees[bundle.main], *bundle.trees.values()):
        blackboard = tree.blackboard | blackboard
    offers += (
        _declared("blackboard", key, ArgSpec(_TYPES.get(type(it), "any")))
        for key, it in sorted(blackboard.items())
    )
    return offers


def _declared(part: str, key: str, spec: ArgSpec, used: bool = True, optional: bool = False) -> Offer:
    kind = "any" if spec.many else spec.type
    choices = () if spec.many else spec.choices
    needs_value = spec.required or spec.default is not None or part in ("owner", "outcomes")
    demand = replace(spec, default=None, required=needs_value, doc="", extra={}, translations={})
    return Offer(part, key, kind, used, spec.doc, choices, spec.minimum, spec.maximum, optional, spec=demand)


def _public(members: Mapping[str, Member]) -> set[str]:
    return {name for name, member in members.items() if not member.is_internal(name)}


def _members(project: Project, needs: Needs, owner: StandInOwner) -> Iterator[Offer]:
    used = needs.fields | needs.methods
    paths = used | _public(owner.declared.fields) | _public(owner.declared.methods)
    for path in [*paths]:
        if members := owner.class_of(path):
            inner = {f"{path}.{name}" for name in _public(members.fields)}
            paths |= inner
            # A script that names none of an object's fields may read any, through a variable.
            if path in used and not inner & used:
                used = used | {each for each in inner if owner.class_of(each) is None}
    for path in sorted(paths, key=lambda path: path.split(".")):
        is_method = path in needs.methods or path in owner.declared.methods or path in owner.methods
        if is_method and path not in owner.methods:
            continue
        member = owner.member(path) or Member()
        part, key = ("outcomes", METHOD + path) if is_method else ("owner", path)
        if owner.class_of(path):
            yield Offer(part, key, "object", path in used, member.doc, optional=member.optional)
        else:
            yield _declared(part, key, resolved(member, project), path in used, member.optional)
