"""How a knob's name leads to a tree, or to a place in the settings."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from treewright.model import TREE_SUFFIX, Json
from treewright.phrases import Phrase
from treewright.problems import TreeError, did_you_mean

SETTINGS = "settings"
# Keys, and indexes from 0.
SettingPath: TypeAlias = tuple[str | int, ...]


def split_knob(name: str) -> tuple[str, str]:
    """A tree or a row, and its parameter; or SETTINGS, and a dotted path."""
    is_setting = name.partition(":")[0].strip() == SETTINGS
    holder, _, rest = name.partition(":") if is_setting else name.rpartition(":")
    return holder.strip(), rest.strip()


def trees_named(
    name: str, drivers: Mapping[str, str], exists: Callable[[str], bool], keys: Callable[[], Iterable[str]]
) -> list[str]:
    """The key of the tree with this path, or else of this driver; or else those with this file name."""
    path = name if name.lower().endswith(TREE_SUFFIX) else name + TREE_SUFFIX
    for written in filter(None, (path, drivers.get(name))):
        if exists(key := posixpath.normpath(written.replace("\\", "/"))):
            return [key]
    return [key for key in keys() if posixpath.basename(key) == path]


def part_names(value: Json) -> dict[str | int, str]:
    """What a dotted path calls each key or index. A list's record goes by its `name`, else by its number."""
    if not isinstance(value, list):
        return {key: key for key in value} if isinstance(value, dict) else {}
    given = [item.get("name") if isinstance(item, dict) else None for item in value]
    names = [name if isinstance(name, str) and not name.isdecimal() else "" for name in given]
    counts = Counter(names)
    return {at: name if name and counts[name] == 1 else str(at + 1) for at, name in enumerate(names)}


def setting_steps(settings: Json, dotted: str) -> list[tuple[str, str | int]]:
    """Each step as it is written, with its key or index. Raises TreeError.

    The last keys need not exist, as a world may give them defaults.
    """
    steps: list[tuple[str, str | int]] = []
    value, words = settings, dotted.split(".")
    while words:
        parts = {name: step for step, name in part_names(value).items()}
        if isinstance(value, list):
            parts |= {str(index + 1): index for index in range(len(value))}
        # A key may have dots of its own.
        count = next((n for n in range(len(words), 0, -1) if ".".join(words[:n]) in parts), 0)
        if not count:
            if isinstance(value, dict | None) and all(words):
                return steps + [(word, word) for word in words]
            message = Phrase('there is no setting "{name}"', name=dotted)
            raise TreeError(message + did_you_mean(words[0], parts))
        written = ".".join(words[:count])
        steps.append((written, parts[written]))
        value, words = value[parts[written]], words[count:]
    return steps


def setting_value(settings: Json, path: SettingPath) -> Json:
    """None where the settings leave it out."""
    for step in path:
        if isinstance(settings, list) and isinstance(step, int):
            settings = settings[step]
        else:
            settings = settings.get(step) if isinstance(settings, dict) else None
    return settings


def with_setting(settings: Json, path: SettingPath, value: Json) -> Json:
    """A copy, which shares the parts that are the same."""
    if not path:
        return value
    changed = {} if settings is None else settings.copy()
    changed[path[0]] = with_setting(setting_value(settings, path[:1]), path[1:], value)
    return changed
