"""From the paths on a command line to bundles, carrying on past the files that cannot be opened."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from treewright.bundle import Bundle
from treewright.file_names import find_path
from treewright.files.library import Library, find_trees
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import PROJECT_FILE


@dataclass(frozen=True, slots=True)
class GatheredTree:
    # The tree's name, after its subfolders if it was found in a folder: "monsters/guard".
    name: str
    path: Path
    bundle: Bundle


@dataclass(slots=True)
class Gathered:
    trees: list[GatheredTree] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def gather(paths: Iterable[Path | str]) -> Gathered:
    """Each path is a tree, a JSON export, a folder or a project file. A tree named twice counts once."""
    sources = Gathered()
    by_parent: dict[Path, Library] = {}
    by_folder: dict[Path, Library] = {}
    seen: set[tuple[str, str]] = set()
    for given in map(Path, paths):
        if given.is_file():
            # The export is named as the file is, also where the system takes any letter case.
            given = given.with_name(find_path(given.parent, given.name).name)
        top = given.parent if given.name == PROJECT_FILE and given.is_file() else given
        files = find_trees(top) if top.is_dir() else [top] if top.exists() else []
        if not files:
            sources.problems.append(Problem(_why_nothing(top), file=str(top)))
        for path in files:
            if path.parent not in by_parent:
                library = Library.for_path(path, full_names=True)
                by_parent[path.parent] = by_folder.setdefault(library.folder, library)
            try:
                bundles = by_parent[path.parent].bundles(path)
            except TreeError as error:
                sources.problems += error.problems
                continue
            below = path.parent.relative_to(top).parts if path != top else ()
            for stem, bundle in bundles.items():
                identity = ("/".join([*below, stem]), os.path.realpath(path))
                if identity not in seen:
                    seen.add(identity)
                    sources.trees.append(GatheredTree(identity[0], path, bundle))
    return sources


def _why_nothing(path: Path) -> str:
    if path.is_dir():
        return Phrase("there are no trees in this folder; their names end in {suffix}", suffix=TREE_SUFFIX)
    siblings = [each.name for each in path.parent.glob("*")]
    wanted = path.name + TREE_SUFFIX if path.name + TREE_SUFFIX in siblings else path.name
    return Phrase("there is no such file or folder") + did_you_mean(wanted, siblings)
