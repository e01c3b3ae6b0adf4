"""Asks a project's world which settings it declares, and what is wrong with them, without starting it.

The answer is no part of `checks`, since settings are no part of an export and must not block one.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from treewright.files import Library
from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, Severity, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.worlds.declared import Declared
from treewright.worlds.info import world_info


class CheckedSettings(NamedTuple):
    problems: list[Problem]
    declared: Declared


def check_settings(project: Project, trust: bool = False) -> list[Problem]:
    return inspect_settings(project, trust).problems


def inspect_settings(
    project: Project, trust: bool = False, library: Library | None = None
) -> CheckedSettings:
    """`library` has the unsaved trees and tables, if there are any."""
    problems, declared = _ask(project, trust)
    if declared and project.folder:
        from treewright.simulation.declared_check import check_references

        problems += check_references(declared, project, library or Library(project.folder))
    return CheckedSettings(problems, declared)


def _ask(project: Project, trust: bool) -> CheckedSettings:
    """A project's own world is asked only if the user has agreed to run it, and then in a guarded child."""
    if info := world_info(project.world):
        if info.check_settings:
            return CheckedSettings(list(info.check_settings(project)), info.declared_settings)
    elif not _has_own_world(project) or (awaits_consent(project) and not trust):
        return CheckedSettings([], {})
    from treewright.simulation.guard import run_guarded

    try:
        problems, declared = run_guarded(_ask_world, replace(project, unread=[]), trust)
    except (ScriptError, TreeError, OSError) as error:
        cause = error.problems[0].message if isinstance(error, TreeError) else error
        message = Phrase("the world could not check its settings: {cause}", cause=cause)
        problems, declared = [Problem(message, Severity.WARNING, PROJECT_FILE, field="world")], {}
    return CheckedSettings(problems, declared or (info.declared_settings if info else {}))


def awaits_consent(project: Project) -> bool:
    from treewright.simulation.consent import needs_consent

    return _has_own_world(project) and needs_consent(project) is not None


def _has_own_world(project: Project) -> bool:
    from treewright.simulation.consent import own_world_file

    file = own_world_file(project)
    return file is not None and file.is_file()


def _ask_world(project: Project, trust: bool) -> CheckedSettings:
    from treewright.engine.watch import SETUP_SECONDS, limit
    from treewright.simulation.world_loading import settings_problems, world_factory

    with limit(Phrase("checking the world's settings"), SETUP_SECONDS):
        factory = world_factory(project, trust)
        declared = dict(getattr(factory, "declared_settings", {}))
        return CheckedSettings(settings_problems(factory, project), declared)
