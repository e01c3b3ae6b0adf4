"""Renames within a world's declared settings: of a record, such as a skill, and of a tree's parameter."""

from __future__ import annotations

from collections.abc import Collection

from treewright.bundle import Bundle
from treewright.enums import enum_sources
from treewright.model import Json
from treewright.parameters import DemandFinder
from treewright.project import KeysOf
from treewright.refactoring.enums import rename_enum_value
from treewright.refactoring.rosters import rename_in_column, trees_of_rows
from treewright.refactoring.sources import PROJECT, AttributePath, Changes, NameTaken, Sources, rekeyed
from treewright.worlds import Table
from treewright.worlds.declared import Declared, each_setting, names_in, references


def rename_record(declared: Declared, name: str, sources: Sources, old: str, new: str) -> Changes:
    """`name` is the table's. Follows the other settings, and the trees if the table supplies an enum."""
    table, settings, holder = declared[name], sources.project.settings, sources.project_holder
    assert isinstance(table, Table)
    names = names_in(table, settings.get(name))
    if old not in names:
        return Changes()
    if new in names:
        raise NameTaken(new, PROJECT)
    supplied = enum_sources(sources.project).items()
    enums = [enum for enum, source in supplied if isinstance(source, KeysOf) and source.setting == name]
    changes = rename_enum_value(enums[0], sources, old, new) if enums else Changes()
    if table.named:
        changes.set(holder, ("settings", name), rekeyed(changes.get(holder, "settings")[name], old, new))

    def follow(path: AttributePath, value: Json) -> None:
        if value == old:
            changes.set(holder, ("settings", *path), new)
        elif isinstance(value, list) and old in value:
            changes.set(holder, ("settings", *path), [new if each == old else each for each in value])

    parameters = _parameters_of(sources, enums)
    for setting in each_setting(declared, changes.get(holder, "settings")):
        if setting.spec.type == "params" and isinstance(setting.value, dict):
            for key in parameters & setting.value.keys():
                follow((*setting.path, key), setting.value[key])
        is_its_name = not table.named and setting.path[::2] == (name, "name")
        if setting.spec.type == "column":
            if setting.spec.enum in (name, *enums):
                rename_in_column(sources, changes, str(setting.value or setting.spec.default), old, new)
        elif is_its_name or setting.spec.enum in (name, *enums):
            follow(setting.path, setting.value)
    return changes


def rename_given_parameter(
    declared: Declared, sources: Sources, changes: Changes, files: Collection[str], old: str, new: str
) -> None:
    """In each record that runs one of these trees, by its path, as a driver, or through a roster's row."""
    project = sources.project
    giving = [
        each
        for each in each_setting(declared, project.settings)
        if each.spec.type == "params" and isinstance(each.value, dict) and old in each.value
    ]
    rows = trees_of_rows(sources) if giving else {}
    for setting in giving:
        table = declared[str(setting.path[0])]
        named = references(table.columns if isinstance(table, Table) else declared, setting.record)
        tree = named.get("tree", "")
        tree = rows.get(named["row"], "") if "row" in named else project.drivers.get(tree, tree)
        if sources.resolve(PROJECT, tree) in files:
            if new in setting.value:
                raise NameTaken(new, PROJECT)
            changes.set(sources.project_holder, ("settings", *setting.path), rekeyed(setting.value, old, new))


def _parameters_of(sources: Sources, enums: list[str]) -> set[str]:
    """The names that take a value of these enums in every tree that has such a parameter."""
    project = sources.project
    finder = DemandFinder(Bundle("", dict(sources.trees), project, paths_from_root=bool(project.folder)))
    found = [(name, each.narrowest.enum) for file in sources.trees for name, each in finder.of(file).items()]
    return {name for name, _ in found} - {name for name, enum in found if enum not in enums}
