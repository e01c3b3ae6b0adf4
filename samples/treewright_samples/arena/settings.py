"""The arena's part of a project file: the map, skills, kinds of creature, spawns and triggers."""

import json
import math
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

from treewright.file_names import find_path
from treewright.model import ArgSpec, Json
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import Project
from treewright.worlds import Row, Table, setting_problem

WALL, FLOOR = "#", "."
LARGEST_MAP = 2000
MOST_OF_A_FIGHTER = 500
Record = TypeVar("Record")


def _number(default: float, doc: str, least: float = 0, most: float = 1e9) -> Any:
    return _setting(doc, default, minimum=least, maximum=most)


def _setting(doc: str, default: Any = MISSING, **declared: Any) -> Any:
    """`declared` is what its ArgSpec has that the annotation does not say."""
    return field(default=default, metadata={"doc": doc, **declared})


@dataclass(frozen=True, slots=True)
class Skill:
    range: float = _number(0, Phrase("How far the target may be. At 0 it needs none."), most=50)
    cast: float = _number(0, Phrase("Seconds until it lands."))
    recovery: float = _number(0, Phrase("Seconds from landing until it finishes."))
    cooldown: float = _number(0, Phrase("Seconds from its start until it may start again."))
    cost: float = _number(0, Phrase("Mana paid at the start."))
    damage: float = _number(0, Phrase("Hit points taken."))
    heal: float = _number(0, Phrase("Hit points given."))
    radius: float = _number(0, Phrase("The area that it reaches round the target."), most=50)
    noise: float = _number(0, Phrase("How far it is heard."), most=50)
    interrupts: bool = _setting(Phrase("Its hit breaks a cast."), False)
    interruptible: bool = _setting(Phrase("Its own cast can be broken."), True)
    rooted: bool = _setting(Phrase("Its user stands still."), True)
    colour: str = _setting("#rrggbb", "#ffffff", type="colour")


@dataclass(frozen=True, slots=True)
class CreatureKind:
    team: str = _setting(Phrase("All other teams are enemies."), "monsters")
    hp: float = _number(100, Phrase("The most hit points."), least=1)
    mana: float = _number(100, Phrase("The most mana."))
    hp_regen: float = _number(0, Phrase("Hit points gained in a second."))
    mana_regen: float = _number(5, Phrase("Mana gained in a second."))
    speed: float = _number(3, Phrase("Tiles that it runs in a second."), most=8)
    radius: float = _number(0.42, Phrase("The size of its body."), least=0.1, most=0.75)
    sight: float = _number(6, Phrase("The length of its view cone."), most=30)
    view: float = _number(110, Phrase("The degrees of its view cone."), most=360)
    hearing: float = _number(1, Phrase("A factor on how far it hears."), most=4)
    memory: float = _number(5, Phrase("Seconds that a memory lasts."))
    footsteps: float = _number(0, Phrase("How far its running is heard."), most=50)
    respawn: float = _number(10, Phrase("Seconds until it is back; 0 is never."))
    attack: str = _setting(Phrase("Its usual skill."), "", type="choice", enum="skills")
    colour: str = _setting("#rrggbb", "#ef6b6b", type="colour")
    title: str = _setting(Phrase("What the preview calls it. With none, its name."), "")


