"""The arena's part of a project file: the map, skills, kinds of creature, spawns and triggers."""

import json
import math
import os
import re
from collections.abc import Collection
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

from treewright.model import Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import Project
from treewright.worlds import setting_problem

WALL, FLOOR = "#", "."
LARGEST_MAP = 2000
Record = TypeVar("Record")


def _number(default: float, least: float = 0, most: float = 1e9) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True, slots=True)
class Skill:
    # 0 for a skill that needs no target and is centred on its user.
    range: float = _number(0, most=50)
    cast: float = _number(0)
    recovery: float = _number(0)
    cooldown: float = _number(0)
    cost: float = _number(0)
    damage: float = _number(0)
    heal: float = _number(0)
    radius: float = _number(0, most=50)
    noise: float = _number(0, most=50)
    interrupts: bool = False
    interruptible: bool = True
    rooted: bool = True
    colour: str = "#ffffff"


@dataclass(frozen=True, slots=True)
class CreatureKind:
    team: str = "monsters"
    hp: float = _number(100, least=1)
    mana: float = _number(100)
    hp_regen: float = _number(0)
    mana_regen: float = _number(5)
    speed: float = _number(3, most=8)
    radius: float = _number(0.42, least=0.1, most=0.75)
    sight: float = _number(6, most=30)
    view: float = _number(110, most=360)
    hearing: float = _number(1, most=4)
    memory: float = _number(5)
    footsteps: float = _number(0, most=50)
    # 0 for never.
    respawn: float = _number(10)
    attack: str = ""
    colour: str = "#ef6b6b"


@dataclass(frozen=True, slots=True)
class Spawn:
    at: complex
    kind: str
    name: str = ""
    # A role or a tree's path. A creature with none stands still.
    tree: str = ""
    facing: float = _number(0, least=-360, most=360)
    route: tuple[complex, ...] = ()
    leader: str = ""
    narrate: bool = False


@dataclass(frozen=True, slots=True)
class Pack:
    at: complex
    heal: float = _number(50)
    respawn: float = _number(15)


@dataclass(frozen=True, slots=True)
class Region:
    at: complex
    size: complex


@dataclass(slots=True)
class Settings:
    map: tuple[str, ...] = (FLOOR * 24,) * 18
    skills: dict[str, Skill] = field(default_factory=dict)
    kinds: dict[str, CreatureKind] = field(default_factory=dict)
    spawns: list[Spawn] = field(default_factory=list)
    packs: list[Pack] = field(default_factory=list)
    regions: dict[str, Region] = field(default_factory=dict)
    # The name of the spawn that the user steers.
    player: str = ""
    # A Lua file that returns the node tables of the project's bound types.
    bindings: str = ""
    # Path search steps for each world step; 0 scales it with the crowd.
    search_budget: float = _number(0)


def read_settings(data: dict[str, Json]) -> Settings:
    """Raises TreeError with everything that is wrong."""
    reader = _SettingsReader()
    settings = reader.read(data)
    if settings is None or reader.problems:
        raise TreeError(reader.problems)
    return settings


def check_settings(project: Project) -> list[Problem]:
    """What `read_settings` would refuse, and the files that the settings name but the project lacks."""
    reader = _SettingsReader()
    settings = reader.read(project.settings)
    folder = project.folder
    if settings is None or folder is None:
        return reader.problems

    @cache
    def lacks(path: str) -> bool:
        return bool(path) and not os.path.isfile(folder / path.replace("\\", "/"))  # noqa: PTH113 (never raises)

    problems = reader.problems + [
        setting_problem(
            f"settings.spawns.{number}.tree",
            Phrase('there is no tree or driver "{tree}"', tree=spawn.tree)
            + did_you_mean(spawn.tree, project.drivers),
        )
        for number, spawn in enumerate(settings.spawns, 1)
        if spawn and spawn.tree not in project.drivers and lacks(spawn.tree)
    ]
    if lacks(settings.bindings):
        message = Phrase('the project has no file "{bindings}"', bindings=settings.bindings)
        problems.append(setting_problem("settings.bindings", message))
    return problems


def show_point(point: complex) -> str:
    return f"({point.real:g}, {point.imag:g})"


def _is_number(value: Json) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300 and math.isfinite(value)


