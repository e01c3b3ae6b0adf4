"""Differences between saved keys: a key replaces the base's, null removes it, and tables merge by name."""

from __future__ import annotations

import json
from collections.abc import Container
from dataclasses import replace
from typing import TypeAlias

from treewright.files.layout import layout_to_json
from treewright.files.specs import argument_to_json
from treewright.files.tree_writer import node_to_json, tree_to_json
from treewright.model import Json, Layout, Node, Tree

Keys: TypeAlias = dict[str, Json]
# A key, or a table and a name in it.
Spot: TypeAlias = tuple[str, ...]
NODE_TABLES = ("args",)
TREE_TABLES = ("blackboard", "params", "handlers", "dismissed")
# Lists what has null as its value, as "blackboard.target", since a plain null removes.
NULLS = "nulls"
# In a variant's layout: none of the base's positions count.
TIDY = "$tidy"
_ABSENT = object()


def node_keys(node: Node) -> Keys:
    keys = dict(node_to_json(replace(node, children=[])))
    keys.pop("id", None)
    if node.args and not node.unread:
        # An argument that equals its default is still a choice, which may differ from the base's.
        keys["args"] = {name: argument_to_json(node.args[name]) for name in sorted(node.args)}
    return keys


def tree_keys(tree: Tree) -> Keys:
    """What a variant inherits of the tree itself."""
    keys = tree_to_json(replace(tree, name="", root=None, loose=[], conflicts=[], layout=Layout()))
    return {key: value for key, value in keys.items() if key not in ("format", "root")}


def layout_keys(layout: Layout, ids: Container[str], tidy: bool) -> Keys:
    return layout_to_json(replace(layout, positions={}) if tidy else layout, ids)


def _spread(keys: Keys, tables: Container[str]) -> dict[Spot, Json]:
    spots: dict[Spot, Json] = {}
    for key, value in keys.items():
        if key in tables and isinstance(value, dict):
            spots |= {(key, name): item for name, item in value.items()}
        else:
            spots[key,] = value
    return spots


def _gathered(spots: dict[Spot, Json]) -> Keys:
    keys: Keys = {}
    for spot, value in spots.items():
        if len(spot) == 1:
            keys[spot[0]] = value
        elif isinstance(table := keys.setdefault(spot[0], {}), dict):
            table[spot[1]] = value
    return keys


def _edits(patch: Keys, tables: Container[str]) -> dict[Spot, Json]:
    spots = _spread({key: value for key, value in patch.items() if key != NULLS}, tables)
    edits = {spot: _ABSENT if value is None else value for spot, value in spots.items()}
    for dotted in patch.get(NULLS, ()):
        table, _, name = dotted.partition(".")
        edits[(table, name) if table in tables else (dotted,)] = None
    return edits


def same(one: Json, other: Json) -> bool:
    """Unlike `==`, tells true from 1."""
    return bool(one == other) and (one is other or _spelled(one) == _spelled(other))


def _spelled(value: Json) -> str:
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)


def patched(keys: Keys, patch: Keys, tables: Container[str] = ()) -> Keys:
    edits = _edits(patch, tables)
    spots = {
        spot: value
        for spot, value in _spread(keys, tables).items()
        if len(spot) == 1 or spot[:1] not in edits
    }
    return _gathered({spot: value for spot, value in (spots | edits).items() if value is not _ABSENT})


def difference(old: Keys, new: Keys, earlier: Keys, read: Keys, tables: Container[str] = ()) -> Keys:
    """The patch from `old` to `new`.

    An entry of the `earlier` patch stays, even if the base now agrees with it, while `new` has what was
    `read` from it.
    """
    was, now, before = (_spread(keys, tables) for keys in (old, new, read))
    edits = {
        spot: value
        for spot, value in _edits(earlier, tables).items()
        if not (len(spot) == 1 and spot[0] in tables)
        and same(now.get(spot, _ABSENT), before.get(spot, _ABSENT))
    }
    for spot in now | was:
        if spot not in edits and not same(value := now.get(spot, _ABSENT), was.get(spot, _ABSENT)):
            edits[spot] = value
    ordered = {spot: edits[spot] for spot in now | was | edits if spot in edits}
    patch = _gathered({s: None if v is _ABSENT else v for s, v in ordered.items() if v is not None})
    nulls = [".".join(spot) for spot, value in ordered.items() if value is None]
    return patch | ({NULLS: nulls} if nulls else {})
