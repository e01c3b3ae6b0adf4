"""Finds the Lua files that a project lists, and reads them again when one changes, appears or goes."""

from __future__ import annotations

import contextlib
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

from treewright.files.formats import SIGNATURE
from treewright.files.game_lua.annotations import read_annotations
from treewright.files.game_lua.cache import FileCache
from treewright.files.game_lua.finding import lua_files
from treewright.files.game_lua.methods import MethodTypes
from treewright.files.game_lua.node_files import NodeFile, joined, read_node_file
from treewright.files.text import read_text
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError
from treewright.project import NO_LUA, PROJECT_FILE, Fault, FromLua, Project

# More files than this are looked over at most once in a while, unless the caller insists.
_MANY_FILES, _REST_SECONDS = 200, 1.0
# Each file's status by its path; None for a listed path that does not exist.
Stamps = dict[str, tuple[int, ...] | None]


@dataclass(frozen=True, slots=True)
class _Reading:
    asked: tuple[object, ...]
    stamps: tuple[Stamps, Stamps]
    found: FromLua
    at: float


class Joiner:
    """Gives the same object for as long as nothing has changed. Threads may share one."""

    def __init__(self) -> None:
        self._last: _Reading | None = None
        self._methods = MethodTypes()

    def read(self, project: Project, files: FileCache, *, insist: bool = False) -> FromLua:
        return self._methods.added_to(self._from_files(project, files, insist), project)

    def _from_files(self, project: Project, files: FileCache, insist: bool) -> FromLua:
        class_name = project.owner.class_name if project.owner else ""
        if not (project.nodes or project.annotations or class_name):
            return NO_LUA
        asked = (project.nodes, project.annotations, class_name)
        last = self._last if self._last and self._last.asked == asked else None
        is_large = last and sum(map(len, last.stamps)) > _MANY_FILES
        if last and is_large and not insist and time.monotonic() - last.at < _REST_SECONDS:
            return last.found
        stamps = (_stamps(project.nodes, files), _stamps(project.annotations, files))
        found = last.found if last and last.stamps == stamps else _read(*stamps, class_name, files)
        self._last = _Reading(asked, stamps, found, time.monotonic())
        return found


def _read(nodes: Stamps, annotations: Stamps, class_name: str, files: FileCache) -> FromLua:
    found = read_annotations(_paths(annotations), class_name, files)
    missing = [
        Problem(
            Phrase('there is no "{path}"; the path starts at the project\'s folder', path=files.key(path)),
            Severity.WARNING,
            files.name(files.folder / PROJECT_FILE),
            field=field,
        )
        for field, stamps in (("nodes", nodes), ("annotations", annotations))
        for path, stamp in stamps.items()
        if stamp is None
    ]
    defined = joined(
        _node_file(path, files) for path in {each.resolve(): each for each in _paths(nodes)}.values()
    )
    return replace(
        found,
        types=found.types | defined.types,
        sources=defined.sources,
        faults=defined.faults,
        problems=(*missing, *found.problems),
    )


def _node_file(path: Path, files: FileCache) -> NodeFile:
    key = files.key(path)
    try:
        source = files.cached(path, "node file", lambda name: read_text(path, name))
        # Exports that are written among the node files are none of them.
        return NodeFile(key, "") if SIGNATURE in source else read_node_file(source, key)
    except TreeError as error:
        return NodeFile(key, "", faults=[Fault("", replace(each, file=key)) for each in error.problems])


def _paths(stamps: Stamps) -> list[Path]:
    return [Path(path) for path, stamp in stamps.items() if stamp]


def _stamps(listed: tuple[str, ...], files: FileCache) -> Stamps:
    stamps: Stamps = {}
    for path in map(files.path, listed):
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            stamps |= {each: stamp for each in lua_files(path) if (stamp := _stamp(each))}
        else:
            stamps[str(path)] = _stamp(str(path))
    return stamps


def _stamp(path: str) -> tuple[int, ...] | None:
    with contextlib.suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116
        return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    return None
