"""Embeds the node files that a tree uses, each in a function that keeps its globals to itself."""

from __future__ import annotations

from collections.abc import Hashable
from functools import reduce

from treewright.compiler.lua.scripts import Scripts
from treewright.compiler.lua.shared import Shared
from treewright.compiler.plan.expansion import Plan
from treewright.files.game_lua.node_files import read_node_file
from treewright.lua.analysis import analyse
from treewright.lua.literals import lua_index, lua_key, lua_string
from treewright.lua.script import STATUS_NAMES, Role

_RETURNED = "__returned"


def note_node_files(plan: Plan, shared: Shared) -> None:
    """A file runs once, so it must give the types of every tree before any is written."""
    for key, names in _types_by_file(plan).items():
        shared.file_types.setdefault(_identity(plan, key), {}).update(dict.fromkeys(names))


def _types_by_file(plan: Plan) -> dict[str, list[str]]:
    by_file: dict[str, list[str]] = {}
    for name in plan.binding_slots:
        if key := plan.bundle.project.own_types[name].file:
            by_file.setdefault(key, []).append(name)
    return by_file


def _identity(plan: Plan, key: str) -> Hashable:
    project = plan.bundle.project
    return project.folder, key, project.from_lua.sources[key]


def embed_node_files(plan: Plan, scripts: Scripts) -> list[str]:
    """Gives the lines that run them. They come after the line map, so that an error has its place."""
    project, lines = plan.bundle.project, []
    for key, own_names in _types_by_file(plan).items():
        identity = _identity(plan, key)
        names, kept = scripts.shared.file_types[identity], f"_m[{scripts.shared.module_number(identity)}]"
        file = read_node_file(project.from_lua.sources[key], key)
        free = sorted(analyse(file.source, Role.BLOCK).free - file.globals.keys())
        # `require` is kept as it is at loading, since a sandbox may take it away afterwards.
        given = {name: name for name in free if name in STATUS_NAMES or name == "require"}
        for name in filter(project.modules.__contains__, free):
            given[name] = scripts.module(name)
        own = "".join(f"local {it}{f' = {it}' if is_read else ''}; " for it, is_read in file.globals.items())
        tables = ", ".join(f"{lua_key(name)} = {_expression(file.places[name])}" for name in names)
        module_name = lua_string(key.removesuffix(".lua").replace("/", "."))
        chunk = scripts.isolate(
            f"function({', '.join(given)}) {own}local {_RETURNED} = (function(...)",
            f"{file.source}\nend)({module_name}) return {{ {tables} }}",
            False,
            f"nodes.{key}",
        )
        run = f"{kept} = {kept} or {chunk}({', '.join(given.values())})"
        taken = ", ".join(f"{lua_key(name)} = {lua_index(kept, name)}" for name in own_names)
        lines.append(f"_rt.define(function() {run} return {{ {taken} }} end)")
    return lines


def _expression(place: tuple[str, ...]) -> str:
    return reduce(lua_index, place[1:], place[0] or _RETURNED)
