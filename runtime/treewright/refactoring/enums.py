"""The uses of an enum, and of its values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from treewright.bundle import Bundle
from treewright.enums import enum_sources, enum_values
from treewright.lua.script import MemberUse
from treewright.model import ArgSpec, Json, Node, Tree, choice_key
from treewright.parameters import DemandFinder
from treewright.project import KeysOf, Member
from treewright.refactoring.members import renamed, text_comparisons
from treewright.refactoring.presets import change_preset_values, swapped
from treewright.refactoring.rosters import rename_value_cells
from treewright.refactoring.scenarios import scenarios
from treewright.refactoring.sources import (
    PROJECT,
    AttributePath,
    Changes,
    Holder,
    NameTaken,
    Sources,
    rekeyed,
    scripts,
)
from treewright.refactoring.trials import rename_knob_values
from treewright.worlds.info import declared_owner


def rename_enum(sources: Sources, old: str, new: str) -> Changes:
    changes, project = Changes(), sources.project
    if old not in project.enums:
        return changes
    if new in enum_sources(project):
        raise NameTaken(new, PROJECT)
    changes.set(sources.project_holder, ("enums",), rekeyed(project.enums, old, new))
    for holder in sources.holders():
        for path, declared in _declarations(sources, holder):
            if declared.enum == old:
                changes.set(holder, (*path, "enum"), new)
    return changes


def _declarations(sources: Sources, holder: Holder) -> Iterator[tuple[AttributePath, ArgSpec | Member]]:
    if not isinstance(holder.model, Node):
        yield from ((path[:-1], spec) for path, _, spec in sources.arguments(holder) if spec)
    owner = sources.project.owner
    if owner and holder.file == PROJECT:
        yield from ((("owner", *path), member) for path, member in owner.declarations())


def rename_enum_value(enum: str, sources: Sources, old: Json, new: Json) -> Changes:
    """Also where a parameter of another type feeds an argument of the enum."""
    changes, project = Changes(), sources.project
    values = enum_values(project, enum) or ()
    if old not in values:
        return changes
    if new in values:
        raise NameTaken(str(new), PROJECT)
    _rename_in_source(sources, changes, enum, old, new)
    _rename_in_translations(sources, changes, enum, choice_key(old), choice_key(new))
    finder = DemandFinder(Bundle("", dict(sources.trees), project, paths_from_root=bool(project.folder)))

    @cache
    def parameters(file: str | None) -> set[str]:
        demands = finder.of(file) if file and file in sources.trees else {}
        return {
            name
            for name, each in demands.items()
            if enum in (each.declared.enum, *(feed.spec.enum for feed in each.feeds))
        }

    def among(declared: Mapping[str, ArgSpec | Member]) -> set[str]:
        return {name for name, each in declared.items() if each.enum == enum}

    fields = among(owner.fields) if (owner := declared_owner(project)) else set()
    for holder in sources.holders():
        model = holder.model
        taken = parameters(holder.file if isinstance(model, Tree) else sources.subtree_of(holder))
        for path, value, spec in sources.arguments(holder):
            if (path[1] in taken or (spec and spec.enum == enum)) and swapped(value, old, new) != value:
                changes.set(holder, path, swapped(value, old, new))
        for path, source, role in scripts(model) if isinstance(old, str) else ():
            type_name = model.type if isinstance(model, Node) else path[1] if path[0] == "types" else ""
            node_type = project.own_types.get(str(type_name))
            typed = {
                "self": fields,
                "params": parameters(holder.file),
                "args": among(node_type.args) if node_type else set(),
            }
            uses = [
                MemberUse(use.base, old, use.line, use.start, use.end, "read")
                for use in text_comparisons(source, role, old)
                if use.key in typed.get(use.base, ())
            ]
            if uses:
                changes.set(holder, path, renamed(source, uses, str(new)))
    for scenario in scenarios(sources):
        places = {("params", name) for name in parameters(scenario.tree)}
        places |= {("owner", name) for name in fields}
        words = [w for w in scenario.words if w.text == old and not w.is_key and w.place[:2] in places]
        scenario.rewrite(changes, [(word, new) for word in words])
    for rename in (rename_value_cells, rename_knob_values):
        rename(sources, changes, lambda tree, name: name in parameters(tree), old, new)

    def is_parameter(name: str) -> bool:
        return any(name in parameters(file) for file in sources.trees)

    def is_member(key: str) -> bool:
        member = owner.member_at(key.removeprefix("self:")) if owner else None
        return member is not None and member.enum == enum

    for part, concerns in (("params", is_parameter), ("owner", is_member), ("outcomes", is_member)):
        change_preset_values(sources, changes, part, concerns, old, new)
    for place, member in project.owner.declarations() if project.owner else ():
        if member.enum == enum and (default := swapped(member.default, old, new)) != member.default:
            changes.set(sources.project_holder, ("owner", *place, "default"), default)
    return changes


def _rename_in_translations(sources: Sources, changes: Changes, enum: str, old: str, new: str) -> None:
    for holder in sources.holders():
        for path, declared in _declarations(sources, holder):
            if declared.enum == enum and isinstance(declared, ArgSpec) and declared.translations:
                followed = {
                    language: replace(words, choices=rekeyed(words.choices, old, new))
                    for language, words in declared.translations.items()
                }
                changes.set(holder, (*path, "translations"), followed)


def _rename_in_source(sources: Sources, changes: Changes, enum: str, old: Json, new: Json) -> None:
    project, holder = sources.project, sources.project_holder
    source = enum_sources(project)[enum]
    if not isinstance(source, KeysOf):
        if enum in project.enums:
            changes.set(holder, ("enums", enum), tuple(new if each == old else each for each in source))
    elif old not in source.also:
        table = project.settings
        for key in source.path:
            table = table[key]
        changes.set(holder, ("settings", *source.path), rekeyed(table, old, new))
