"""A project's saved files as they were when an experiment began, packed for its children.

On this machine a run stays in the project's folder, and is given what was read there. A cluster gets a copy.
"""

from __future__ import annotations

import json
import pickle
import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from treewright.experiments.setups import Setup, way_to
from treewright.experiments.workers import ClusterError
from treewright.files import Library
from treewright.files.library import find_trees, real_path
from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright.project import PROJECT_FILE
from treewright.rosters import load_rosters
from treewright.simulation.consent import own_world_file

T = TypeVar("T")
# What was made of each file, by its path and the kind of reading.
Readings = dict[tuple[Path, str], Any]

MOST_MEGABYTES = 256
_READINGS, _COPY = "readings.pickle", "copy.json"


class _ReadOnce(Library):
    """It never looks at a file again, so that saving in mid-experiment does not mix two versions of it."""

    def __init__(self, folder: Path, readings: Readings) -> None:
        super().__init__(folder)
        self.readings = readings

    def cached(self, path: Path, kind: str, read: Callable[[str], T]) -> T:
        if (path, kind) not in self.readings:
            self.readings[path, kind] = super().cached(path, kind, read)
        return cast("T", self.readings[path, kind])


def pack_readings(setup: Setup) -> dict[str, bytes]:
    return {_READINGS: pickle.dumps(_read_all(setup))}


def pack_copy(setup: Setup) -> dict[str, bytes]:
    """Raises ClusterError if it is too large."""
    folder = Path(setup.folder)
    paths = {path for path in _needed(setup) if path.drive == folder.drive and path.is_file()}
    if sum(path.stat().st_size for path in paths) > MOST_MEGABYTES * 2**20:
        raise ClusterError(
            Phrase(
                "a cluster is sent the project's files, which may be {size} MB at most", size=MOST_MEGABYTES
            )
        )
    ways = {path: way_to(path, folder) for path in paths}
    # With as many of the folders above it as it takes to hold the files outside the project.
    above = max((way.split("/").count("..") for way in ways.values()), default=0)
    top = "/".join(["files", *folder.parts[1:][-above - 1 :]])
    links = {way: way_to(real, folder) for path, way in ways.items() if (real := real_path(path)) != path}
    files = {posixpath.normpath(f"{top}/{way}"): path.read_bytes() for path, way in ways.items()}
    return files | {_COPY: json.dumps([top, links]).encode()}


def open_library(parcel: Path, setup: Setup) -> Library:
    """In a child: the setup's library, from the folder in which either kind of parcel was unpacked."""
    if (parcel / _READINGS).exists():
        return setup.library(_ReadOnce(Path(setup.folder), _readings(parcel)))
    top, links = json.loads((parcel / _COPY).read_bytes())
    library = setup.library(_ReadOnce(parcel / top, _readings(parcel)))
    # In the copy a link is a file of its own, but an unsaved tree stands in under all of its names.
    for link, real in links.items():
        if tree := library.overlay.get(library.path(real)):
            library.overlay.setdefault(library.path(link), tree)
    return library


@lru_cache(maxsize=4)
def _readings(parcel: Path) -> Readings:
    return pickle.loads((parcel / _READINGS).read_bytes()) if (parcel / _READINGS).exists() else {}


def _read_all(setup: Setup) -> Readings:
    readings: Readings = {}
    unsaved, saved = (setup.library(_ReadOnce(Path(setup.folder), readings)) for _ in range(2))
    # A later setup may leave as it was saved what this one changes.
    saved.overlay, saved.tables = {}, {}
    for library, paths in ((saved, saved.tree_paths()), (unsaved, unsaved.overlay)):
        for path in paths:
            # A broken tree matters only to a run that uses it, which then says so.
            with suppress(TreeError):
                library.bundles(path)
    load_rosters(saved)
    return readings


def _needed(setup: Setup) -> Iterator[Path]:
    library = setup.library()
    project = library.project
    yield from (path for path, _ in _read_all(setup))
    yield from map(library.path, [PROJECT_FILE, project.stubs, *project.drivers.values()])
    # A broken tree was not read, and must fail there as it does here.
    yield from library.tree_paths()
    yield from find_trees(library.folder, suffix=".lua")
    if own_world_file(project):
        # Python can open anything, so all that lies beside it goes along.
        for folder in {library.folder, library.path(project.world.rpartition(":")[0]).parent}:
            yield from (path for path in find_trees(folder, suffix="") if path.suffix != ".pyc")
