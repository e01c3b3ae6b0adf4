"""An agent on the stage, and the record of a script that raised."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treewright.engine import Agent, Table
from treewright.problems import ScriptError
from treewright.worlds import Row


@dataclass(slots=True)
class Failure:
    """A place where a script raised or a rule turned false, as first seen, and how often it has since."""

    message: str
    agent: int
    agent_name: str
    time: float
    # The tree's name, the path of the file that holds the node, and the node's number, id and name.
    tree: str = ""
    file: str = ""
    node: int = 0
    id: str = ""
    name: str = ""
    field: str = ""
    line: int = 0
    count: int = 1
    # The text of the `always` rule that turned false, if that is what happened.
    rule: str = ""


@dataclass(eq=False, repr=False)
class StageActor:
    """Once it is removed from the stage it ticks no more, and what it is sent is dropped."""

    id: int
    name: str
    tree: str
    path: Path
    agent: Agent
    # The agent as Lua sees it; None once it is removed.
    lua: Any
    _tick: Callable[[Any, float], str]
    _blame: Callable[[StageActor, ScriptError], None]
    # The roster's row that it follows, if any, and the parameters that go over the row's.
    row: Row | None = None
    own_params: Mapping[str, Any] | None = None

    @property
    def bb(self) -> Table:
        return self.agent.bb

    def tick(self, dt: float) -> str:
        return "failure" if self.lua is None else self._tick(self.lua, float(dt))

    def send(self, name: str, data: Any = None, delay: float = 0) -> None:
        if self.lua is not None:
            self.agent.send(name, data, delay)

    def requests(self) -> list[tuple[str, Any]]:
        return [] if self.lua is None else [*self.agent.requests()]

    def stop(self) -> None:
        try:
            if self.lua is not None:
                self.agent.stop()
        except ScriptError as error:
            self._blame(self, error)
