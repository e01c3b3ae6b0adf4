"""A level of the arena: its parts, and the order in which they take a step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from treewright.phrases import translatable
from treewright.worlds import Row, Stage, World
from treewright_samples.arena import senses
from treewright_samples.arena.combat import Combat
from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.encounter import tile_middle
from treewright_samples.arena.lineup import line_up, plays_as
from treewright_samples.arena.meddling import set_body
from treewright_samples.arena.minds import TURNS, Minds
from treewright_samples.arena.movement import Movement
from treewright_samples.arena.places import Places
from treewright_samples.arena.player import PlayerControls
from treewright_samples.arena.referee import Referee
from treewright_samples.arena.settings import Spawn, kind_of_row, read_settings
from treewright_samples.arena.space.arrays import Indexes
from treewright_samples.arena.space.terrain import Terrain
from treewright_samples.arena.story import Story
from treewright_samples.arena.triggers import Triggers
from treewright_samples.arena.variety import Variety

STEPS_PER_FOOTSTEP = 12
STEPS_PER_HINT = 15


class Level(World):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        settings = read_settings(stage.project.settings)
        self.settings = settings = replace(settings, packs=[]) if settings.fight else settings
        terrain = Terrain(settings.map)
        self.size = terrain.width, terrain.height
        self.steps = 0
        self.crowd = crowd = Crowd(terrain)
        self.story = Story(stage, crowd)
        self.minds = Minds(stage, crowd, settings)
        self.movement = Movement(crowd, self.minds, self.story, round(settings.search_budget))
        self.triggers = Triggers(settings, crowd, self.minds)
        self._variety = variety = Variety(settings, crowd, stage.random)
        self.combat = Combat(
            settings.skills, crowd, self.minds, self.movement, self.triggers, self.story, variety
        )
        self._places = Places(crowd, settings.regions, self.story, stage.random)
        self._connect_minds()
        self._names = {spawn.name for spawn in settings.spawns}
        self._unnamed: Counter[str] = Counter()
        # Our side in a staged fight, which is led to the enemy.
        self._seekers = range(0)
        if settings.fight:
            self._stage_fight()
        else:
            self.add(settings.spawns)
        variety.scatter(self._places)
        # What each narrated creature was last seen doing.
        self._doing = {index: "" for index, spawn in enumerate(crowd.spawns) if spawn.narrate}
        self.player = (
            PlayerControls(
                self.index_of(settings.player), crowd, self.minds, self.movement, self.combat, variety
            )
            if any(spawn.name == settings.player for spawn in crowd.spawns)
            else None
        )
        self.referee = self._referee()

    def _stage_fight(self) -> None:
        ours, theirs = (
            [self._identify(it) for it in side] for side in line_up(self.settings, self.crowd.terrain)
        )
        our_team, their_team = (self.settings.kinds[side[0].kind].team for side in (ours, theirs))
        self._seekers = self.add(ours, team=our_team, respawn=0)
        self.add(theirs, team=their_team if their_team != our_team else f"rival {our_team}", respawn=0)
        if player := next((spawn for spawn in ours if spawn.name == self.settings.player), None):
            self._variety.autopilots.update(index for index in self._seekers if plays_as(ours[index], player))

    def _identify(self, spawn: Spawn) -> Spawn:
        if not spawn.row:
            return spawn
        name = spawn.name or self.name_for(self.stage.row(spawn.row))
        return replace(spawn, name=name, kind=spawn.kind or self.kind_of(spawn.row))

    def _referee(self) -> Referee | None:
        """There is one wherever our side, or else the player, has an enemy at the start."""
        if not (self._seekers or self.player):
            return None
        team = self.crowd.team.item(self.player.index if self.player else self._seekers[0])
        return Referee(self.crowd, self.combat, team) if (self.crowd.team != team).any() else None

    def add(self, spawns: Sequence[Spawn], **changes: Any) -> range:
        """`changes` go over their kinds."""
        spawns = [spawn if spawn.kind else replace(spawn, kind=self.kind_of(spawn.row)) for spawn in spawns]
        named = [spawn if spawn.name else replace(spawn, name=self.new_name(spawn.kind)) for spawn in spawns]
        kinds = {name: replace(self.settings.kinds[name], **changes) for name in {it.kind for it in named}}
        added = self.crowd.add(named, [kinds[spawn.kind] for spawn in named])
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
        if self._seekers and self.steps % STEPS_PER_HINT == 0:
            self._lead_to_the_enemy()
        self.steps += 1
        crowd.now = self.steps * self.step_seconds
        if self.player:
            self.player.step()
        triggers.cross_regions(thinkers)
        self.minds.think(turn, self._variety.noticed(senses.look(crowd, thinkers)), TURNS * self.step_seconds)
        self._narrate()
        self.movement.step(self.step_seconds)
        self.combat.step()
        crowd.regenerate(self.step_seconds)
        for index, pack in triggers.take_packs():
            self.combat.heal(index, pack.heal)
            self.story.tell(index, translatable("{who} takes a health pack"))
        triggers.make_footsteps(walkers)
        triggers.spread_sounds()
        if self.referee:
            self.referee.step()

    def _lead_to_the_enemy(self) -> None:
        """Each one's route is the nearest enemy's tile, so that a patrol finds one that hides or has fled."""
        crowd = self.crowd
        enemies = crowd.position[crowd.alive & (crowd.team != crowd.team[self._seekers[0]])]
        for index in self._seekers if len(enemies) else ():
            route = (tile_middle(enemies.item(int(abs(enemies - crowd.place(index)).argmin()))),)
            if route != crowd.spawns[index].route:
                self.minds.set_route(index, route)

    def _whose_turn(self, turns: int) -> Indexes:
        share = np.arange(self.steps % turns, len(self.crowd), turns)
        return share[self.crowd.alive[share]]

    def _narrate(self) -> None:
        for index, before in self._doing.items():
            actor = self.minds.actors[index]
            if actor and (doing := self.stage.running_leaf(actor)) and doing != before:
                self._doing[index] = doing
                self.story.tell(index, translatable('{who} starts "{what}"'), what=doing)

    def name_for(self, row: Row) -> str:
        """A bare number after a key would read as part of the row's id."""
        if row.name != row.key:
            return self._numbered(row.name)
        name, count = row.key, 1
        while name in self._names:
            count += 1
            name = f"{row.key} ({count})"
        self._names.add(name)
        return name

    def new_name(self, kind: str) -> str:
        known = self.settings.kinds.get(kind)
        return self._numbered(known.title if known and known.title else kind)

    def _numbered(self, title: str) -> str:
        name = ""
        while name in self._names or not name:
            self._unnamed[title] += 1
            name = f"{title[:1].upper()}{title[1:]} {self._unnamed[title]}"
        self._names.add(name)
        return name

    def _friends_near(self, index: int, radius: float) -> tuple[int, ...]:
        crowd = self.crowd
        near = crowd.grid.around(crowd.place(index), radius)
        friends = [other for other in near if other != index and crowd.team[other] == crowd.team[index]]
        return (*(other for other in friends if crowd.alive[other]), NOBODY)

    def _connect_minds(self) -> None:
        crowd, movement, combat, story = self.crowd, self.movement, self.combat, self.story
        places = self._places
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
            "narrate": story.tell_sensing,
            "say": story.say,
            "complain": story.complain,
        }
        self.minds.connect(services)
