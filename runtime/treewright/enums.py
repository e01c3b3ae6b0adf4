"""The enums that a project can use, and the choices that they give a declaration."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from treewright.model import ArgSpec, Json
from treewright.nodetypes import NodeType
from treewright.project import EnumSource, KeysOf, Member, Project
from treewright.worlds.info import world_info


def enum_sources(project: Project) -> dict[str, EnumSource]:
    """Every enum as it is declared, by the world, the annotations or the project. The project's wins."""
    info = world_info(project.world)
    return (info.enums if info else {}) | project.from_lua.enums | project.enums


def enum_values(project: Project, name: str) -> tuple[Json, ...] | None:
    """None if there is no such enum."""
    source = enum_sources(project).get(name)
    if not isinstance(source, KeysOf):
        return source
    table: Json = project.settings
    for key in source.path:
        table = table.get(key) if isinstance(table, dict) else None
    return tuple(dict.fromkeys([*source.also, *(table if isinstance(table, dict) else ())]))


def enum_names(project: Project, name: str) -> dict[str, Json]:
    """The values that have names, by those. Only annotations give names."""
    return {} if name in project.enums else project.from_lua.enum_names.get(name, {})


def resolved(declared: ArgSpec | Member, project: Project) -> ArgSpec:
    """The declaration with its enum's values as `choices`, and their `names`. An unknown enum has none."""
    if isinstance(declared, Member):
        declared = declared.spec
    if not declared.enum:
        return declared
    choices = enum_values(project, declared.enum) or ()
    return replace(declared, choices=choices, names=enum_names(project, declared.enum))


def all_resolved(declared: Mapping[str, ArgSpec | Member], project: Project) -> dict[str, ArgSpec]:
    return {name: resolved(each, project) for name, each in declared.items()}


def resolved_type(project: Project, name: str) -> NodeType | None:
    """The node type, with its arguments resolved."""
    found = project.node_type(name)
    if found and any(spec.enum for spec in found.args.values()):
        return replace(found, args=all_resolved(found.args, project))
    return found


def items_of(value: Json, spec: ArgSpec) -> list[Json]:
    """The values that must each be of the declared type."""
    return value if spec.many and isinstance(value, list) else [value]
