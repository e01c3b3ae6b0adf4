"""The entries of a file's `conflicts`: what each side wanted, where a merge could not have both."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from treewright.merging.flat import Flat, Parent, Top
from treewright.merging.values import ABSENT, Field
from treewright.model import Json


class Side(StrEnum):
    OURS = "ours"
    THEIRS = "theirs"


@dataclass(frozen=True, slots=True)
class Conflict:
    """The kinds, and what each side's value is:

    field    the value of `field`, in the node or else in the tree or project
    move     the node's place
    order    the ids of the node's children
    child    the id of the node's only child, or with no node that of the root
    removal  for the side that removed the branch, {"remove": ids, "return": {id: place}}; else absent
    unknown  an entry that cannot be read, and can only be dismissed
    """

    kind: str
    node_id: str = ""
    field: Field = ()
    ours: Json = ABSENT
    theirs: Json = ABSENT
    base: Json = ABSENT

    def value(self, side: Side) -> Json:
        return self.ours if side is Side.OURS else self.theirs

    def to_json(self) -> dict[str, Json]:
        where = {"kind": self.kind, "node": self.node_id, "field": list(self.field)}
        values = {"base": self.base, "ours": self.ours, "theirs": self.theirs}
        return {k: v for k, v in where.items() if v} | {k: v for k, v in values.items() if v is not ABSENT}


def place_to_json(flat: Flat, node_id: str) -> dict[str, Json]:
    parent = flat.parents[node_id]
    if isinstance(parent, Top):
        return {"top": parent.value}
    index = flat.children[parent].index(node_id)
    return {"parent": parent, "index": index} | ({"after": flat.children[parent][index - 1]} if index else {})


def parent_in(place: dict[str, Json]) -> Parent:
    return Top(place["top"]) if "top" in place else str(place["parent"])


def _is_ids(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_place(value: Json) -> bool:
    if not isinstance(value, dict) or "top" in value:
        return value in ({"top": "root"}, {"top": "loose"})
    return isinstance(value.get("parent"), str) and type(value.get("index")) is int


def _is_removal(value: Json) -> bool:
    if value is ABSENT:
        return True
    places = value.get("return", {}) if isinstance(value, dict) else None
    return isinstance(places, dict) and all(map(_is_place, places.values())) and _is_ids(value.get("remove"))


_VALID: dict[str, Callable[[Json], bool]] = {
    "field": lambda value: True,
    "move": _is_place,
    "order": _is_ids,
    "child": lambda value: isinstance(value, str),
    "removal": _is_removal,
}


def conflicts_of(entries: Iterable[Json]) -> list[Conflict]:
    """One for each entry of a tree's or a project's `conflicts`, whatever has been typed there."""
    return [_conflict(entry) or Conflict("unknown", base=entry) for entry in entries]


def _conflict(entry: Json) -> Conflict | None:
    if not isinstance(entry, dict):
        return None
    kind, node_id, field = str(entry.get("kind")), entry.get("node", ""), entry.get("field", [])
    ours, theirs, base = (entry.get(key, ABSENT) for key in ("ours", "theirs", "base"))
    if kind not in _VALID or not (_VALID[kind](ours) and _VALID[kind](theirs)):
        return None
    if not isinstance(node_id, str) or not _is_ids(field) or bool(field) != (kind == "field"):
        return None
    if field[:1] in (["id"], ["children"], ["format"], ["root"], ["loose"]) or len(field) > 100:
        return None
    return Conflict(kind, node_id, tuple(field), ours, theirs, base)
