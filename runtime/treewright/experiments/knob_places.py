"""Where a knob's value is kept, and the names that lead there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from treewright.files import Library, tree_stem
from treewright.model import TREE_SUFFIX, Json
from treewright.phrases import Phrase
from treewright.problems import TreeError, did_you_mean
from treewright.rosters import RowId, load_roster
from treewright.rosters.model import row_id
from treewright.rosters.rows import tree_key
from treewright.simulation.roster_rows import row_keys

SETTINGS = "settings"
SettingPath: TypeAlias = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class TreeParam:
    """A parameter's default."""

    key: str
    param: str


@dataclass(frozen=True, slots=True)
class RowParam:
    roster: str
    id: RowId
    param: str


@dataclass(frozen=True, slots=True)
class SettingAt:
    # Keys, and indexes from 0.
    path: SettingPath


KnobPlace: TypeAlias = TreeParam | RowParam | SettingAt


def find_place(library: Library, knob: str) -> KnobPlace:
    """Raises TreeError. A setting need not exist yet, as a world may give it a default."""
    holder, _, param = (part.strip() for part in knob.rpartition(":"))
    start, colon, rest = knob.partition(":")
    if colon and start.strip() == SETTINGS:
        return SettingAt(_setting_path(library.project.settings, rest.strip()))
    if not holder or not param:
        raise TreeError(Phrase("name a knob as TREE:PARAM, ROSTER/ID:PARAM or settings:dotted.path"))
    place: KnobPlace
    if row := find_roster_row(library, holder):
        roster = load_roster(library, row[0])
        tree = roster.row(row[1]).tree
        if not tree:
            raise TreeError(roster.problems)
        place, params = RowParam(*row, param), list(roster.specs[tree])
    else:
        key = _find_tree(library, holder)
        place, params = TreeParam(key, param), list(library.tree(library.path(key)).params)
    if param not in params:
        message = Phrase('"{holder}" has no parameter "{name}"', holder=holder, name=param)
        raise TreeError(message + did_you_mean(param, params))
    return place


def find_roster_row(library: Library, holder: str) -> tuple[str, RowId] | None:
    for name in sorted(library.project.rosters, key=len, reverse=True):
        if holder.startswith(name + "/"):
            roster, wanted = load_roster(library, name), row_id(holder[len(name) + 1 :])
            if wanted in roster.rows:
                return name, wanted
            if roster.layout is None and not _exists(library, tree_key(holder)):
                raise TreeError(roster.problems)
    return None


def _exists(library: Library, key: str) -> bool:
    path = library.path(key)
    return path in library.overlay or (path not in library.removed and path.is_file())


def _find_tree(library: Library, name: str) -> str:
    """By its path, else by the driver that names it, else by its file's name."""
    drivers = library.project.drivers
    for key in (tree_key(name), *([drivers[name]] if name in drivers else [])):
        if _exists(library, key):
            return library.key(library.path(key))
    paths = library.tree_paths()
    alike = [library.key(path) for path in paths if tree_stem(path) == name]
    if len(alike) == 1:
        return alike[0]
    if alike:
        trees = ", ".join(key.removesuffix(TREE_SUFFIX) for key in alike)
        raise TreeError(
            Phrase('several trees are called "{name}"; name one of {trees}', name=name, trees=trees)
        )
    known = [library.key(path).removesuffix(TREE_SUFFIX) for path in paths]
    known += [*map(tree_stem, paths), *drivers, *row_keys(library), SETTINGS]
    raise TreeError(Phrase('there is no tree or row "{name}"', name=name) + did_you_mean(name, known))


def tree_holder(library: Library, key: str) -> str:
    """What a knob calls a tree: its path, with the suffix only where a name would be taken without it."""
    short = key.removesuffix(TREE_SUFFIX)
    return key if short == SETTINGS or find_roster_row(library, short) else short


def named_parts(value: Json) -> Iterator[tuple[str, str | int]]:
    """What a dotted path calls each part, and its key or index. A list's record goes by its `name`."""
    if isinstance(value, dict):
        yield from ((key, key) for key in value)
    elif isinstance(value, list):
        names = [item.get("name") if isinstance(item, dict) else None for item in value]
        for index, name in enumerate(names):
            is_clear = isinstance(name, str) and name and not name.isdecimal() and names.count(name) == 1
            yield (str(name) if is_clear else str(index + 1)), index


def _setting_path(settings: Json, dotted: str) -> SettingPath:
    path: list[str | int] = []
    value, words = settings, dotted.split(".")
    while words:
        parts = dict(named_parts(value))
        if isinstance(value, list):
            parts |= {str(index + 1): index for index in range(len(value))}
        # A key may have dots of its own.
        count = next((n for n in range(len(words), 0, -1) if ".".join(words[:n]) in parts), 0)
        if not count:
            if isinstance(value, dict | None) and all(words):
                return (*path, *words)
            message = Phrase('there is no setting "{name}"', name=dotted)
            raise TreeError(message + did_you_mean(words[0], parts))
        path.append(parts[".".join(words[:count])])
        value, words = value[path[-1]], words[count:]
    return tuple(path)


def setting_value(settings: Json, path: SettingPath) -> Json:
    """None where the settings leave it out."""
    for step in path:
        settings = settings.get(step) if isinstance(settings, dict) else settings and settings[step]
    return settings


def with_setting(settings: Json, path: SettingPath, value: Json) -> Json:
    """A copy, which shares the parts that are the same."""
    if not path:
        return value
    changed = (settings or {}).copy()
    changed[path[0]] = with_setting(setting_value(settings, path[:1]), path[1:], value)
    return changed
