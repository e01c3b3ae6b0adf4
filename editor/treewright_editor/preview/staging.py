"""One particular run to watch, such as a trial's quickest loss, in place of the project's usual world."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from treewright.files import Library
from treewright.model import Json, Tree, Variant
from treewright.project import Project
from treewright.table import Table


@dataclass(frozen=True)
class Staging:
    title: str
    seed: int
    # These two go over the project's.
    settings: Mapping[str, Json] = field(default_factory=dict)
    drivers: Mapping[str, str] = field(default_factory=dict)
    # Gives a library with the run's other changes, such as parameters' defaults.
    adjust: Callable[[Library], Library] | None = None
    # When the run ended. The preview pauses there.
    seconds: float | None = None
    # Takes the user back to where the run was picked.
    back: Callable[[], object] | None = None

    def stand_ins(self, library: Library) -> tuple[dict[Path, Tree | Variant], Project, dict[Path, Table]]:
        """The trees, project and tables that the preview takes in place of their files."""
        staged, project = library.snapshot(), library.project
        staged.project = replace(
            project,
            settings=project.settings | dict(self.settings),
            drivers=project.drivers | dict(self.drivers),
        )
        staged = self.adjust(staged) if self.adjust else staged
        return staged.overlay, staged.project, staged.tables
