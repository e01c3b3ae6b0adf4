"""A variant's file: from JSON to the model, and back in a fixed order."""

from __future__ import annotations

from collections.abc import Container, Mapping

from treewright.files.formats import TREE_FORMAT
from treewright.files.json.fields import (
    FLAG,
    LIST,
    NAMES,
    OBJECT,
    TEXT,
    WRONG,
    Fields,
    KeyPath,
    Shape,
    put_back,
)
from treewright.files.tree_reader import NODE_SHAPES, SCRIPT_ALIASES, TREE_SHAPES, read_branches, settle_ids
from treewright.files.tree_writer import node_to_json
from treewright.files.variants.patches import NODE_TABLES, NULLS, TREE_TABLES, Keys
from treewright.model import Addition, ChildPosition, Json, Node, NodeChange, Variant
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError


def _take_place(value: Json) -> Json:
    if not isinstance(value, dict) or getattr(value, "repeats", None):
        return WRONG
    extra = {key: item for key, item in value.items() if key not in ("parent", "before")}
    parent, before = value.get("parent"), value.get("before") or ""
    if isinstance(parent, str) and isinstance(before, str) and all(key.startswith("x-") for key in extra):
        return ChildPosition(parent, before, extra)
    return WRONG


_NODE = TREE_SHAPES["root"]
_PLACE = Shape(Phrase('an object with a "parent" and perhaps a "before"'), _take_place)
VARIANT_SHAPES = {
    **{key: TREE_SHAPES[key] for key in ("format", "$schema", "name")},
    "base": TEXT,
    **{key: TREE_SHAPES[key] for key in ("note", *TREE_TABLES, "always")},
    NULLS: NAMES,
    "changes": OBJECT,
    "added": LIST,
    "conflicts": LIST,
    "layout": OBJECT,
}
CHANGE_SHAPES = {key: shape for key, shape in NODE_SHAPES.items() if key not in ("id", "children")} | {
    NULLS: NAMES,
    "remove": FLAG,
    "replace": _NODE,
    "move": _PLACE,
}


def is_variant(data: Json) -> bool:
    return isinstance(data, dict) and "base" in data and data.get("root") is None


def variant_from_json(data: dict[str, Json], file: str = "") -> Variant:
    if not isinstance(data["base"], str) or not data["base"].strip():
        message = Phrase('"base" should be the path of a tree, in quotes')
        raise TreeError(Problem(message, file=file, field="base"))
    variant = Variant(data["base"])
    fields = Fields(variant.unread, file)
    keys = _read_keys(fields, data, VARIANT_SHAPES, (), TREE_TABLES)
    keys.pop("format", None)
    del keys["base"]
    variant.name = keys.pop("name", None) or ""
    variant.conflicts = keys.pop("conflicts", None) or []
    variant.layout = dict(keys.pop("layout", None) or {})
    tops: dict[str, Node] = {}
    for node_id, given in fields.entries(keys.pop("changes", None) or {}, ("changes",)):
        if (given := fields.take(("changes", node_id), given, OBJECT)) is WRONG:
            continue
        own = _read_keys(fields, given, CHANGE_SHAPES, ("changes", node_id), NODE_TABLES)
        change = variant.changes[node_id] = NodeChange(own, bool(own.pop("remove", False)))
        if (place := own.pop("move", None)) is not None:
            change.move = _take_place(place)
        if (branch := own.pop("replace", None)) is not None:
            change.replace = tops[f"{node_id}-new"] = read_branches([branch], file)[0]
    for number, item in enumerate(keys.pop("added", None) or [], 1):
        is_whole = isinstance(item, dict) and isinstance(item.get("node"), dict)
        is_whole = is_whole and not getattr(item, "repeats", None)
        place = _take_place({key: item[key] for key in item if key != "node"}) if is_whole else WRONG
        if not isinstance(place, ChildPosition):
            reason = Phrase(
                'item {number} of "added" should have a "parent", a "node" and perhaps a "before", once each',
                number=number,
            )
            fields.keep(("added",), item, reason, is_item=True)
        else:
            tops[f"added-{number}"] = read_branches([item["node"]], file)[0]
            variant.added.append(Addition(place, tops[f"added-{number}"]))
    settle_ids(list(tops.values()), list(tops))
    variant.keys = keys
    return variant


def _read_keys(
    fields: Fields, data: Keys, shapes: Mapping[str, Shape], place: KeyPath, tables: Container[str]
) -> Keys:
    """The keys as they were written, nulls too, without those that cannot be read."""
    extra: Keys = {}
    aliases = SCRIPT_ALIASES if place else {}
    values = fields.read(data, shapes, extra, place, aliases)
    keys: Keys = {}
    for key, value in data.items():
        name = aliases.get(key, key)
        if name != key and name in data:
            continue
        if name in values and name in tables:
            keys[name] = fields.table(values[name], (*place, name))
        elif name in values and name == NULLS:
            keys[name] = list(values[name])
        elif name in values or name in extra or (value is None and name in shapes and name != NULLS):
            keys[name] = value
    return keys


def variant_to_json(variant: Variant) -> dict[str, Json]:
    optional = {
        "name": variant.name,
        "changes": {key: _change_to_json(variant.changes[key]) for key in sorted(variant.changes)},
        "added": [_place_to_json(each.place) | {"node": node_to_json(each.node)} for each in variant.added],
        "conflicts": list(variant.conflicts),
        "layout": dict(sorted(variant.layout.items())),
    }
    data = {"format": TREE_FORMAT, "base": variant.base} | variant.keys
    data |= {key: value for key, value in optional.items() if value}
    return put_back(_ordered(data, VARIANT_SHAPES), variant.unread)


def _change_to_json(change: NodeChange) -> Keys:
    optional = {
        "remove": change.remove,
        "replace": change.replace and node_to_json(change.replace),
        "move": change.move and _place_to_json(change.move),
    }
    return _ordered(change.keys | {key: value for key, value in optional.items() if value}, CHANGE_SHAPES)


def _place_to_json(place: ChildPosition) -> Keys:
    return {"parent": place.parent} | ({"before": place.before} if place.before else {}) | place.extra


def _ordered(data: Keys, shapes: Mapping[str, Shape]) -> Keys:
    return {key: data[key] for key in shapes if key in data} | data
