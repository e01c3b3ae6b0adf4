"""Renaming a record of a world's settings, such as a skill."""

from __future__ import annotations

from treewright.enums import enum_sources
from treewright.project import KeysOf
from treewright.refactoring.enums import rename_enum_value
from treewright.refactoring.sources import PROJECT, Changes, NameTaken, Sources, rekeyed
from treewright.worlds import Table
from treewright.worlds.declared import Declared, each_setting, names_in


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
    for setting in each_setting(declared, changes.get(holder, "settings")):
        is_its_name = not table.named and setting.path[::2] == (name, "name")
        if not (is_its_name or setting.spec.enum in (name, *enums)):
            continue
        if setting.value == old:
            changes.set(holder, ("settings", *setting.path), new)
        elif isinstance(setting.value, list) and old in setting.value:
            changes.set(
                holder, ("settings", *setting.path), [new if it == old else it for it in setting.value]
            )
    return changes
