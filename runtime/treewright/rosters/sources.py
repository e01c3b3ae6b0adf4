"""The rosters that the paths on a command line mean."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from treewright.files import Library
from treewright.files.disk import absolute
from treewright.files.library import real_path
from treewright.files.sources import Gathered, gather
from treewright.phrases import Phrase
from treewright.problems import Problem
from treewright.project import PROJECT_FILE
from treewright.rosters.loading import load_rosters
from treewright.rosters.model import Roster
from treewright.rosters.reading import SUFFIXES


@dataclass(frozen=True, slots=True)
class GatheredRoster:
    # The roster's name, after the subfolders that lead to its project.
    name: str
    roster: Roster

    @property
    def path(self) -> Path:
        return self.roster.path


def gather_with_rosters(paths: Iterable[Path | str]) -> tuple[Gathered, list[GatheredRoster]]:
    """As `gather`. A project's folder also means its rosters, and a table means those that read it."""
    given = list(map(Path, paths))
    tables = [path for path in given if path.suffix.lower() in SUFFIXES and path.is_file()]
    sources = gather(path for path in given if path not in tables)
    projects = {folder for tree in sources.trees if (folder := tree.bundle.project.folder)}
    found: dict[tuple[str, Path], GatheredRoster] = {}
    for path in given:
        if path in tables:
            listed = load_rosters(Library.for_path(path, full_names=True))
            named = {each.name: each for each in listed if real_path(each.path) == real_path(path)}
            if not named:
                message = Phrase('this table is not among the "rosters" of a project above it')
                sources.problems.append(Problem(message, file=str(path)))
        else:
            top = absolute(path.parent if path.name == PROJECT_FILE else path)
            named = {
                "/".join([*folder.relative_to(top).parts, each.name]): each
                for folder in sorted(projects | {top})
                if folder.is_relative_to(top) and folder.is_dir()
                for each in load_rosters(Library(folder, full_names=True))
            }
        found |= {(name, each.path): GatheredRoster(name, each) for name, each in named.items()}
    return sources, list(found.values())
