"""All that a run depends on but its seed."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from treewright.files import Library
from treewright.model import Json
from treewright.problems import TreeError
from treewright.simulation.consent import needs_consent


@dataclass(frozen=True)
class Setup:
    folder: Path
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
        project = replace(library.project, settings=library.project.settings | dict(settings or {}))
        unsaved = pickle.dumps((project, library.overlay, library.tables, library.removed))
        return cls(library.folder, seconds, trust or not needs_consent(project), unsaved)

    def library(self) -> Library:
        """A new library with what a run sees, as for watching one in the preview."""
        library = Library(self.folder)
        library.project, library.overlay, library.tables, library.removed = pickle.loads(self.unsaved)
        return library
