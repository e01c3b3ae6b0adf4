"""All that a run depends on but its seed and the project's saved files."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from treewright.file_names import relative
from treewright.files import Library
from treewright.model import Json
from treewright.problems import TreeError
from treewright.simulation.consent import needs_consent


@dataclass(frozen=True)
class Setup:
    """It holds paths as text, because a cluster's workers may run another system."""

    folder: str
    seconds: float
    trust: bool
    # The project, and the unsaved trees and tables. Pickled, so that later edits do not reach it.
    unsaved: bytes = field(repr=False)

    @classmethod
    def of(
        cls, library: Library, seconds: float, settings: Mapping[str, Json] | None = None, trust: bool = False
    ) -> Setup:
        """The library as it is now, with `settings` over its project's. Raises TreeError."""
        if library.project_problems:
            raise TreeError(library.project_problems)
        project, folder = library.project, library.folder
        unsaved = (
            replace(project, folder=None, settings=project.settings | dict(settings or {})),
            {way_to(path, folder): tree for path, tree in library.overlay.items()},
            {way_to(path, folder): table for path, table in library.tables.items()},
            sorted(way_to(path, folder) for path in library.removed),
        )
        return cls(str(folder), seconds, trust or not needs_consent(project), pickle.dumps(unsaved))

    def library(self, empty: Library | None = None) -> Library:
        """A new library with what a run sees. `empty` is one to fill, as for a copy of the folder."""
        library = empty or Library(Path(self.folder))
        project, overlay, tables, removed = pickle.loads(self.unsaved)
        library.project = replace(project, folder=library.folder)
        library.overlay = {library.path(way): tree for way, tree in overlay.items()}
        library.tables = {library.path(way): table for way, table in tables.items()}
        library.removed = set(map(library.path, removed))
        return library


def way_to(path: Path, folder: Path) -> str:
    """Unlike a file's key, this follows no link."""
    return relative(path, folder)
