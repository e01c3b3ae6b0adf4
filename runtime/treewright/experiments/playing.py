"""One run, inside a guarded child that does many."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from treewright.engine.watch import limit
from treewright.experiments.project_files import open_library
from treewright.experiments.results import FailedRun, Run
from treewright.experiments.setups import Setup
from treewright.phrases import Phrase
from treewright.problems import ScriptError, TreeError
from treewright.project import Project
from treewright.simulation import Failure, Simulation
from treewright.simulation.compiled_trees import CompiledTrees
from treewright.simulation.consent import own_world_file
from treewright.simulation.world_loading import explained


@lru_cache(maxsize=32)
def _compiled(parcel: Path, setup: Setup) -> CompiledTrees:
    return CompiledTrees(open_library(parcel, setup))


def play(parcel: Path, setup: Setup, seed: int) -> Run | FailedRun:
    """Runs share only the files as read and the compiled trees. Each has its own Lua and its own world."""
    trees = _compiled(parcel, setup)
    with _leaving_nothing(trees.library.project):
        outcome = _attempt(trees, setup, seed)
    folder = str(trees.library.folder)
    if isinstance(outcome, FailedRun) and folder != setup.folder and folder in outcome.message:
        return replace(outcome, message=outcome.message.replace(folder, setup.folder))
    return outcome


def _attempt(trees: CompiledTrees, setup: Setup, seed: int) -> Run | FailedRun:
    errors: list[Failure] = []
    simulation = None
    try:
        simulation = Simulation(
            trees.library, seed, trust=setup.trust, compiled_trees=trees, on_error=errors.append
        )
        run = _run(simulation, setup.seconds, errors)
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        # A world may trip over what a script's error left undone. The script is then the cause.
        if not errors:
            unstarted = error.problems if simulation is None and isinstance(error, TreeError) else []
            return replace(FailedRun.of(seed, explained(error)), problems=tuple(unstarted))
    if errors:
        return FailedRun(seed, errors[0].message, errors[0].agent_name, errors[0].file, errors[0].id)
    return run


def _run(simulation: Simulation, seconds: float, errors: list[Failure]) -> Run:
    world, finished = simulation.world, False
    asking = Phrase("the world's finished()")
    for _ in range(simulation.steps_in(seconds)):
        simulation.step()
        with limit(asking):
            finished = bool(world.finished())
        if finished or errors:
            break
    with limit(Phrase("the world's summary")):
        measures = _measures(world.summary())
    return Run(simulation.seed, measures, round(simulation.time, 6), finished)


def _measures(summary: object) -> dict[str, bool | float]:
    if not isinstance(summary, Mapping):
        raise ScriptError(Phrase("the world's summary() should return a dict"))
    measures: dict[str, bool | float] = {}
    for name, given in summary.items():
        # A comparison of numpy's numbers gives numpy's own boolean.
        value = given.item() if getattr(given, "shape", None) == () else given
        if isinstance(value, bool):
            measures[str(name)] = value
        elif isinstance(value, numbers.Real) and math.isfinite(value):
            measures[str(name)] = int(value) if isinstance(value, numbers.Integral) else float(value)
    return measures


@contextmanager
def _leaving_nothing(project: Project) -> Iterator[None]:
    """The modules beside a project's world may hold state, so each run imports them anew."""
    world, before, search_path = own_world_file(project), set(sys.modules), list(sys.path)
    try:
        yield
    finally:
        if world and project.folder:
            folders = (world.parent, project.folder.resolve())
            for name in [name for name in set(sys.modules) - before if _is_own_module(name, folders)]:
                del sys.modules[name]
            sys.path[:] = search_path


def _is_own_module(name: str, folders: tuple[Path, ...]) -> bool:
    module = sys.modules[name]
    # A package without __init__.py has only a path.
    place = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), "")
    if not place or name.partition(".")[0] in ("treewright", "treewright_samples", *sys.stdlib_module_names):
        return False
    path = Path(place).resolve()
    # A project's folder may hold a virtual environment, and compiled code cannot be loaded twice.
    is_library = "site-packages" in path.parts or path.suffix in (".so", ".pyd")
    return not is_library and any(map(path.is_relative_to, folders))
