"""Soccer's part of a project file: the folders of the two teams."""

from __future__ import annotations

import os
from collections.abc import Iterator

from treewright.file_names import find_path
from treewright.files.library import find_trees
from treewright.model import TREE_SUFFIX
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, did_you_mean
from treewright.project import Project
from treewright.worlds import ArgSpec, setting_problem

SIDES = ("red", "blue")
DEFAULT_TEAM = "teams/classic"
NOT_A_FOLDER = Phrase('must be the folder of a team, such as "{team}"', team=DEFAULT_TEAM)
DECLARED = {side: ArgSpec("folder", DEFAULT_TEAM, doc=Phrase("The folder of its trees.")) for side in SIDES}
_TREES = tuple(name + TREE_SUFFIX for name in ("team", "keeper", "player"))


def check_settings(project: Project) -> Iterator[Problem]:
    for key in project.settings:
        if key not in SIDES and not key.startswith("x-"):
            message = Phrase('unknown key "{key}"', key=key) + did_you_mean(key, SIDES)
            yield setting_problem(f"settings.{key}", message, Severity.WARNING)
    for side in SIDES:
        team = project.settings.get(side, DEFAULT_TEAM)
        if not isinstance(team, str):
            yield setting_problem(f"settings.{side}", NOT_A_FOLDER)
        elif top := project.folder:
            folder = find_path(top, team)
            if missing := [name for name in _TREES if not os.path.isfile(find_path(folder, name))]:  # noqa: PTH113 (never raises)
                teams = [
                    it.parent.relative_to(top).as_posix() for it in find_trees(top) if it.name == _TREES[0]
                ]
                hint = did_you_mean(team, set(teams) - {team}) if missing[0] == _TREES[0] else ""
                # A project that only plays `treewright match` need not name any team.
                severity = Severity.ERROR if side in project.settings else Severity.WARNING
                yield setting_problem(
                    f"settings.{side}",
                    Phrase('"{team}" has no {missing}', team=team, missing=missing[0]) + hint,
                    severity,
                )
