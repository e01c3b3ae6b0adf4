"""Skills from start to finish, and what they lead to: wounds, healing, death and respawning."""

from __future__ import annotations

import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from treewright.phrases import Phrase, translatable
from treewright.problems import did_you_mean
from treewright_samples.arena.crowd import NOBODY, Crowd
from treewright_samples.arena.minds import Minds
from treewright_samples.arena.movement import Movement
from treewright_samples.arena.settings import Skill
from treewright_samples.arena.space.arrays import where
from treewright_samples.arena.story import Story
from treewright_samples.arena.triggers import Triggers
from treewright_samples.arena.variety import Variety

# How far out of range a target may step during the cast and still be hit.
LEEWAY = 0.6
SLACK = 1e-6


@dataclass(slots=True)
class Cast:
    name: str
    skill: Skill
    target: int
    lands_at: float
    ends_at: float
    landed: bool = False


class Impact(NamedTuple):
    """A skill that took effect, kept for drawing."""

    time: float
    skill: Skill
    start: complex
    end: complex


class Wound(NamedTuple):
    time: float
    at: complex
    change: float


@dataclass(slots=True)
class Tally:
    skills: Counter[str] = field(default_factory=Counter)
    damage: float = 0
    wounds: float = 0
    kills: int = 0
    deaths: int = 0