@dataclass(frozen=True, slots=True, kw_only=True)
class Spawn:
    name: str = _setting(Phrase("With none, it is named after its kind."), "")
    kind: str = _setting(Phrase("With none, its row gives the kind."), "", type="choice", enum="kinds")
    tree: str = _setting(Phrase("A driver or a tree. With no tree or row it stands still."), "", type="tree")
    row: str = _setting(Phrase("A roster's row, in place of a tree."), "", type="row")
    at: complex = _setting(Phrase("Its home, in tiles."))
    facing: float = _number(0, Phrase("Degrees clockwise from the right."), least=-360, most=360)
    route: tuple[complex, ...] = _setting(Phrase("Its waypoints. The preview has a tool to draw them."), ())
    leader: str = _setting(Phrase("The spawn that it follows."), "", type="choice", enum="spawns")
    narrate: bool = _setting(Phrase("Logs each node that it starts."), False)
    params: dict[str, Json] = field(
        default_factory=dict, metadata={"doc": Phrase("Parameters of its tree."), "type": "params"}
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Fighter:
    kind: str = _setting(Phrase("With none, its row gives the kind."), "", type="choice", enum="kinds")
    tree: str = _setting(Phrase("With no tree or row, it plays as its kind's first spawn."), "", type="tree")
    row: str = _setting(Phrase("A roster's row, in place of a tree."), "", type="row")
    count: int = _number(1, Phrase("How many of them."), least=1, most=MOST_OF_A_FIGHTER)
    ours: bool = _setting(Phrase("It is on the side that is measured. With none, the player is."), False)
    params: dict[str, Json] = field(
        default_factory=dict, metadata={"doc": Phrase("Parameters of its tree."), "type": "params"}
    )

    def model(self, spawns: Iterable[Spawn]) -> Spawn | None:
        """The first spawn of its kind, and of its tree if it names one. A row has none."""
        alike = (it for it in spawns if it.kind == self.kind and not it.row and self.tree in ("", it.tree))
        return None if self.row else next(alike, None)


@dataclass(frozen=True, slots=True)
class Pack:
    at: complex = _setting(Phrase("Where it lies, in tiles."))
    heal: float = _number(50, Phrase("Hit points given."))
    respawn: float = _number(15, Phrase("Seconds until it is back; 0 is never."))


@dataclass(frozen=True, slots=True)
class Region:
    at: complex = _setting(Phrase("Its top left corner, in tiles."))
    size: complex = _setting(Phrase("Its width and height, in tiles."))
    title: str = _setting(Phrase("What the preview calls it. With none, its name."), "")


@dataclass(slots=True)
class Settings:
    skills: dict[str, Skill] = field(
        default_factory=dict, metadata={"doc": Phrase("Any creature may use any skill.")}
    )
    kinds: dict[str, CreatureKind] = field(
        default_factory=dict, metadata={"doc": Phrase("The bodies and senses of creatures.")}
    )
    spawns: list[Spawn] = field(default_factory=list, metadata={"doc": Phrase("Who is there at the start.")})
    packs: list[Pack] = field(
        default_factory=list, metadata={"doc": Phrase("Health packs, taken by any hurt creature.")}
    )
    regions: dict[str, Region] = field(
        default_factory=dict, metadata={"doc": Phrase("Where they overlap, the later counts.")}
    )
    fight: list[Fighter] = field(
        default_factory=list,
        metadata={"doc": Phrase("If any are listed, they fight in place of the spawns.")},
    )
    player: str = _setting(Phrase("The spawn that the user steers."), "", type="choice", enum="spawns")
    player_skill: float = _number(1, Phrase("Below 1, the player's autopilot hesitates and misses."), most=1)
    scatter: float = _number(0, Phrase("Tiles from its place that a creature may start."), most=20)
    reaction: float = _number(0, Phrase("Mean seconds from seeing an enemy to noticing it."), most=10)
    damage_spread: float = _number(0, Phrase("The share by which a blow may be weaker or stronger."), most=1)
    kind_column: str = _setting(
        Phrase("The column of a roster that gives a row's kind."), "kind", type="column", enum="kinds"
    )
    bindings: str = _setting(Phrase("A Lua file that returns the node tables of bound types."), "")
    search_budget: float = _number(0, Phrase("Path search steps for each step; 0 grows with the crowd."))
    map: tuple[str, ...] = _setting(
        Phrase("# is wall and . is floor."), (FLOOR * 24,) * 18, type="lines", many=False
    )


_TYPES = {float: "number", int: "integer", bool: "boolean", str: "string", complex: "point"}


def _declare(spec: Field[Any]) -> Any:
    container, parts = get_origin(spec.type), get_args(spec.type)
    held: Any = parts[container is dict] if container else spec.type
    if is_dataclass(held):
        return Table({it.name: _declare(it) for it in fields(held)}, container is dict, spec.metadata["doc"])
    default = None if spec.default in (MISSING, "", ()) else spec.default
    declared = ArgSpec(
        _TYPES.get(held, "any"),
        list(default) if isinstance(default, tuple) else default,
        required=spec.default is MISSING and spec.default_factory is MISSING,
        many=container is tuple,
    )
    return replace(declared, **spec.metadata)


DECLARED: dict[str, ArgSpec | Table] = {spec.name: _declare(spec) for spec in fields(Settings)}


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
        return bool(path) and not os.path.isfile(find_path(folder, path))  # noqa: PTH113 (never raises)

    problems = reader.problems + [
        setting_problem(
            f"settings.{table}.{number}.tree",
            Phrase('there is no tree or driver "{tree}"', tree=spawn.tree)
            + did_you_mean(spawn.tree, project.drivers),
        )
        for table in ("spawns", "fight")
        for number, spawn in enumerate(getattr(settings, table), 1)
        if spawn and spawn.tree not in project.drivers and lacks(spawn.tree)
    ]
    if lacks(settings.bindings):
        message = Phrase('the project has no file "{bindings}"', bindings=settings.bindings)
        problems.append(setting_problem("settings.bindings", message))
    return problems


def kind_of_row(row: Row, settings: Settings, otherwise: str = "") -> str:
    column = settings.kind_column
    kind = row.cells.get(column.strip().casefold()) or otherwise
    if kind in settings.kinds:
        return kind
    if kind:
        message = Phrase('the row "{row}" has the unknown kind "{kind}"', row=row.key, kind=kind)
        raise TreeError(setting_problem("settings.kinds", message + did_you_mean(kind, settings.kinds)))
    message = Phrase(
        'the row "{row}" has no "{column}", so its spawn needs a kind', row=row.key, column=column
    )
    raise TreeError(setting_problem("settings.spawns", message))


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
            declared = specs[key].metadata
            if value is not None and "minimum" in declared:
                bounds = declared["minimum"], declared["maximum"]
                wanted = "a number from {:g} to {:g}".format(*bounds)
                self._expect(value, place, bounds[0] <= value <= bounds[1], wanted)
            if value is not None and declared.get("type") == "colour":
                self._expect(value, place, bool(re.fullmatch(r"#[0-9a-fA-F]{6}", value)), '"#rrggbb"')
        for key, spec in specs.items():
            if key not in values and spec.default is MISSING and spec.default_factory is MISSING:
                self._fault(where, Phrase('"{key}" is missing', key=key))
                values[key] = None
        if shape in (Spawn, Fighter) and values.get("kind", "") == values.get("row", "") == "":
            self._fault(where, Phrase('"{key}" is missing', key="kind"))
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
            where, who = f"settings.spawns.{number}", f'"{spawn.name or spawn.kind or spawn.row}"'
            if spawn.tree and spawn.row:
                self._fault(f"{where}.row", Phrase("a spawn has a tree or a row, not both"))
            if spawn.kind and "settings.kinds" not in faulty:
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
        if settings.fight and not self.problems:
            self._check_fight(settings)

    def _check_fight(self, settings: Settings) -> None:
        for number, fighter in enumerate(settings.fight, 1):
            where, kind = f"settings.fight.{number}", fighter.kind
            if fighter.tree and fighter.row:
                self._fault(f"{where}.row", Phrase("a spawn has a tree or a row, not both"))
            is_known = not kind or self._known(kind, settings.kinds, f"{where}.kind", Phrase("kind"))
            if is_known and not (fighter.tree or fighter.row or fighter.model(settings.spawns)):
                message = Phrase('give it a tree or a row, as no spawn has the kind "{kind}"', kind=kind)
                self._fault(f"{where}.tree", message)
        sides = {fighter.ours for fighter in settings.fight}
        if False not in sides:
            self._fault("settings.fight", Phrase("all are on our side, so there is nobody to fight"))
        elif True not in sides and not settings.player:
            self._fault("settings.fight", Phrase("there is no player, so a fighter must be on our side"))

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
        if shape is Json:
            return value
        if shape is float:
            return self._expect(value, where, _is_number(value), Phrase("a number"))
        if shape is int:
            is_whole = _is_number(value) and value == int(value)
            return int(value) if is_whole else self._expect(value, where, False, Phrase("a whole number"))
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
