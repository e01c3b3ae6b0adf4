"""A world, and the stage on which it runs trees."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from treewright.model import Json
from treewright.problems import Problem, Severity
from treewright.project import PROJECT_FILE, Project
from treewright.worlds.actor import Actor
from treewright.worlds.declared import Declared, with_defaults
from treewright.worlds.scene import Scene


@dataclass(frozen=True, slots=True)
class Control:
    """Something that the preview offers the user.

    An "overlay" switches drawing on and off and cannot change the run. A "toggle" or a "choice" is a
    setting. A "tool" is what the pointer does; one is chosen at a time.
    """

    name: str
    kind: str
    label: str
    value: Json = False
    choices: tuple[str, ...] = ()
    # What to show for each choice, in their order. One with none shows as it is.
    titles: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Input:
    """What the user did. Inputs are recorded, so a replay repeats them.

    "press", "drag" and "release" have a place in the world, and the chosen tool (or "") as `name`.
    "key" has "up", "down", "left", "right", "space" or a character as `name`, and whether it is down
    as `value`. "control" has a toggle's or choice's `name` and its new `value`. "row" has the key of a
    roster's row as `name`, and goes to `play_row`.
    """

    kind: str
    name: str = ""
    value: Json = None
    x: float = 0
    y: float = 0


@dataclass(frozen=True, slots=True)
class Row:
    """A roster's row."""

    # "ROSTER/ID"
    key: str
    tree: str
    params: Mapping[str, Json]
    # The text of every column, also the studio's own, by its heading in lower case.
    cells: Mapping[str, str]

    @property
    def name(self) -> str:
        """What to call its creature: its name cell, or else its key."""
        return self.cells.get("name") or self.key


class Stage(Protocol):
    """What Treewright gives a world."""

    project: Project
    seed: int
    # The only randomness that a world may use, so that a seed repeats.
    random: random.Random

    def spawn(
        self,
        name: str,
        tree: str,
        owner: Any,
        *,
        blackboard: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
        shared: Any = None,
        actions: Any = None,
    ) -> Actor:
        """Start an agent on a tree: a role in the project's `drivers`, or a path in the project.

        The owner is a Python object or a Lua table. Raises TreeError if the tree has errors.
        """

    def spawn_row(
        self,
        name: str,
        row: str,
        owner: Any,
        *,
        blackboard: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
        shared: Any = None,
        actions: Any = None,
    ) -> Actor:
        """Start an agent from the row "ROSTER/ID", and follow its edits. `params` go over the row's."""

    def row(self, key: str) -> Row:
        """Raises TreeError if there is no such row, or it has errors."""

    def rows(self) -> list[str]:
        """The keys of the rows of all rosters."""

    def remove(self, actor: Actor) -> None: ...

    def trees(self) -> list[str]:
        """The paths of the project's trees."""

    def lua(self, source: str, name: str, *arguments: Any) -> Any:
        """Run the world's own Lua beside the trees, in their sandbox, and return its result as it is.

        The chunk gets `tick(agent, dt)`, which does what Actor.tick does, and then the arguments.
        Python functions among those are called with no conversion, which is the fast way across.
        """

    def crowd(self) -> Any:
        """A new crowd, as an export's `crowd()` gives, for the world's own Lua."""

    def table(self, data: Any) -> Any:
        """A Lua table made from nested dicts and lists."""

    def log(self, message: str) -> None:
        """Say what happened: `treewright run` prints it, and the preview lists it."""

    def running_leaf(self, actor: Actor) -> str:
        """The name of the actor's deepest running node, or ""."""


def setting_problem(place: str, message: str, severity: Severity = Severity.ERROR) -> Problem:
    """The place is a path to the value, as in "settings.spawns.2.kind". List items count from 1."""
    return Problem(message, severity, PROJECT_FILE, field=place)


class World(ABC):
    """Steps by a fixed time and repeats exactly from a seed. Drawing never changes it."""

    step_seconds: float = 1 / 30
    size: tuple[float, float] = (800, 600)
    declared_settings: ClassVar[Declared] = {}

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def setting(self, name: str) -> Json:
        """A declared setting, with the defaults of whatever the project leaves out."""
        return with_defaults(self.declared_settings[name], self.stage.project.settings.get(name))

    @classmethod
    def check_settings(cls, project: Project) -> Iterable[Problem]:
        """A `setting_problem` for each mistake in `project.settings`. An error stops the start."""
        return ()

    @abstractmethod
    def step(self) -> None:
        """Advance by `step_seconds`, ticking the actors."""

    @abstractmethod
    def draw(self, scene: Scene) -> None: ...

    def controls(self) -> Sequence[Control]:
        return ()

    def handle(self, event: Input) -> None:  # noqa: B027 (a world need not take input)
        """Take the user's input, between two steps."""

    def play_row(self, row: Row) -> Actor | None:
        """Put this monster where the user can see what it does. None if the world cannot."""
        return None

    def finished(self) -> bool:
        """Whether a trial's run may end here, before its time is up. Asked after each step."""
        return False

    def summary(self) -> dict[str, Json]:
        """What `treewright run` prints at the end. A number or boolean at its top is a trial's measure."""
        return {}

    def edited_settings(self) -> dict[str, Json] | None:
        """The project's `settings` with the user's changes from the preview, if there are any."""
        return None
