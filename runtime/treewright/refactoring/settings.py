"""Renames within a world's declared settings: of a record, such as a skill, and of a tree's parameter."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cache

from treewright.bundle import Bundle
from treewright.enums import enum_sources
from treewright.knob_names import with_setting
from treewright.model import Json
from treewright.parameters import DemandFinder
from treewright.project import KeysOf
from treewright.refactoring.enums import rename_enum_value
from treewright.refactoring.presets import swapped
from treewright.refactoring.rosters import rename_in_column, trees_of_rows
from treewright.refactoring.sources import PROJECT, Changes, NameTaken, Sources, rekeyed
from treewright.refactoring.trials import SettingsRename, rename_in_trial_settings
from treewright.worlds import Table
from treewright.worlds.declared import Declared, each_setting, names_in, references
from treewright.worlds.info import world_info


def rename_record(declared: Declared, name: str, sources: Sources, old: str, new: str) -> Changes:
    """`name` is the table's. Follows the other settings, and the trees if the table supplies an enum."""
    table = declared[name]
    assert isinstance(table, Table)
    names = names_in(table, sources.project.settings.get(name))
    if old not in names:
        return Changes()
    if new in names:
        raise NameTaken(new, PROJECT)
    supplied = enum_sources(sources.project).items()
    enums = [enum for enum, source in supplied if isinstance(source, KeysOf) and source.setting == name]
    changes = rename_enum_value(enums[0], sources, old, new) if enums else Changes()
    parameters = _parameters_of(sources, enums)

    def rename(settings: dict[str, Json], _drivers: Mapping[str, str]) -> dict[str, Json]:
        if table.named and old in (own := names_in(table, settings.get(name))):
            if new in own:
                raise NameTaken(new, PROJECT)
            settings = settings | {name: rekeyed(settings[name], old, new)}
        places = []
        for setting in each_setting(declared, settings):
            if setting.spec.type == "params" and isinstance(setting.value, dict):
                places += [
                    ((*setting.path, key), setting.value[key]) for key in parameters & setting.value.keys()
                ]
            is_its_name = not table.named and setting.path[::2] == (name, "name")
            if setting.spec.type != "column" and (is_its_name or setting.spec.enum in (name, *enums)):
                places.append((setting.path, setting.value))
        for path, value in places:
            if (renamed := swapped(value, old, new)) != value:
                settings = with_setting(settings, path, renamed)
        return settings

    for setting in each_setting(declared, sources.project.settings):
        if setting.spec.type == "column" and setting.spec.enum in (name, *enums):
            rename_in_column(sources, changes, str(setting.value or setting.spec.default), old, new)
    _rename_everywhere(sources, changes, rename)
    return changes


def rename_given_parameter(
    declared: Declared, sources: Sources, changes: Changes, files: Collection[str], old: str, new: str
) -> None:
    """In each record that runs one of these trees, by path, as a driver, through a row or by its kind."""
    rows = cache(lambda: trees_of_rows(sources))
    info = world_info(sources.project.world)

    def rename(settings: dict[str, Json], drivers: Mapping[str, str]) -> dict[str, Json]:
        cast = info.matchups.cast(settings) if info and info.matchups else {}
        for setting in list(each_setting(declared, settings)):
            if (
                setting.spec.type != "params"
                or not isinstance(setting.value, dict)
                or old not in setting.value
            ):
                continue
            table = declared[str(setting.path[0])]
            named = references(table.columns if isinstance(table, Table) else declared, setting.record)
            part = cast.get(setting.path[:-1])
            tree = part.tree if part else named.get("tree", "")
            tree = rows().get(named["row"], "") if "row" in named else drivers.get(tree, tree)
            if sources.resolve(PROJECT, tree) in files:
                if new in setting.value:
                    raise NameTaken(new, PROJECT)
                settings = with_setting(settings, setting.path, rekeyed(setting.value, old, new))
        return settings

    _rename_everywhere(sources, changes, rename)


def _rename_everywhere(sources: Sources, changes: Changes, rename: SettingsRename) -> None:
    settings = changes.get(sources.project_holder, "settings")
    if (renamed := rename(settings, sources.project.drivers)) is not settings:
        changes.set(sources.project_holder, ("settings",), renamed)
    rename_in_trial_settings(sources, changes, rename)


def _parameters_of(sources: Sources, enums: list[str]) -> set[str]:
    """The names that take a value of these enums in every tree that has such a parameter."""
    project = sources.project
    finder = DemandFinder(Bundle("", dict(sources.trees), project, paths_from_root=bool(project.folder)))
    found = [(name, each.narrowest.enum) for file in sources.trees for name, each in finder.of(file).items()]
    return {name for name, _ in found} - {name for name, enum in found if enum not in enums}
