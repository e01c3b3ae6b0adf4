"""Merging the saved keys of a node, a tree or a project."""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

from treewright.files.json.fields import LINES, WRONG, lines_to_json
from treewright.files.usage import NODE_SCRIPTS
from treewright.merging.lines import merge_lines
from treewright.model import Json
from treewright.orders import merge_orders, surviving

Field: TypeAlias = tuple[str, ...]


class _Absent(Enum):
    ABSENT = "absent"


# The value of a key that is not there, which is not the same as null.
ABSENT: Json = _Absent.ABSENT


def _patterns(text: str) -> list[Field]:
    return [tuple(word.split(".")) for word in text.split()]


_TEXTS = _patterns(
    "note handlers.* args.*.lua params.*.doc transitions.*.when transitions.*.action events.* owner.*.*.doc "
    "types.*.doc types.*.args.*.doc types.*.args.*.default.lua modules.*.source "
    + " ".join(f"{script} types.*.{script}" for script in NODE_SCRIPTS)
)
# Objects that are left out when they are empty, and lists that are sets.
_TABLES = _patterns(
    "args blackboard params handlers modules types types.*.args owner owner.* events drivers settings enums"
    " presets dismissed "
    + " ".join(
        f"{holder}.translations{part}"
        for holder in ("types.*", "types.*.args.*", "params.*")
        for part in ("", ".*", ".*.choices")
    )
)
_SETS = _patterns("lua globals enums.* params.*.choices types.*.args.*.choices")


def _is_among(field: Field, patterns: list[Field]) -> bool:
    return any(
        len(pattern) == len(field) and all(p in ("*", f) for p, f in zip(pattern, field, strict=True))
        for pattern in patterns
    )


def fingerprint(value: Json) -> str:
    """Equal for values that are the same to Lua: 1, 1.0 and true all differ, and keys have no order."""
    return "" if value is ABSENT else json.dumps(value, sort_keys=True)


def same(one: Json, other: Json) -> bool:
    # Comparing `repr`s settles most cases, at a fraction of the cost.
    return repr(one) == repr(other) or (one == other and fingerprint(one) == fingerprint(other))


def as_lines(field: Field, value: Json) -> list[str] | None:
    """The lines of a script or a note. None for any other field or value."""
    text: Json = LINES.take("" if value is ABSENT else value) if _is_among(field, _TEXTS) else WRONG
    return None if text is WRONG else text.split("\n") if text else []


def as_tables(field: Field, *values: Json) -> list[dict[str, Json]] | None:
    """The values as objects, if it makes sense to take them key by key."""
    tables: list[Json] = [{} if value is ABSENT and _is_among(field, _TABLES) else value for value in values]
    if not all(isinstance(table, dict) for table in tables):
        return None
    # An expression and plain data are different things, whatever their keys.
    return tables if len({table.keys() == {"lua"} for table in tables}) == 1 or len(field) < 2 else None


class FieldClash(NamedTuple):
    """A field that both sides changed. Each side's value includes those edits of the other's that fit."""

    field: Field
    ours: Json
    theirs: Json
    base: Json


def merge_keys(
    base: dict[str, Json],
    ours: dict[str, Json],
    theirs: dict[str, Json],
    clashes: list[FieldClash],
    at: Field = (),
) -> dict[str, Json]:
    """The merged object, with ours wherever a clash is added to `clashes`."""
    merged = {}
    for key in merge_orders(list(base), list(ours), list(theirs), ours.keys() | theirs.keys())[0]:
        versions = [side.get(key, ABSENT) for side in (base, ours, theirs)]
        if (value := _merge_value((*at, key), versions, clashes)) is not ABSENT:
            merged[key] = value
    return merged


