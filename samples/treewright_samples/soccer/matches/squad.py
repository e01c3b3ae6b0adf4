"""A team's trees as text, so that they can be played on a machine that lacks the folder."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from treewright.exporting import require_sound
from treewright.file_names import find_path
from treewright.files import Library, bundle_to_json, dump_json, find_project
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright_samples.soccer import INFO
from treewright_samples.soccer.interface import TEAM_TREES


@dataclass(frozen=True)
class Squad:
    name: str
    lua: str
    # A JSON export for each of TEAM_TREES.
    exports: dict[str, str]


def team_folders(library: Library) -> list[Path]:
    return [path.parent for path in library.tree_paths() if path.name == "team" + TREE_SUFFIX]


def sample_teams() -> dict[str, Path]:
    return {folder.name: folder for folder in team_folders(Library(INFO.sample))}


def team_name(folder: Path) -> str:
    return folder.resolve().name


def read_squad(folder: Path, library: Library | None = None) -> Squad:
    """Read and check a team, or raise TreeError. `library` is its project's, for unsaved changes."""
    if not folder.is_dir():
        hint = did_you_mean(folder.name, sample_teams())
        raise TreeError(Problem(Phrase("this is not a team's folder") + hint, file=str(folder)))
    if library is None:
        library = Library.for_path(folder, full_names=True)
        if find_project(folder) is None:
            # A folder copied out of the sample still needs the sample's node types.
            library.project = replace(Library(INFO.sample).project, folder=library.folder)
    paths = {tree: folder / find_path(folder, tree + TREE_SUFFIX).name for tree in TEAM_TREES}
    needed = ", ".join(path.name for path in paths.values())
    if missing := [path for path in paths.values() if not path.exists() and path not in library.overlay]:
        raise TreeError(
            Problem(Phrase("this tree is missing; a team needs {needed}", needed=needed), file=str(p))
            for p in missing
        )
    bundles = {tree: library.bundle(path) for tree, path in paths.items()}
    require_sound(bundles.values())
    exports = {tree: dump_json(bundle_to_json(bundle)) for tree, bundle in bundles.items()}
    return Squad(team_name(folder), library.project.lua[0], exports)
