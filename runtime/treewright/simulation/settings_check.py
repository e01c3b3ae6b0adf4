"""Asks a project's world what is wrong with its settings, without starting it.

The answer is no part of `checks`, since settings are no part of an export and must not block one.
"""

from __future__ import annotations

from dataclasses import replace

from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, Severity, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.worlds.info import world_info


def check_settings(project: Project, trust: bool = False) -> list[Problem]:
    """A project's own world is asked only if the user has agreed to run it, and then in a guarded child."""
    if info := world_info(project.world):
        if info.check_settings:
            return list(info.check_settings(project))
    elif not _has_own_world(project) or (awaits_consent(project) and not trust):
        return []
    from treewright.simulation.guard import run_guarded

    try:
        return run_guarded(_ask_world, replace(project, unread=[]), trust)
    except (ScriptError, TreeError, OSError) as error:
        cause = error.problems[0].message if isinstance(error, TreeError) else error
        message = Phrase("the world could not check its settings: {cause}", cause=cause)
        return [Problem(message, Severity.WARNING, PROJECT_FILE, field="world")]


def awaits_consent(project: Project) -> bool:
    from treewright.simulation.consent import needs_consent

    return _has_own_world(project) and needs_consent(project) is not None


def _has_own_world(project: Project) -> bool:
    from treewright.simulation.consent import own_world_file

    file = own_world_file(project)
    return file is not None and file.is_file()


def _ask_world(project: Project, trust: bool) -> list[Problem]:
    from treewright.engine.watch import SETUP_SECONDS, limit
    from treewright.simulation.world_loading import settings_problems, world_factory

    with limit(Phrase("checking the world's settings"), SETUP_SECONDS):
        return settings_problems(world_factory(project, trust), project)
