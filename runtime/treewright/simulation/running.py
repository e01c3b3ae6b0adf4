"""A world and its agents in this process, stepped by a fixed time."""

from __future__ import annotations

import copy
import dataclasses
import math
import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from treewright.engine.watch import SETUP_SECONDS, limit
from treewright.files import Library
from treewright.files.disk import absolute
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, ScriptError, TreeError
from treewright.project import PROJECT_FILE, Project
from treewright.simulation.actors import Failure
from treewright.simulation.compiled_trees import CompiledTrees
from treewright.simulation.dry_run import DryRun
from treewright.simulation.stage import LuaStage
from treewright.simulation.world_loading import WorldFactory, settings_problems, world_factory
from treewright.worlds import Actor, Input, Scene, World

_A_TICK = Phrase("a tick")


class Simulation(LuaStage):
    """One run of a world. The same project, seed and inputs always give the same run.

    `source` is a project, whose world is run, or a tree, which gets a dry run. `settings` and `drivers`
    go over the project's, `world` replaces its world, and `project` all of it. Nothing here stops an
    endless script: see `treewright.simulation.guard` for that.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] | Library,
        seed: int = 0,
        *,
        settings: Mapping[str, Json] | None = None,
        drivers: Mapping[str, str | Path] | None = None,
        world: WorldFactory | str | None = None,
        lua: str | None = None,
        debug: bool = False,
        trust: bool = False,
        on_log: Callable[[str], None] | None = None,
        on_error: Callable[[Failure], None] | None = None,
        compiled_trees: CompiledTrees | None = None,
        project: Project | None = None,
    ) -> None:
        library = source if isinstance(source, Library) else Library.for_path(Path(source))
        compiled_trees = compiled_trees or CompiledTrees(library, debug)
        library = compiled_trees.library
        if library.project_problems:
            raise TreeError(library.project_problems)
        project = project or library.project
        project = dataclasses.replace(
            project,
            settings=copy.deepcopy(project.settings | dict(settings or {})),
            drivers=project.drivers | {role: str(path) for role, path in (drivers or {}).items()},
            world=world if isinstance(world, str) else project.world,
        )
        super().__init__(compiled_trees, project, seed, on_log, on_error)
        self.frame = 0
        self.inputs: list[tuple[int, Input]] = []
        with limit(Phrase("starting the world"), SETUP_SECONDS):
            factory = self._factory(source, world, trust)
            if errors := [each for each in settings_problems(factory, self.project) if each.is_error]:
                raise TreeError(errors)
            self._start_lua(lua or project.lua[0])
            self.world: World = factory(self)
        if not 0 < (seconds := self.world.step_seconds) < math.inf:
            raise ScriptError(
                Phrase("the world's step_seconds is {step_seconds}; it must be above 0", step_seconds=seconds)
            )

    def _factory(self, source: Any, world: WorldFactory | str | None, trust: bool) -> WorldFactory:
        if callable(world):
            return world
        if world is None and not isinstance(source, Library) and not Path(source).is_dir():
            path = absolute(source)
            if not path.exists() and path not in self.library.overlay:
                raise TreeError(Problem(Phrase("there is no such file or folder"), file=str(source)))
            if path.name != PROJECT_FILE:
                return lambda _: DryRun(self, path)
        if world is None and not self.library.in_project:
            message = Phrase("there is no {file} here; name a project's folder, or a tree", file=PROJECT_FILE)
            raise TreeError(Problem(message, file=str(self.library.folder)))
        return world_factory(self.project, trust)

    def step(self, count: int = 1) -> None:
        for _ in range(count):
            self.frame += 1
            self.time = self.frame * self.world.step_seconds
            with limit(_A_TICK):
                self.world.step()

    def run(self, seconds: float) -> None:
        self.step(self.steps_in(seconds))

    def steps_in(self, seconds: float) -> int:
        return math.ceil(seconds / self.world.step_seconds - 1e-6)

    def handle(self, event: Input) -> Actor | None:
        """Gives the actor of a row that the input plays."""
        self.inputs.append((self.frame, event))
        with limit(Phrase("handling an input")):
            if event.kind != "row":
                self.world.handle(event)
                return None
            if actor := self.world.play_row(self.row(event.name)):
                return actor
        raise TreeError(Phrase("this world cannot play a roster's row; its class needs a play_row method"))

    def _running_node(self, actor: Actor) -> Json:
        """For the editor to find its title by: the outermost tree, and the node's key and name."""
        node = self._deepest_running(actor)
        return node and [self.actors[actor.id].agent.tree.nodes[0].tree, node.key, node.name]

    def draw(self, overlays: Collection[str] = (), selected: int | None = None) -> Scene:
        scene = Scene(overlays, selected, self._running_node)
        with limit(Phrase("drawing the world")):
            self.world.draw(scene)
        return scene
