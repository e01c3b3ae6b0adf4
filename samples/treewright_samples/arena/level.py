"""A level of the arena: its parts, and the order in which they take a step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from treewright.worlds import Row, Stage, World
from treewright_samples.arena import senses
from treewright_samples.arena.combat import Combat
from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.meddling import set_body
from treewright_samples.arena.minds import TURNS, Minds
from treewright_samples.arena.movement import Movement
from treewright_samples.arena.places import Places
from treewright_samples.arena.player import PlayerControls
from treewright_samples.arena.settings import Spawn, kind_of_row, read_settings
from treewright_samples.arena.space.arrays import Indexes
from treewright_samples.arena.space.terrain import Terrain
from treewright_samples.arena.story import Story
from treewright_samples.arena.triggers import Triggers

STEPS_PER_FOOTSTEP = 12


class Level(World):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.settings = settings = read_settings(stage.project.settings)
        terrain = Terrain(settings.map)
        self.size = terrain.width, terrain.height
        self.steps = 0
        self.crowd = crowd = Crowd(terrain)
        self.story = Story(stage, crowd)
        self.minds = Minds(stage, crowd, settings)
        self.movement = Movement(crowd, self.minds, self.story, round(settings.search_budget))
        self.triggers = Triggers(settings, crowd, self.minds)
        self.combat = Combat(settings.skills, crowd, self.minds, self.movement, self.triggers, self.story)
        self._connect_minds()
        self._names = {spawn.name for spawn in settings.spawns}
        self._unnamed: Counter[str] = Counter()
        self.add(settings.spawns)
        # What each narrated creature was last seen doing.
        self._doing = {index: "" for index, spawn in enumerate(settings.spawns) if spawn.narrate}
        self.player = (
            PlayerControls(self.index_of(settings.player), crowd, self.minds, self.movement, self.combat)
            if settings.player
            else None
        )

    def add(self, spawns: Sequence[Spawn]) -> range:
        spawns = [spawn if spawn.kind else replace(spawn, kind=self.kind_of(spawn.row)) for spawn in spawns]
        named = [spawn if spawn.name else replace(spawn, name=self.new_name(spawn.kind)) for spawn in spawns]
        added = self.crowd.add(named, [self.settings.kinds[spawn.kind] for spawn in named])
        for index, spawn in zip(added, named, strict=True):
            self.minds.add(index)
            if spawn.tree or spawn.row:
                self.minds.give_tree(index, spawn)
        return added

    def kind_of(self, row: str, otherwise: str = "") -> str:
        return kind_of_row(self.stage.row(row), self.settings, otherwise)

    def index_of(self, name: str) -> int:
        return [spawn.name for spawn in self.crowd.spawns].index(name)

    def step(self) -> None:
        crowd, triggers = self.crowd, self.triggers
        thinkers, walkers = self._whose_turn(TURNS), self._whose_turn(STEPS_PER_FOOTSTEP)
        turn = self.steps % TURNS
        self.steps += 1
        crowd.now = self.steps * self.step_seconds
        if self.player:
            self.player.step()
        triggers.cross_regions(thinkers)
        self.minds.think(turn, senses.look(crowd, thinkers), TURNS * self.step_seconds)
        self._narrate()
        self.movement.step(self.step_seconds)
        self.combat.step()
        crowd.regenerate(self.step_seconds)
        for index, pack in triggers.take_packs():
            self.combat.heal(index, pack.heal)
            self.story.tell(index, "takes a health pack")
        triggers.make_footsteps(walkers)
        triggers.spread_sounds()

    def _whose_turn(self, turns: int) -> Indexes:
        share = np.arange(self.steps % turns, len(self.crowd), turns)
        return share[self.crowd.alive[share]]

    def _narrate(self) -> None:
        for index, before in self._doing.items():
            actor = self.minds.actors[index]
            if actor and (doing := self.stage.running_leaf(actor)) and doing != before:
                self._doing[index] = doing
                self.story.tell(index, f'starts "{doing}"')

    def name_for(self, row: Row) -> str:
        """A bare number after a key would read as part of the row's id."""
        if row.name != row.key:
            return self.new_name(row.name)
        name, count = row.key, 1
        while name in self._names:
            count += 1
            name = f"{row.key} ({count})"
        self._names.add(name)
        return name

    def new_name(self, kind: str) -> str:
        name = ""
        while name in self._names or not name:
            self._unnamed[kind] += 1
            name = f"{kind[:1].upper()}{kind[1:]} {self._unnamed[kind]}"
        self._names.add(name)
        return name

    def _friends_near(self, index: int, radius: float) -> tuple[int, ...]:
        crowd = self.crowd
        near = crowd.grid.around(crowd.place(index), radius)
        friends = [other for other in near if other != index and crowd.team[other] == crowd.team[index]]
        return (*(other for other in friends if crowd.alive[other]), NOBODY)

    def _connect_minds(self) -> None:
        crowd, movement, combat, story = self.crowd, self.movement, self.combat, self.story
        places = Places(crowd, self.settings.regions, story, self.stage.random)
        services: dict[str, Callable[..., object]] = {
            "move": movement.order,
            "halt": movement.halt,
            "face": movement.face,
            "turn": movement.turn,
            "obstacle": combat.obstacle,
            "use_skill": combat.use,
            "cancel_skill": combat.interrupt,
            "spot_near": places.near,
            "spot_away": places.away,
            "region_centre": places.region_centre,
            "nearest_pack": self.triggers.nearest_pack,
            "make_noise": lambda index, radius: self.triggers.sound(crowd.place(index), radius, index),
            "friends_near": self._friends_near,
            "set_body": partial(set_body, crowd, combat, movement),
            "narrate": story.tell,
            "say": story.say,
            "complain": story.complain,
        }
        self.minds.connect(services)
