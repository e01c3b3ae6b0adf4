"""Finds the class of a project's world, and words what goes wrong in its code."""

from __future__ import annotations

import importlib.util
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import cast

from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, TreeError, did_you_mean
from treewright.project import PROJECT_FILE, Project
from treewright.simulation.consent import needs_consent, own_world_file
from treewright.simulation.declared_check import check_values
from treewright.worlds import Stage, World
from treewright.worlds.info import installed_worlds, world_info

WorldFactory = Callable[[Stage], World]
_PACKAGE = Path(__file__).parent.parent


def _refusal(message: str) -> TreeError:
    return TreeError(Problem(message, file=PROJECT_FILE, field="world"))


def world_factory(project: Project, trust: bool = False) -> WorldFactory:
    if not project.world:
        raise _refusal(Phrase("the project names no world; name one, or run one of its trees alone"))
    if file := own_world_file(project):
        return _own_world(project, file, trust)
    info = world_info(project.world)
    if info is None:
        names = installed_worlds()
        hint = did_you_mean(project.world, names) or Phrase(
            '; choose {names} or "FILE.py:CLASS"', names=", ".join(names)
        )
        raise _refusal(Phrase('there is no world "{world}"', world=project.world) + hint)
    module, _, name = info.factory.partition(":")
    return cast("WorldFactory", getattr(importlib.import_module(module), name))


def _own_world(project: Project, file: Path, trust: bool) -> WorldFactory:
    written, _, name = project.world.rpartition(":")
    if not written.lower().endswith(".py") or not name:
        raise _refusal(Phrase('name the class too, as in "{name}:MyWorld"', name=file.name))
    if not file.is_file():
        raise _refusal(Phrase('there is no file "{path}"', path=written))
    if not trust and needs_consent(project):
        raise _refusal(
            Phrase(
                "{path} is Python code, which can do anything that you can. If you trust it, "
                "agree to it in the editor, or give the command the flag --trust",
                path=written,
            )
        )
    # Last, so that the world can import its neighbours but they hide no installed module.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    spec = importlib.util.spec_from_file_location(f"treewright_world_{file.stem}", file)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Not through the loader, whose cache would miss an edit made within the same second.
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    worlds = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, World) and value is not World
    }
    if name not in worlds:
        raise _refusal(
            Phrase('{path} has no World subclass "{name}"', path=written, name=name)
            + did_you_mean(name, worlds)
        )
    return worlds[name]


def settings_problems(factory: WorldFactory, project: Project) -> list[Problem]:
    if not (isinstance(factory, type) and issubclass(factory, World)):
        return []
    problems = list(check_values(factory.declared_settings, project))
    # So that the world's own check can rely on the declared types.
    if not any(problem.is_error for problem in problems):
        problems += factory.check_settings(project) or ()
    if not all(isinstance(problem, Problem) for problem in problems):
        raise _refusal(Phrase("check_settings should yield only what setting_problem(place, message) gives"))
    return problems


def explained(error: BaseException) -> Exception:
    """The error as one line that names its place, unless it is already meant for users."""
    if isinstance(error, TreeError | ScriptError):
        return error
    if isinstance(error, SyntaxError):
        return ScriptError(f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}")
    frames = traceback.extract_tb(error.__traceback__)
    libraries = (_PACKAGE, Path(sys.prefix), Path(sys.base_prefix))
    files = [frame for frame in frames if Path(frame.filename).is_file()]
    own = [frame for frame in files if not any(map(Path(frame.filename).is_relative_to, libraries))]
    place = "".join(f"{frame.filename}:{frame.lineno}: " for frame in (own or files)[-1:])
    return ScriptError(f"{place}{type(error).__name__}: {error}")