class Combat:
    def __init__(
        self,
        skills: dict[str, Skill],
        crowd: Crowd,
        minds: Minds,
        movement: Movement,
        triggers: Triggers,
        story: Story,
        variety: Variety,
    ) -> None:
        self.skills = skills
        self._crowd, self._minds, self._movement = crowd, minds, movement
        self._triggers, self._story, self._variety = triggers, story, variety
        # How many times a creature has died or been removed.
        self.fallen = 0
        self.casts: dict[int, Cast] = {}
        self._ready_at: dict[tuple[int, str], float] = {}
        self.tallies: defaultdict[int, Tally] = defaultdict(Tally)
        self.impacts: deque[Impact] = deque(maxlen=64)
        self.wounds: deque[Wound] = deque(maxlen=64)

    def why_not(self, index: int, name: str, target: int) -> str:
        """Why the skill cannot start, another one under way aside; "" if it can."""
        obstacle = self.obstacle(index, name, target)
        return obstacle if isinstance(obstacle, str) else "cooling down"

    def obstacle(self, index: int, name: str, target: int) -> str | float:
        """As `why_not`, but the seconds left for a skill that is cooling down."""
        crowd, skill = self._crowd, self.skills.get(name)
        if skill is None:
            self._story.complain(
                index,
                Phrase('asked for the unknown skill "{name}"', name=name) + did_you_mean(name, self.skills),
            )
            return "unknown skill"
        if (left := self._ready_at.get((index, name), 0) - (crowd.now + SLACK)) > 0:
            return left
        if skill.cost > crowd.mana[index]:
            return "no mana"
        return self._why_out_of_reach(index, target, skill.range) if skill.range else ""

    def use(self, index: int, name: str, target: int) -> str:
        reason = "busy" if index in self.casts else self.why_not(index, name, target)
        if reason:
            self._minds.post(index, "skill_failed", "skill", name, "reason", reason)
        else:
            self.start(index, name, target)
        return reason

    def start(self, index: int, name: str, target: int) -> None:
        crowd, skill = self._crowd, self.skills[name]
        target = target if skill.range else index
        lands_at = crowd.now + skill.cast
        self.casts[index] = Cast(name, skill, target, lands_at, lands_at + skill.recovery)
        self._ready_at[index, name] = crowd.now + skill.cooldown + self._variety.hesitation(index)
        crowd.mana[index] -= skill.cost
        crowd.rooted[index] = skill.rooted
        self.tallies[index].skills[name] += 1
        self._minds.post(index, "skill_started", "skill", name)
        if target in (index, NOBODY):
            self._story.tell(index, translatable("{who} uses {what}"), what=name)
        else:
            self._story.tell(index, translatable("{who} uses {what} on {whom}"), target, what=name)

    def interrupt(self, index: int, reason: str = "cancelled") -> None:
        if cast := self._end(index):
            self._minds.post(index, "skill_interrupted", "skill", cast.name, "reason", reason)

    def step(self) -> None:
        crowd = self._crowd
        now = crowd.now + SLACK
        for index, cast in list(self.casts.items()):
            if self.casts.get(index) is not cast:
                continue
            if not cast.landed and cast.target != NOBODY:
                aim = crowd.place(cast.target)
                self._movement.face(index, aim.real, aim.imag, cast.skill.recovery + 0.1)
            if not cast.landed and now >= cast.lands_at:
                cast.landed = True
                self._land(index, cast)
            if now >= cast.ends_at and self._end(index):
                self._minds.post(index, "skill_finished", "skill", cast.name)
        for index in where(crowd.respawn_at <= now):
            crowd.revive(index)
            self._minds.set_alive(index, True)
            self._minds.post(index, "respawned")
            self._story.tell(index, translatable("{who} is back"), always=True)

    def heal(self, index: int, amount: float, healer: int = NOBODY, skill: str | None = None) -> None:
        amount = min(amount, self._crowd.max_hp.item(index) - self._crowd.hp.item(index))
        self._change_hp(index, amount, "healed", healer, skill)

    def hurt(self, index: int, amount: float, attacker: int = NOBODY, skill: str | None = None) -> None:
        crowd = self._crowd
        amount = min(amount, crowd.hp.item(index))
        self._change_hp(index, -amount, "hurt", attacker, skill)
        self.tallies[index].wounds += amount
        if attacker != NOBODY:
            self.tallies[attacker].damage += amount
        if crowd.hp[index] > 0:
            return
        self.tallies[index].deaths += 1
        if attacker == NOBODY:
            self._story.tell(index, translatable("{who} dies"), always=True)
        else:
            self.tallies[attacker].kills += 1
            self._story.tell(attacker, translatable("{who} kills {whom}"), index, always=True)
        self.take_out(index, crowd.kinds[index].respawn or math.inf)

    def take_out(self, index: int, seconds: float) -> None:
        # The tree stops first: whatever its on_exit scripts start must end here too.
        self._minds.set_alive(index, False)
        self.interrupt(index, "died")
        self._movement.halt(index)
        self._crowd.alive[index] = False
        self.fallen += 1
        self._crowd.respawn_at[index] = self._crowd.now + seconds

    def _end(self, index: int) -> Cast | None:
        self._crowd.rooted[index] = False
        return self.casts.pop(index, None)

    def _change_hp(self, index: int, change: float, event: str, cause: int, skill: str | None) -> None:
        self._crowd.hp[index] += change
        self.wounds.append(Wound(self._crowd.now, self._crowd.place(index), change))
        self._minds.post(index, event, "amount", abs(change), "who", self._minds.owner(cause), "skill", skill)

    def _why_out_of_reach(self, index: int, target: int, reach: float) -> str:
        crowd = self._crowd
        if target == NOBODY or not crowd.alive[target]:
            return "no target"
        here, there = crowd.place(index), crowd.place(target)
        if abs(there - here) > reach:
            return "out of range"
        return "" if crowd.terrain.is_clear(here, there) else "behind a wall"

    def _land(self, index: int, cast: Cast) -> None:
        crowd, skill = self._crowd, cast.skill
        here = crowd.place(index)
        if skill.noise:
            self._triggers.sound(here, skill.noise, index)
        is_out_of_reach = self._why_out_of_reach(index, cast.target, skill.range + LEEWAY)
        if is_out_of_reach or (skill.damage and self._variety.misses(index)):
            centre, struck = here + crowd.heading.item(index) * min(skill.range, 1.5), []
        else:
            centre = crowd.place(cast.target)
            struck = self._caught(index, centre, skill) if skill.radius else [cast.target]
        self.impacts.append(Impact(crowd.now, skill, here, centre))
        if not struck:
            self._minds.post(index, "skill_missed", "skill", cast.name)
        for other in struck:
            self._minds.post(index, "skill_hit", "skill", cast.name, "who", self._minds.owners[other])
            friendly = crowd.team[other] == crowd.team[index]
            if skill.heal and (friendly or not skill.damage):
                self.heal(other, skill.heal, index, cast.name)
                continue
            theirs = self.casts.get(other)
            if skill.interrupts and theirs and theirs.skill.interruptible and not theirs.landed:
                self.interrupt(other, "hit")
                self._story.tell(
                    index, translatable("{who} interrupts the {what} of {whom}"), other, what=theirs.name
                )
            if skill.damage:
                self.hurt(other, self._variety.damage(skill.damage), index, cast.name)

    def _caught(self, index: int, centre: complex, skill: Skill) -> list[int]:
        """Those in a skill's area: friends if it heals, and enemies unless that is all it does."""
        crowd = self._crowd
        for_friends, for_enemies = bool(skill.heal), bool(skill.damage or not skill.heal)
        return [
            other
            for other in crowd.grid.around(centre, skill.radius)
            if crowd.alive[other]
            and (for_friends if crowd.team[other] == crowd.team[index] else for_enemies)
            and crowd.terrain.is_clear(centre, crowd.place(other))
        ]
