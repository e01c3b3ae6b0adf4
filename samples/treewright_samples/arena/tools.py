"""What the pointer does in the preview, and the settings that result."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

from treewright.model import Json
from treewright.phrases import Phrase, translatable
from treewright.problems import TreeError
from treewright.worlds import Actor, Control, Input, Row
from treewright_samples.arena.encounter import meeting_place
from treewright_samples.arena.level import Level
from treewright_samples.arena.settings import Spawn, show_point
from treewright_samples.arena.space.terrain import CLEARANCE

TOOLS = {
    "send": "Send the player",
    "wall": "Draw walls",
    "erase": "Erase walls",
    "drop": "Drop a monster",
    "give": "Give it the tree",
    "route": "Draw a route",
    "remove": "Remove a monster",
    "hurt": "Hurt a creature",
    "noise": "Make a noise",
}
WOUND_SHARE = 0.35
NOISE_RADIUS = 6.0
# A longer drop-down is of no use. Any row can be played from its roster.
MOST_ROWS_OFFERED = 500


def _tile(point: complex) -> complex:
    return complex(math.floor(point.real), math.floor(point.imag))


class Tools:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._kinds = tuple(level.settings.kinds)
        monsters = [spawn for spawn in level.settings.spawns if spawn.name != level.settings.player]
        self._kind = monsters[0].kind if monsters else next(iter(self._kinds), "")
        self._usual_tree = monsters[0].tree if monsters else ""
        # Each creature's spawn as the project file has it, so that saving changes only what was edited.
        self._spawns: dict[int, Json] = dict(enumerate(level.stage.project.settings.get("spawns", [])))
        self._last_point = 0j
        # The creature whose route is being drawn, and whether it has been given a first waypoint.
        self.routed: int | None = None
        self._route_begun = False
        # The creature of the row that was last played. It is no part of the level that is kept.
        self._played: int | None = None

    @cached_property
    def _tree(self) -> str:
        """Found when it is first needed, as a trial should not search the project's folder in each run."""
        stage = self._level.stage
        trees, usual = stage.trees(), stage.project.drivers.get(self._usual_tree, self._usual_tree)
        return usual if usual in trees else next(iter(trees), "")

    def controls(self) -> list[Control]:
        offered = [name for name in TOOLS if name != "send" or self._level.player]
        stage = self._level.stage
        minds = (*stage.trees(), *stage.rows()[:MOST_ROWS_OFFERED])
        titles = tuple(kind.title for kind in self._level.settings.kinds.values())
        return [
            *(Control(name, "tool", TOOLS[name]) for name in offered),
            Control("kind", "choice", "Monster", self._kind, self._kinds, titles),
            Control("tree", "choice", "Tree", self._tree, minds),
        ]

    def choose(self, name: str, value: Json) -> None:
        if name == "kind" and value in self._kinds:
            self._kind = value
        elif name == "tree" and isinstance(value, str):
            self._tree = value

    def use(self, event: Input) -> None:
        level, point = self._level, complex(event.x, event.y)
        if not level.crowd.terrain.contains(point):
            return
        if event.name != "route":
            self.routed = None
        start, self._last_point = (self._last_point if event.kind == "drag" else point), point
        if event.name in ("wall", "erase"):
            # A quick drag skips tiles, so fill in the line.
            count = int(abs(point - start) * 2) + 1
            for part in range(1, count + 1):
                self._paint(_tile(start + (point - start) * part / count), event.name == "wall")
        elif event.name == "send" and level.player:
            if level.crowd.terrain.is_floor(point):
                level.player.send_to(point)
        elif event.kind != "press":
            return
        elif event.name == "noise":
            level.triggers.sound(point, NOISE_RADIUS)
        elif event.name == "drop":
            self._drop(_tile(point) + 0.5 + 0.5j)
        elif event.name == "route":
            self._extend_route(point)
        elif (index := self._creature_at(point)) is not None:
            if event.name == "give":
                self._give(index)
            elif event.name == "remove":
                self._remove(index)
            elif event.name == "hurt":
                level.combat.hurt(index, level.crowd.max_hp.item(index) * WOUND_SHARE)

    def play(self, row: Row) -> Actor | None:
        level = self._level
        kind = level.kind_of(row.key, self._kind)
        player = level.player.index if level.player else None
        place, facing = meeting_place(level.crowd, player, level.settings.kinds[kind].sight)
        name = level.name_for(row)
        (index,) = level.add([Spawn(name=name, kind=kind, at=place, facing=facing)])
        try:
            level.minds.give_tree(index, replace(level.crowd.spawns[index], row=row.key))
        except TreeError:
            self._remove(index)
            raise
        if self._played is not None and self._played not in level.crowd.removed:
            self._remove(self._played)
        self._played = index
        return level.minds.actors[index]

    def edited_settings(self) -> dict[str, Json] | None:
        if self._level.settings.fight:
            # Its creatures are not the project's spawns.
            return None
        saved, terrain = self._level.stage.project.settings, self._level.crowd.terrain
        changes: dict[str, Json] = {}
        if terrain.version and terrain.rows() != list(self._level.settings.map):
            changes["map"] = terrain.rows()
        if list(self._spawns.values()) != saved.get("spawns", []):
            changes["spawns"] = list(self._spawns.values())
        return saved | changes if changes else None

    def _creature_at(self, point: complex) -> int | None:
        crowd = self._level.crowd
        near = [index for index in crowd.grid.around(point, 1) if crowd.alive[index]]
        return min(near, key=lambda index: abs(crowd.place(index) - point), default=None)

    def _paint(self, tile: complex, wall: bool) -> None:
        terrain = self._level.crowd.terrain
        if terrain.is_floor(tile) == wall and not (wall and self._is_needed(tile)):
            terrain.set_wall(tile, wall)
            self._level.movement.replan_all()

    def _is_needed(self, tile: complex) -> bool:
        """Whether a wall here would bury something, now or when the saved map is next opened."""
        crowd = self._level.crowd
        present = [index for index in range(len(crowd)) if index not in crowd.removed]
        fixed = [pack.at for pack in self._level.settings.packs]
        fixed += [
            point for index in present for point in (crowd.spawns[index].at, *crowd.spawns[index].route)
        ]
        offsets = crowd.position[present] - (tile + 0.5 + 0.5j)
        touched = (abs(offsets.real) < 0.5 + CLEARANCE) & (abs(offsets.imag) < 0.5 + CLEARANCE)
        return bool(touched.any()) or tile in map(_tile, fixed)

    def _extend_route(self, point: complex) -> None:
        """A click on a creature begins its route, later ones add waypoints, and the first again ends it."""
        level, index, waypoint = self._level, self.routed, _tile(point) + 0.5 + 0.5j
        if index is None or index in level.crowd.removed:
            self.routed, self._route_begun = self._creature_at(point), False
            if self.routed is None:
                level.stage.log(Phrase("Click a creature first, and then its waypoints"))
            return
        route = level.crowd.spawns[index].route if self._route_begun else ()
        if route and waypoint in (route[0], route[-1]):
            self.routed = None
        elif not level.crowd.terrain.is_floor(waypoint):
            level.stage.log(Phrase("No waypoint at {point}: it is inside a wall", point=show_point(waypoint)))
        else:
            route, self._route_begun = (*route, waypoint), True
            level.minds.set_route(index, route)
            self._record(index, {"route": [[each.real, each.imag] for each in route]})

    def _record(self, index: int, values: dict[str, Json], dropped: tuple[str, ...] = ()) -> None:
        if index in self._spawns:
            kept = {key: value for key, value in self._spawns[index].items() if key not in dropped}
            self._spawns[index] = kept | values

    @property
    def _row(self) -> str:
        """The chosen Tree, if it is a roster's row."""
        return self._tree if self._tree in self._level.stage.rows() else ""

    def _drop(self, point: complex) -> None:
        level = self._level
        if not self._kind:
            level.stage.log(Phrase("Cannot drop a monster: the project's settings have no kinds"))
        elif not level.crowd.terrain.is_floor(point):
            level.stage.log(
                Phrase("Cannot drop a monster at {point}: it is inside a wall", point=show_point(point))
            )
        else:
            row = level.stage.row(self._row) if self._row else None
            cells = row.cells if row else {}
            kind = level.kind_of(self._row, self._kind) if self._row else self._kind
            name = level.name_for(row) if row else level.new_name(kind)
            (index,) = level.add([Spawn(name=name, kind=kind, at=point)])
            self._spawns[index] = {"name": name, "kind": kind, "at": [point.real, point.imag]}
            if self._give(index) and cells.get(level.settings.kind_column.strip().casefold()):
                self._record(index, {}, dropped=("kind",))

    def _give(self, index: int) -> bool:
        level, row = self._level, self._row
        if not self._tree:
            return False
        spawn = replace(level.crowd.spawns[index], tree="" if row else self._tree, row=row, params={})
        try:
            level.minds.give_tree(index, spawn)
        except TreeError as error:
            level.stage.log(
                Phrase(
                    "{who} cannot run {tree}: {error}",
                    who=level.crowd.name(index),
                    tree=self._tree,
                    error=error,
                )
            )
            return False
        given = {"kind": spawn.kind, "row" if row else "tree": self._tree}
        self._record(index, given, dropped=("params", "tree" if row else "row"))
        level.story.tell(index, translatable("{who} now runs {what}"), what=self._tree, always=True)
        return True

    def _remove(self, index: int) -> None:
        level = self._level
        if level.player and index == level.player.index:
            level.stage.log(Phrase("The player cannot be removed"))
            return
        level.combat.take_out(index, math.inf)
        level.minds.take_tree(index)
        level.crowd.removed.add(index)
        self._spawns.pop(index, None)
        for other, spawn in self._spawns.items():
            if spawn.get("leader") == level.crowd.name(index):
                self._spawns[other] = {key: value for key, value in spawn.items() if key != "leader"}
