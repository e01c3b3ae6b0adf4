"""The names in the bench's presets, which all of a project's trees share."""

from __future__ import annotations

from collections.abc import Callable

from treewright.model import Json
from treewright.refactoring.sources import PROJECT, Changes, NameTaken, Sources, rekeyed


def rename_preset_entries(
    sources: Sources, changes: Changes, part: str, old: str, new: str, keep_old: bool = False
) -> None:
    """`keep_old` is for a name that some tree still has: the preset then serves both."""
    holder = sources.project_holder
    for name, preset in changes.get(holder, "presets").items():
        if isinstance(values := preset.get(part), dict) and old in values:
            if values.get(new, values[old]) != values[old]:
                raise NameTaken(new, PROJECT)
            renamed = values | {new: values[old]} if keep_old else rekeyed(values, old, new)
            changes.set(holder, ("presets", name, part), renamed)


def change_preset_values(
    sources: Sources, changes: Changes, part: str, concerns: Callable[[str], bool], old: Json, new: Json
) -> None:
    holder = sources.project_holder
    for name, preset in changes.get(holder, "presets").items():
        values = preset.get(part)
        for key, value in values.items() if isinstance(values, dict) else ():
            if (changed := swapped(value, old, new)) != value and concerns(key):
                changes.set(holder, ("presets", name, part, key), changed)


def swapped(value: Json, old: Json, new: Json) -> Json:
    if isinstance(value, list):
        return [swapped(item, old, new) for item in value]
    if isinstance(value, dict):
        return value | {key: swapped(value[key], old, new) for key in ("result", "in_turn") if key in value}
    return new if value == old and not isinstance(value, bool) else value
