"""Checks a whole project, and after a change only the trees that it can reach."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from treewright.checks.bundles import check_trees, combined
from treewright.checks.projects import check_project
from treewright.files import Library
from treewright.model import TREE_SUFFIX, Tree
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE
from treewright.rosters import load_roster

# What a file gave when it was opened: a tree, or why it is none.
Opened = Tree | list[Problem]


@dataclass(frozen=True, slots=True)
class Report:
    problems: list[Problem] = field(default_factory=list)
    # The keys of the trees that others use.
    subtrees: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class _Verdict:
    problems: list[Problem]
    # By key, all that the check read.
    inputs: dict[str, Opened]
    project: str
    # The project's trees at the time, if one was missing: its message suggests another.
    listing: int | None = None


def _opened(library: Library, key: str) -> Opened:
    try:
        return library.tree(library.path(key))
    except TreeError as error:
        return error.problems


def _is_same(old: Opened, new: Opened) -> bool:
    # The library gives the same tree until it changes. To `==`, 1 and true would be alike.
    return old is new or (isinstance(old, list) and old == new)


class Survey:
    """For one thread at a time. Every library that it is given is a snapshot."""

    def __init__(self) -> None:
        self._verdicts: dict[str, _Verdict] = {}
        self._of_project: list[Problem] = []
        self._of_rosters: dict[str, list[Problem]] = {}
        # How many checks of a tree it has made in all.
        self.checks = 0

    def sweep(self, library: Library, also: Iterable[Path]) -> Iterator[None]:
        """Brings the report up to date in small steps, and may be dropped after any.

        `also` are the trees that may have no file yet. With no project, they are all that is checked.
        """
        paths = [*also, *(library.tree_paths() if library.in_project else ())]
        keys = dict.fromkeys(map(library.key, paths))
        self._verdicts = {key: each for key, each in self._verdicts.items() if key in keys}
        self._of_project = _project_problems(library) if library.in_project else []
        project, listing = repr(library.project), hash(frozenset(keys))
        opened = cache(lambda key: _opened(library, key))
        for key in keys:
            yield
            old = self._verdicts.get(key)
            if (
                old is None
                or old.project != project
                or old.listing not in (None, listing)
                or not all(_is_same(was, opened(each)) for each, was in old.inputs.items())
            ):
                self._verdicts[key] = _check(library, key, project, listing)
                self.checks += 1
        names = library.project.rosters
        self._of_rosters = {name: each for name, each in self._of_rosters.items() if name in names}
        for name in names:
            yield
            # The library keeps a roster until its table or one of its trees changes.
            self._of_rosters[name] = load_roster(library, name).problems

    def report(self) -> Report:
        verdicts = sorted(self._verdicts.items())
        subtrees = frozenset(used for key, each in verdicts for used in each.inputs if used != key)
        found = [(PROJECT_FILE, self._of_project), *((key, each.problems) for key, each in verdicts)]
        found += [(PROJECT_FILE, problems) for problems in self._of_rosters.values()]
        return Report(combined(found, subtrees), subtrees)


def _project_problems(library: Library) -> list[Problem]:
    """Through the bundle of an empty tree, as the project may have none."""
    library, path = library.snapshot(), library.path(f".empty{TREE_SUFFIX}")
    library.stand_in(path, Tree())
    bundle = library.bundle(path)
    return bundle.problems + check_project(bundle.project, bundle.module_sources, PROJECT_FILE)


def _check(library: Library, key: str, project: str, listing: int) -> _Verdict:
    try:
        bundle = library.bundle(library.path(key))
    except TreeError as error:
        return _Verdict(error.problems, {key: error.problems}, project)
    # Those of the modules are the project's, and may be mended while no tree changes.
    bundle.problems = [each for each in bundle.problems if each.file != PROJECT_FILE]
    inputs: dict[str, Opened] = dict(bundle.trees)
    for user, tree in bundle.trees.items() if bundle.problems else ():
        for target in {bundle.resolve(user, node.tree) for node in tree.walk() if node.tree} - set(inputs):
            if isinstance(fault := _opened(library, target), list):
                inputs[target] = fault
    return _Verdict(check_trees(bundle), inputs, project, listing if bundle.problems else None)
