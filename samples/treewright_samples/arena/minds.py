"""The bridge to the trees. Owners are Lua tables, so that a script's `self.hp` never calls into Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from treewright.file_names import find_path
from treewright.files import read_text
from treewright.problems import ScriptError, TreeError
from treewright.worlds import Actor, Stage, setting_problem
from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.interface import OWNER
from treewright_samples.arena.settings import Settings, Spawn
from treewright_samples.arena.space.arrays import Indexes

# Rows handed over in one call. Lua 5.1 and LuaJIT take at most 8,000 arguments.
BATCH = 400
# Each step a third of the creatures sense and think, so each does ten times a second.
TURNS = 3


class Percepts(NamedTuple):
    """What some creatures sense. Each sighting is a position in `lookers`, and the enemy that it sees."""

    lookers: Indexes
    friends: Indexes
    hurt_friend: Indexes
    seer: Indexes
    seen: Indexes


def _places(points: Iterable[complex]) -> list[dict[str, float]]:
    return [{"x": point.real, "y": point.imag} for point in points]


class Minds:
    # (index, event, key, value, ...): an event for a creature, with up to three items of data.
    post: Callable[..., None]

    def __init__(self, stage: Stage, crowd: Crowd, settings: Settings) -> None:
        self._stage, self._crowd, self._settings = stage, crowd, settings
        # A Lua crowd for each turn, since sensing is done for the same creatures in one batch.
        self._turns = [stage.crowd() for _ in range(TURNS)]
        self.owners: list[Any] = []
        self.actors: list[Actor | None] = []
        self._bindings = self._load_bindings(settings.bindings) if settings.bindings else None

    def connect(self, services: Mapping[str, Callable[..., Any]]) -> None:
        """Load the creatures' Lua, giving it the world's functions that their methods call."""
        source = files(__package__).joinpath("creature.lua").read_text(encoding="utf-8")
        skills = {
            name: {"range": skill.range, "heals": skill.heal > skill.damage}
            for name, skill in self._settings.skills.items()
        }
        data = self._stage.table(
            {
                "skills": skills,
                "regions": list(self._settings.regions),
                "fields": dict.fromkeys(OWNER.fields, True),
            }
        )
        named = [item for pair in services.items() for item in pair]
        self._lua = self._stage.lua(source, "creature.lua", data, *named)
        self.post = self._lua.post

    def owner(self, index: int) -> Any:
        return None if index == NOBODY else self.owners[index]

    def add(self, index: int) -> None:
        spawn, kind = self._crowd.spawns[index], self._crowd.kinds[index]
        attack = self._settings.skills.get(kind.attack)
        facts = {
            "name": spawn.name,
            "kind": spawn.kind,
            "team": kind.team,
            "max_hp": kind.hp,
            "mana": kind.mana,
            "route": _places(spawn.route),
            "home": {"x": spawn.at.real, "y": spawn.at.imag},
            "leader": spawn.leader,
            "attack": kind.attack,
            "reach": attack.range if attack else 1.5,
            "memory": kind.memory,
        }
        self.owners.append(self._lua.create(index, self._stage.table(facts), self._turns[index % TURNS]))
        self.actors.append(None)

    def give_tree(self, index: int, spawn: Spawn) -> None:
        """The spawn's tree or row. Raises TreeError if it cannot run; the creature then keeps what it had."""
        start = self._stage.spawn_row if spawn.row else self._stage.spawn
        name, owner = self._crowd.name(index), self.owners[index]
        actor = start(
            name, spawn.row or spawn.tree, owner, params=spawn.params or None, actions=self._bindings
        )
        self.take_tree(index)
        self.actors[index] = actor
        self._lua.attach(index, actor.lua)

    def set_route(self, index: int, route: tuple[complex, ...]) -> None:
        self._crowd.spawns[index] = replace(self._crowd.spawns[index], route=route)
        self._lua.set_route(index, self._stage.table(_places(route)))

    def take_tree(self, index: int) -> None:
        if actor := self.actors[index]:
            actor.stop()
            self._stage.remove(actor)
            self.actors[index] = None
            self._lua.attach(index, None)

    def suspend(self, index: int, suspended: bool) -> None:
        """While its tree is suspended a creature still senses, and its events are dropped."""
        if suspended and (actor := self.actors[index]):
            actor.stop()
        self._lua.suspend(index, suspended)

    def set_alive(self, index: int, alive: bool) -> None:
        if not alive and (actor := self.actors[index]):
            actor.stop()
        self._lua.set_alive(index, alive)

    def think(self, turn: int, percepts: Percepts, seconds: float) -> None:
        """Hand over what was sensed, and tick those creatures' trees."""
        crowd, who = self._crowd, percepts.lookers
        if len(percepts.seen):
            there = crowd.position[percepts.seen]
            self._hand_over(self._lua.see, who[percepts.seer], percepts.seen, there.real, there.imag)
        if len(who):
            here = crowd.position[who]
            body = here.real, here.imag, crowd.hp[who], crowd.mana[who]
            self._hand_over(self._lua.feel, who, *body, percepts.friends, percepts.hurt_friend)
        self._turns[turn].tick(self._turns[turn], seconds)

    def memories(self, index: int) -> list[tuple[complex, float, bool]]:
        """For each enemy that it remembers: where, how fresh from 1 to 0, and whether it is in sight."""
        span = self._crowd.kinds[index].memory or 1
        return [
            (complex(record.x, record.y), max(0, 1 - record.age / span), record.visible)
            for record in self._lua.memories(index).values()
        ]

    def _hand_over(self, receive: Callable[..., None], *columns: Any) -> None:
        rows = np.array(columns, float).T
        for start in range(0, len(rows), BATCH):
            receive(self._crowd.now, *rows[start : start + BATCH].ravel().tolist())

    def _load_bindings(self, name: str) -> Any:
        folder = self._stage.project.folder
        path = find_path(folder, name).resolve() if folder else None
        if not (folder and path and path.is_relative_to(folder.resolve()) and path.is_file()):
            raise TreeError(setting_problem("settings.bindings", f'the project has no file "{name}"'))
        try:
            bindings = self._stage.lua(read_text(path), name)
        except ScriptError as error:
            raise TreeError(setting_problem("settings.bindings", str(error))) from error
        if not hasattr(bindings, "items"):
            raise TreeError(setting_problem("settings.bindings", f'"{name}" must return a table'))
        return bindings
