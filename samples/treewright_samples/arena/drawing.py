"""The arena's picture."""

from __future__ import annotations

import math

import numpy as np

from treewright.phrases import Phrase, joined
from treewright.worlds import Control, Scene
from treewright_samples.arena.level import Level
from treewright_samples.arena.space.arrays import where
from treewright_samples.arena.space.terrain import rectangles
from treewright_samples.arena.story import LARGEST_CAST
from treewright_samples.steering import xy

OVERLAYS = (
    Control("labels", "overlay", "Names", True),
    Control("cones", "overlay", "View cones", True),
    Control("paths", "overlay", "Paths"),
    Control("routes", "overlay", "Routes"),
    Control("memory", "overlay", "Memory"),
    Control("ranges", "overlay", "Skill ranges"),
    Control("sounds", "overlay", "Sounds"),
    Control("navigation", "overlay", "Navigation graph"),
)
YOU_STEER, KEYS_HINT = Phrase("You steer"), Phrase("Arrows move, space attacks")
ROUTE_HINT = Phrase("Click each waypoint, then the first again")
BACKGROUND, FLOOR, WALL, SHADOW = "#14171d", "#262c38", "#525d73", "#60000000"
WALL_FACE, GROUT = "#373f50", "#09ffffff"
# A larger map's tiles are too small to see.
LARGEST_TILED = 64
TEXT, FAINT, HEALING, HARM, ALERT = "#e8eaee", "#8a94a6", "#5fd69b", "#ff9b8f", "#ff5d52"
REGION_COLOURS = ("#b78cf2", "#5fd69b", "#63b3f5", "#f2c14e")
CONE_RAYS = 28
IMPACT_SECONDS, WOUND_SECONDS, ECHO_SECONDS = 0.3, 0.8, 0.5


def _faded(colour: str, opacity: float) -> str:
    return f"#{round(255 * min(1, max(0, opacity))):02x}{colour[1:]}"


