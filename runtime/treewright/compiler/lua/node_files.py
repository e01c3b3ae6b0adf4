"""Embeds the node files that a tree uses, each in a function that keeps its globals to itself."""

from __future__ import annotations

from functools import reduce

from treewright.compiler.lua.scripts import Scripts
from treewright.compiler.plan.expansion import Plan
from treewright.files.game_lua.node_files import read_node_file
from treewright.lua.analysis import analyse
from treewright.lua.literals import lua_index, lua_key, lua_string
from treewright.lua.script import STATUS_NAMES, Role

_RETURNED = "__returned"


def embed_node_files(plan: Plan, scripts: Scripts) -> list[str]:
    """Gives the lines that run them. They come after the line map, so that an error has its place."""
    project, lines = plan.bundle.project, []
    by_file: dict[str, list[str]] = {}
    for name in plan.binding_slots:
        if key := project.own_types[name].file:
            by_file.setdefault(key, []).append(name)
    for key, names in by_file.items():
        file = read_node_file(project.from_lua.sources[key], key)
        free = sorted(analyse(file.source, Role.BLOCK).free - file.globals.keys())
        # `require` is kept as it is at loading, since a sandbox may take it away afterwards.
        given = {name: name for name in free if name in STATUS_NAMES or name == "require"}
        for name in filter(project.modules.__contains__, free):
            given[name] = f"_m[{scripts.used_modules.setdefault(name, len(scripts.used_modules) + 1)}]"
        own = "".join(f"local {it}{f' = {it}' if is_read else ''}; " for it, is_read in file.globals.items())
        tables = ", ".join(f"{lua_key(name)} = {_expression(file.places[name])}" for name in names)
        module_name = lua_string(key.removesuffix(".lua").replace("/", "."))
        chunk = scripts.isolate(
            f"function({', '.join(given)}) {own}local {_RETURNED} = (function(...)",
            f"{file.source}\nend)({module_name}) return {{ {tables} }}",
            False,
            f"nodes.{key}",
        )
        lines.append(f"_rt.define(function() return {chunk}({', '.join(given.values())}) end)")
    return lines


def _expression(place: tuple[str, ...]) -> str:
    return reduce(lua_index, place[1:], place[0] or _RETURNED)