class _SettingsReader:
    """Fills the dataclasses above from JSON, by their annotations. What cannot be read is left as None."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def read(self, data: Json) -> Settings | None:
        settings = self.record(Settings, data, "settings")
        if settings is not None:
            self._check_together(settings)
        return settings

    def record(self, shape: type[Record], data: Json, where: str) -> Record | None:
        if self._expect(data, where, isinstance(data, dict), "an object") is None:
            return None
        specs = {spec.name: spec for spec in fields(shape)}  # type: ignore[arg-type]
        values = {}
        for key, given in data.items():
            place = f"{where}.{key}"
            if key.startswith("x-") or not self._known(key, specs, place, Phrase("key")):
                continue
            value = values[key] = self._value(specs[key].type, given, place)
            if value is not None and (bounds := specs[key].metadata.get("range")):
                wanted = "a number from {:g} to {:g}".format(*bounds)
                self._expect(value, place, bounds[0] <= value <= bounds[1], wanted)
            if value is not None and key == "colour":
                self._expect(value, place, bool(re.fullmatch(r"#[0-9a-fA-F]{6}", value)), '"#rrggbb"')
        for key, spec in specs.items():
            if key not in values and spec.default is MISSING and spec.default_factory is MISSING:
                self._fault(where, Phrase('"{key}" is missing', key=key))
                values[key] = None
        return shape(**values)

    def _check_together(self, settings: Settings) -> None:
        """Passes over what has a fault already, so that one slip is one error."""
        faulty = {problem.field for problem in self.problems}
        is_map_read = "settings.map" not in faulty and None not in settings.map
        rows = settings.map if is_map_read and self._check_map(settings.map) else ()
        for name, kind in settings.kinds.items():
            if kind and kind.attack and "settings.skills" not in faulty:
                self._known(kind.attack, settings.skills, f"settings.kinds.{name}.attack", Phrase("skill"))
        names = {spawn.name for spawn in settings.spawns if spawn and spawn.name}
        knows_names = "settings.spawns" not in faulty and all(
            spawn and spawn.name is not None for spawn in settings.spawns
        )
        taken: set[str] = set()
        for number, spawn in enumerate(settings.spawns, 1):
            if not spawn:
                continue
            where, who = f"settings.spawns.{number}", f'"{spawn.name or spawn.kind}"'
            if spawn.kind is not None and "settings.kinds" not in faulty:
                self._known(spawn.kind, settings.kinds, f"{where}.kind", Phrase("kind"))
            self._check_floor(rows, spawn.at, f"{where}.at", Phrase("the spawn of {who}", who=who))
            for point in spawn.route:
                self._check_floor(rows, point, f"{where}.route", Phrase("a waypoint of {who}", who=who))
            if spawn.leader and knows_names:
                self._known(spawn.leader, names, f"{where}.leader", Phrase("creature"))
            if spawn.name and spawn.name in taken:
                self._fault(f"{where}.name", Phrase("another spawn is also named {who}", who=who))
            taken.add(spawn.name)
        for number, pack in enumerate(settings.packs, 1):
            if pack:
                self._check_floor(rows, pack.at, f"settings.packs.{number}.at", Phrase("the health pack"))
        for name, region in settings.regions.items():
            if not region or None in (region.at, region.size):
                continue
            if min(region.at.real, region.at.imag) < 0 or min(region.size.real, region.size.imag) < 1:
                self._fault(
                    f"settings.regions.{name}", Phrase("must start on the map and cover at least one tile")
                )
        if settings.player and knows_names:
            self._known(settings.player, names, "settings.player", Phrase("creature"))

    def _check_map(self, rows: tuple[str, ...]) -> bool:
        before = len(self.problems)
        if not rows or not rows[0] or max(len(rows), len(rows[0])) > LARGEST_MAP:
            self._fault("settings.map", Phrase("must be from 1 to {most} tiles each way", most=LARGEST_MAP))
        for number, row in enumerate(rows, 1):
            where, width = f"settings.map.{number}", len(rows[0])
            if len(row) != width:
                message = Phrase("has {count} tiles; the first row has {other}", count=len(row), other=width)
                self._fault(where, message)
            elif stray := row.strip(WALL + FLOOR)[:1]:
                self._fault(where, Phrase('"{stray}" is neither a wall "#" nor floor "."', stray=stray))
        return len(self.problems) == before

    def _check_floor(self, rows: tuple[str, ...], point: complex | None, where: str, what: str) -> None:
        if not rows or point is None:
            return
        shown = show_point(point)
        if not (0 <= point.real < len(rows[0]) and 0 <= point.imag < len(rows)):
            self._fault(where, Phrase("{what} at {point} is outside the map", what=what, point=shown))
        elif rows[int(point.imag)][int(point.real)] == WALL:
            self._fault(where, Phrase("{what} at {point} is inside a wall", what=what, point=shown))

    def _value(self, shape: Any, value: Json, where: str) -> Any:
        if shape is float:
            return self._expect(value, where, _is_number(value), Phrase("a number"))
        if shape is bool:
            return self._expect(value, where, type(value) is bool, Phrase("true or false"))
        if shape is str:
            return self._expect(value, where, isinstance(value, str), "text")
        if shape is complex:
            fits = isinstance(value, list) and len(value) == 2 and all(map(_is_number, value))
            return complex(*value) if self._expect(value, where, fits, "[x, y]") else None
        container, parts = get_origin(shape), get_args(shape)
        if container is None:
            return self.record(shape, value, where)
        if container is dict:
            named = self._expect(value, where, isinstance(value, dict), Phrase("an object")) or {}
            return {name: self._value(parts[1], item, f"{where}.{name}") for name, item in named.items()}
        items = self._expect(value, where, isinstance(value, list), Phrase("a list")) or []
        return container(self._value(parts[0], item, f"{where}.{n}") for n, item in enumerate(items, 1))

    def _known(self, name: str, known: Collection[str], where: str, what: str) -> bool:
        if name not in known:
            self._fault(
                where, Phrase('unknown {what} "{name}"', what=what, name=name) + did_you_mean(name, known)
            )
        return name in known

    def _expect(self, value: Json, where: str, fits: bool, wanted: str) -> Json:
        if not fits:
            shown = json.dumps(value, ensure_ascii=False)[:40]
            self._fault(where, Phrase("must be {wanted}, not {value}", wanted=wanted, value=shown))
        return value if fits else None

    def _fault(self, where: str, message: str) -> None:
        self.problems.append(setting_problem(where, message))
