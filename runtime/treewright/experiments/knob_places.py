"""Where a knob's value is kept, and the names that lead there."""

from __future__ import annotations

import os
import posixpath
from dataclasses import dataclass
from typing import TypeAlias

from treewright.files import Library
from treewright.knob_names import SETTINGS, SettingPath, setting_steps, split_knob, trees_named
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import TreeError, did_you_mean
from treewright.rosters import RowId, load_roster
from treewright.rosters.model import row_id
from treewright.rosters.rows import tree_key
from treewright.simulation.roster_rows import row_keys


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
    path: SettingPath


KnobPlace: TypeAlias = TreeParam | RowParam | SettingAt


def find_place(library: Library, knob: str) -> KnobPlace:
    """Raises TreeError. A setting need not exist yet, as a world may give it a default."""
    holder, param = split_knob(knob)
    if holder == SETTINGS:
        return SettingAt(tuple(step for _, step in setting_steps(library.project.settings, param)))
    if not holder or not param:
        raise TreeError(Phrase("name a knob as TREE:PARAM, ROSTER/ID:PARAM or settings:dotted.path"))
    place: KnobPlace
    if row := _find_row(library, holder):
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


def _find_row(library: Library, holder: str) -> tuple[str, RowId] | None:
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
    return path in library.overlay or (path not in library.removed and os.path.isfile(path))  # noqa: PTH113 (never raises)


def _find_tree(library: Library, name: str) -> str:
    def keys() -> list[str]:
        return [library.key(path) for path in library.tree_paths()]

    drivers = library.project.drivers
    alike = trees_named(name, drivers, lambda key: _exists(library, key), keys)
    if len(alike) == 1:
        return library.key(library.path(alike[0]))
    if alike:
        trees = ", ".join(key.removesuffix(TREE_SUFFIX) for key in alike)
        raise TreeError(
            Phrase('several trees are called "{name}"; name one of {trees}', name=name, trees=trees)
        )
    paths = [key.removesuffix(TREE_SUFFIX) for key in keys()]
    known = [*paths, *map(posixpath.basename, paths), *drivers, *row_keys(library), SETTINGS]
    raise TreeError(Phrase('there is no tree or row "{name}"', name=name) + did_you_mean(name, known))


def tree_holder(library: Library, key: str) -> str:
    """What a knob calls a tree: its path, with the suffix only where a name would be taken without it."""
    short = key.removesuffix(TREE_SUFFIX)
    return key if short == SETTINGS or _find_row(library, short) else short
