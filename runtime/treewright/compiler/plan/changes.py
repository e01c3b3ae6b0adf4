"""Finds the nodes that may change their `args` or `params`. Only those pay for copies."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

from treewright.lua.reach import WHOLE, Fate, KeyPath, Reach, reaches
from treewright.lua.script import Role
from treewright.model import Json, Lua, Tree
from treewright.nodes import behaviour_of
from treewright.nodes.use import NodeUse, Risk

# For each argument or parameter, the tables from a file that it may be.
Tables: TypeAlias = Mapping[str, Sequence[Json]]
# Has a table under every key, at every depth.
ANY_TABLE: list[Json] = []
ANY_TABLE.append(ANY_TABLE)


def note_risks(uses: Sequence[NodeUse], main: Tree, rows: Tables) -> None:
    """`uses` are in pre-order, so a subtree node comes before the nodes that get its parameters."""
    given: dict[NodeUse | None, Tables] = {None: _main_tables(main, rows)}
    for use in uses:
        params, inner = given[use.scope.user], use.inner_sources()
        literal = _tables(use.args)
        handed = {name: _handed_on(use.args[name].source, params) for name in use.lua_args}
        of_args = WHOLE if use.type.is_bound else _reaches(inner, "args")
        use.args_risk = _risk(of_args, literal)

        outer = [use.node.precondition, use.node.score, *(use.args[name].source for name in use.lua_args)]
        of_params = _reaches([*inner, *((source, Role.VALUE) for source in outer)], "params")
        kept = [reach for reach in of_params if reach.fate is not Fate.RETURNED or not reach.path]
        leaving = WHOLE if behaviour_of(use.type).hands_on_args else of_args
        use.copies_params = _risk(kept, params) is not Risk.NONE or _exposes(leaving, handed)
        if use.type.runs_tree:
            given[use] = {**literal, **handed}


def may_change_params(handler: str, tree: Tree, rows: Tables) -> bool:
    return _risk(reaches(handler, Role.BLOCK, "params"), _main_tables(tree, rows)) is not Risk.NONE


def _main_tables(tree: Tree, rows: Tables) -> Tables:
    defaults = _tables({name: spec.default for name, spec in tree.params.items()})
    return {name: [*defaults.get(name, ()), *rows.get(name, ())] for name in (*defaults, *rows)}


def _tables(values: Mapping[str, Json | Lua]) -> Tables:
    return {name: [value] for name, value in values.items() if isinstance(value, dict | list)}


def _reaches(scripts: Iterable[tuple[str, Role]], name: str) -> frozenset[Reach]:
    return frozenset(
        reach for source, role in scripts if name in source for reach in reaches(source, role, name)
    )


def _handed_on(source: str, params: Tables) -> Sequence[Json]:
    """The tables among the parameters that a Lua argument may give."""
    found: list[Json] = []
    for path, fate in _reaches([(source, Role.VALUE)], "params"):
        tables = _tables_at(params, path)
        if fate is Fate.RETURNED and path:
            found += tables
        elif tables or fate is Fate.RETURNED:
            return [ANY_TABLE]
    return found


def _tables_at(values: Tables, path: KeyPath) -> list[Json]:
    """For the whole, those that are in it."""
    first = path[0] if path else None
    found = [table for name, tables in values.items() if first in (None, name) for table in tables]
    for key in path[1:]:
        inside = (item for table in found for item in _items(table, key))
        found = list({id(item): item for item in inside if isinstance(item, dict | list)}.values())
    return found


def _items(table: Json, key: str | None) -> Iterable[Json]:
    if isinstance(table, dict):
        return table.values() if key is None else [table.get(key)]
    return table if key is None or table is ANY_TABLE else []


def _exposes(found: Iterable[Reach], values: Tables) -> bool:
    return any(_tables_at(values, path) for path, fate in found if path or fate is not Fate.WRITTEN)


def _risk(found: Collection[Reach], values: Tables) -> Risk:
    fates = {fate for path, fate in found if not path}
    if Fate.WRITTEN in fates or _exposes(found, values):
        return Risk.CHANGED
    return Risk.PASSED if fates else Risk.NONE