def _merge_value(field: Field, versions: list[Json], clashes: list[FieldClash]) -> Json:
    base, ours, theirs = versions
    if same(ours, theirs) or same(base, theirs):
        return ours
    if same(base, ours):
        return theirs
    if base is ABSENT and len(field) == 2 and field[0] == "types" and same(_bare(ours), _bare(theirs)):
        # Two imports declare one type, each with the arguments that its own trees use.
        versions = [_bare(ours), ours, theirs]
    if tables := as_tables(field, *versions):
        return merge_keys(tables[0], tables[1], tables[2], clashes, field)
    lines = [each for value in versions if (each := as_lines(field, value)) is not None]
    lists: list[Json] = [[] if value is ABSENT else value for value in versions]
    if len(lines) == 3 and ours is not ABSENT and theirs is not ABSENT:
        ours, theirs = (lines_to_json("\n".join(each)) for each in merge_lines(*lines))
    elif all(isinstance(each, list) for each in lists):
        if _is_among(field, _SETS) or (field == ("always",) and not _rewrite_one_rule(*lists)):
            ours = theirs = merge_sets(*lists)
        elif field == ("transitions",) and all(isinstance(item, dict) for each in lists for item in each):
            ours, theirs = _merge_transitions(*lists)
    if not same(ours, theirs):
        clashes.append(FieldClash(field, ours, theirs, base))
    return ours


def _rewrite_one_rule(base: list[Json], ours: list[Json], theirs: list[Json]) -> bool:
    """Rules have no ids. One that both sides lack, while either has a new one of its own, was fought over."""
    is_gone = any(rule not in ours and rule not in theirs for rule in base)
    return is_gone and any((rule in ours) != (rule in theirs) for rule in ours + theirs if rule not in base)


def _bare(node_type: Json) -> Json:
    return with_field(node_type, ("args",), ABSENT) if isinstance(node_type, dict) else node_type


def merge_sets(base: Sequence[Json], ours: Sequence[Json], theirs: Sequence[Json]) -> list[Json]:
    items = {fingerprint(item): item for item in (*theirs, *ours)}
    was, mine, other = (list(dict.fromkeys(map(fingerprint, side))) for side in (base, ours, theirs))
    return [items[key] for key in merge_orders(was, mine, other, surviving(was, mine, other))[0]]


def pair_up(
    old: Sequence[Json], new: Sequence[Json], *likenesses: Callable[[Json], Hashable]
) -> dict[int, int]:
    """For items that have no ids: the old index of each new one that has a match, by each test in turn."""
    pairs: dict[int, int] = {}
    for likeness in likenesses:
        taken = set(pairs.values())
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(old):
            if index not in taken:
                waiting[likeness(item)].append(index)
        for index, item in enumerate(new):
            if index not in pairs and (alike := waiting.get(likeness(item))):
                pairs[index] = alike.popleft()
    return pairs


def pair_transitions(old: Sequence[dict[str, Json]], new: Sequence[dict[str, Json]]) -> dict[int, int]:
    def by(*keys: str) -> Callable[[Json], str]:
        return lambda transition: fingerprint([transition.get(key) for key in keys])

    trigger = ("event", "on", "when")
    likenesses = by("from", "to", *trigger), by("from", "to", "event", "on"), by("from", "to")
    return pair_up(old, new, fingerprint, *likenesses, by("from", *trigger), by("to", *trigger))


def _keyed(base: list[Json], side: list[Json]) -> Iterator[tuple[str, Json]]:
    pairs = pair_transitions(base, side)
    seen: defaultdict[str, int] = defaultdict(int)
    for index, transition in enumerate(side):
        if index in pairs:
            yield str(pairs[index]), transition
        else:
            # The same new transition on both sides is one transition.
            seen[text := fingerprint(transition)] += 1
            yield f"{text}{seen[text]}", transition


def _merge_transitions(base: list[Json], ours: list[Json], theirs: list[Json]) -> tuple[Json, Json]:
    was = {str(index): transition for index, transition in enumerate(base)}
    mine, other = dict(_keyed(base, ours)), dict(_keyed(base, theirs))
    results = []
    for side, (first, second) in enumerate([(mine, other), (other, mine)]):
        merged = merge_keys(was, first, second, [], ("transitions",))
        order = merge_orders(list(was), list(mine), list(other), merged)[side]
        results.append([merged[key] for key in order] or ABSENT)
    return results[0], results[1]


def with_field(data: dict[str, Json], field: Field, value: Json) -> dict[str, Json]:
    """A copy of the object in which the field has this value."""
    key, inner = field[0], data.get(field[0])
    if len(field) > 1:
        if value is ABSENT and not isinstance(inner, dict):
            return data
        value = with_field(inner if isinstance(inner, dict) else {}, field[1:], value)
    return {k: v for k, v in (data | {key: value}).items() if v is not ABSENT}