class Painter:
    def __init__(self, level: Level) -> None:
        self._level, self._crowd = level, level.crowd
        self._floor_layer, self._wall_layer = Scene(), Scene()
        self._floor(self._floor_layer)
        self._walls_version = -1

    def paint(self, scene: Scene, routed: int | None) -> None:
        """`routed` is the creature whose route is being drawn."""
        crowd, actors = self._crowd, self._level.minds.actors
        living = where(crowd.alive)
        watched = [index for index in living if (actor := actors[index]) and actor.id == scene.selected]
        # In a large crowd only the watched creature gets the details.
        crowded = len(living) > LARGEST_CAST
        detailed = watched if crowded else living
        scene.background = BACKGROUND
        scene.headline = self._headline()
        scene.layer(self._floor_layer)
        for index in detailed if "cones" in scene.overlays else ():
            self._cone(scene, index, index in watched)
        scene.layer(self._walls())
        self._packs(scene)
        if "navigation" in scene.overlays:
            self._navigation(scene)
        if "sounds" in scene.overlays:
            self._sounds(scene)
        for name, draw in (("ranges", self._ranges), ("paths", self._path), ("memory", self._memory)):
            for index in detailed if name in scene.overlays else ():
                draw(scene, index)
        for index in detailed if "routes" in scene.overlays else ():
            self._route(scene, index)
        if routed is not None:
            scene.headline = ROUTE_HINT
            scene.circle(*xy(crowd.place(routed)), crowd.radius[routed] + 0.3, line=TEXT)
            self._route(scene, routed)
        self._casts(scene, detailed)
        if not crowded:
            self._impacts(scene)
        self._bodies(scene, living, crowded)
        self._labels(scene, detailed, watched)
        if not crowded:
            self._wounds(scene)

    def _headline(self) -> str:
        crowd, player = self._crowd, self._level.player
        if player is None:
            return Phrase("{count} creatures", count=int(crowd.alive.sum()))
        health = Phrase(
            "{who} {hp} hp", who=crowd.name(player.index), hp=max(0, math.ceil(crowd.hp[player.index]))
        )
        return joined("  ·  ", [health, YOU_STEER if player.steered else KEYS_HINT])

    def _floor(self, scene: Scene) -> None:
        width, height = self._level.size
        scene.rect(0, 0, width, height, FLOOR)
        if max(width, height) <= LARGEST_TILED:
            for x in range(1, int(width)):
                scene.line([(x, 0), (x, height)], GROUT)
            for y in range(1, int(height)):
                scene.line([(0, y), (width, y)], GROUT)
        regions = self._level.settings.regions
        for number, (name, region) in enumerate(regions.items() if len(regions) <= LARGEST_CAST else ()):
            colour = REGION_COLOURS[number % len(REGION_COLOURS)]
            scene.rect(*xy(region.at), *xy(region.size), _faded(colour, 0.07))
            bottom = region.at + complex(region.size.real / 2, region.size.imag - 0.5)
            scene.text(*xy(bottom), (region.title or name).upper(), _faded(colour, 0.6), 9)

    def _walls(self) -> Scene:
        terrain = self._crowd.terrain
        if self._walls_version != terrain.version:
            self._wall_layer, self._walls_version = Scene(), terrain.version
            walls = rectangles(terrain.grid, max(terrain.width, terrain.height))
            # One colour at a time, which is painted fastest.
            for colour, depth in ((SHADOW, 0.34), (WALL_FACE, 0.18)):
                for left, _, right, bottom in walls:
                    if bottom < terrain.height:
                        self._wall_layer.rect(left, bottom, right - left, depth, colour)
            # A hair too large, so that no seam shows between neighbours.
            for left, top, right, bottom in walls:
                self._wall_layer.rect(left - 0.02, top - 0.02, right - left + 0.04, bottom - top + 0.04, WALL)
        return self._wall_layer

    def _packs(self, scene: Scene) -> None:
        triggers = self._level.triggers
        if len(triggers.packs) > LARGEST_CAST:
            # So many belong to a large map, where a dot is all that shows.
            ready = triggers.pack_places[triggers.pack_ready_at <= self._crowd.now]
            scene.bodies([None] * len(ready), ready.real, ready.imag, [0] * len(ready), 0.2, HEALING)
            return
        for pack, ready_at in zip(triggers.packs, triggers.pack_ready_at.tolist(), strict=True):
            colour = HEALING if ready_at <= self._crowd.now else "#35463f"
            x, y = xy(pack.at)
            scene.rect(x - 0.32, y - 0.11, 0.64, 0.22, colour)
            scene.rect(x - 0.11, y - 0.32, 0.22, 0.64, colour)

    def _cone(self, scene: Scene, index: int, watched: bool) -> None:
        crowd = self._crowd
        kind, here = crowd.kinds[index], crowd.place(index)
        if kind.view >= 360 and not watched:
            return
        turns = np.exp(1j * np.radians(np.linspace(-kind.view / 2, kind.view / 2, CONE_RAYS)))
        rays = crowd.heading[index] * turns * kind.sight
        ends = here + rays * crowd.terrain.clear_share(np.full(CONE_RAYS, here), here + rays)
        alert = any(visible for _, _, visible in self._level.minds.memories(index))
        colour = _faded(ALERT if alert else kind.colour, 0.2 if watched else 0.09)
        scene.polygon(map(xy, [here, *ends.tolist()]), colour)

    def _navigation(self, scene: Scene) -> None:
        navigation = self._level.movement.planner.navigation
        centres = [((left + right) / 2, (top + bottom) / 2) for left, top, right, bottom in navigation.rooms]
        for left, top, right, bottom in navigation.rooms:
            scene.rect(left, top, right - left, bottom - top, line=_faded(FAINT, 0.3))
        for room, _, doorway in navigation.graph.edges(data=True):
            gate, beyond = doorway["leave"], doorway["enter"].at
            middle = (gate.low + gate.high) / 2
            door = (gate.at, middle) if gate.upright else (middle, gate.at)
            far = (beyond, middle) if gate.upright else (middle, beyond)
            scene.line([centres[room], door, far], _faded("#63b3f5", 0.4))

    def _sounds(self, scene: Scene) -> None:
        for time, sound in self._level.triggers.echoes:
            if (age := (self._crowd.now - time) / ECHO_SECONDS) < 1:
                scene.circle(
                    *xy(sound.at), sound.radius * (0.4 + 0.6 * age), line=_faded(TEXT, 0.6 - age / 2)
                )

    def _ranges(self, scene: Scene, index: int) -> None:
        """Of its usual attack, and of every skill that it has used."""
        combat = self._level.combat
        used = combat.tallies[index].skills if index in combat.tallies else ()
        for name in dict.fromkeys([self._crowd.kinds[index].attack, *used]):
            if (skill := combat.skills.get(name)) and (reach := skill.range or skill.radius):
                scene.circle(*xy(self._crowd.place(index)), reach, line=_faded(skill.colour, 0.45))

    def _path(self, scene: Scene, index: int) -> None:
        crowd = self._crowd
        if crowd.on_path[index]:
            rest = self._level.movement.paths.get(index, [])[::-1]
            points = [crowd.place(index), crowd.waypoint.item(index), *rest]
            colour = crowd.kinds[index].colour
            scene.line(map(xy, points), _faded(colour, 0.8), 1.5, dashed=True)
            scene.circle(*xy(points[-1]), 0.14, colour)

    def _route(self, scene: Scene, index: int) -> None:
        route, colour = self._crowd.spawns[index].route, self._crowd.kinds[index].colour
        if len(route) > 1:
            scene.line(map(xy, (*route, route[0])), _faded(colour, 0.7), 1.5)
        for number, waypoint in enumerate(route, 1):
            scene.circle(*xy(waypoint), 0.42, BACKGROUND, colour)
            scene.text(*xy(waypoint), str(number), colour, 9)

    def _memory(self, scene: Scene, index: int) -> None:
        for place, freshness, visible in self._level.minds.memories(index):
            colour = _faded(self._crowd.kinds[index].colour, 0.25 + 0.75 * freshness)
            scene.line([xy(self._crowd.place(index)), xy(place)], colour, dashed=not visible)
            if not visible:
                scene.circle(*xy(place), 0.42, line=colour)
                scene.text(*xy(place), "?", colour)

    def _casts(self, scene: Scene, detailed: list[int]) -> None:
        crowd = self._crowd
        for index in detailed:
            cast = self._level.combat.casts.get(index)
            if not cast or cast.landed or not cast.skill.cast:
                continue
            done = 1 - (cast.lands_at - crowd.now) / cast.skill.cast
            colour, here = cast.skill.colour, crowd.place(index)
            ring = crowd.radius[index] + 0.2
            scene.wedge(*xy(here), ring, math.pi * (done - 0.5), math.tau * done, _faded(colour, 0.7))
            if cast.skill.radius and cast.target >= 0:
                area = xy(crowd.place(cast.target))
                scene.circle(*area, cast.skill.radius, _faded(colour, 0.15 * done), _faded(colour, 0.5))

    def _impacts(self, scene: Scene) -> None:
        for time, skill, start, end in self._level.combat.impacts:
            if (left := 1 - (self._crowd.now - time) / IMPACT_SECONDS) <= 0:
                continue
            colour = _faded(skill.colour, left)
            if skill.range > 2:
                scene.line([xy(start), xy(end)], colour, 2)
            elif skill.range:
                aim = float(np.angle(end - start))
                scene.wedge(*xy(start), skill.range, aim, 1.2, _faded(skill.colour, left / 2))
            scene.circle(*xy(end), skill.radius or 0.6, _faded(skill.colour, 0.4 * left))

    def _bodies(self, scene: Scene, living: list[int], crowded: bool) -> None:
        crowd, actors = self._crowd, self._level.minds.actors
        for index in () if crowded else where(~crowd.alive):
            if index not in crowd.removed:
                place, colour = crowd.place(index), _faded(crowd.kinds[index].colour, 0.5)
                for arm in (0.25 + 0.25j, 0.25 - 0.25j):
                    scene.line([xy(place - arm), xy(place + arm)], colour, 2)
        by_kind: dict[str, list[int]] = {}
        for index in living:
            by_kind.setdefault(crowd.spawns[index].kind, []).append(index)
        for members in by_kind.values():
            kind, places = crowd.kinds[members[0]], crowd.position[members]
            ids = [actor.id if (actor := actors[index]) else None for index in members]
            headings, health = np.angle(crowd.heading[members]), crowd.hp[members] / kind.hp
            scene.bodies(ids, places.real, places.imag, headings, kind.radius, kind.colour, health)

    def _wounds(self, scene: Scene) -> None:
        for time, place, change in self._level.combat.wounds:
            if (age := (self._crowd.now - time) / WOUND_SECONDS) < 1 and round(change):
                colour = _faded(HEALING if change > 0 else HARM, 2 - 2 * age)
                scene.label(place.real + 1.1, place.imag - 0.6 - age * 0.8, 0, f"{change:+.0f}", colour)

    def _labels(self, scene: Scene, detailed: list[int], watched: list[int]) -> None:
        level, crowd = self._level, self._crowd
        for index in dict.fromkeys(watched + detailed):
            body = *xy(crowd.place(index)), crowd.radius.item(index)
            if "labels" in scene.overlays:
                is_narrated = index in watched or crowd.spawns[index].narrate
                doing = level.minds.actors[index] if is_narrated else None
                scene.label(*body, crowd.name(index), crowd.kinds[index].colour, doing)
            text, until = level.story.speech.get(index, ("", 0))
            if crowd.now < until:
                scene.label(*body, f"“{text}”", TEXT)
