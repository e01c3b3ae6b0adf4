"""What is under the pointer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QPointF

from treewright_editor.canvas.layout.cards import Card, around
from treewright_editor.canvas.layout.chunks import hangs_on_bus, wire_points
from treewright_editor.canvas.layout.diagram import Point, distance_to
from treewright_editor.canvas.layout.frames import TITLE_HEIGHT
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.landmarks import Trigger
from treewright_editor.canvas.paint.renderer import ARROWS, TITLES
from treewright_editor.canvas.paint.strokes import wire_path


class Part(Enum):
    NOTHING = auto()
    CARD = auto()
    # The handles of a card: for a child, for folding, and for a state's new transition.
    PORT = auto()
    FOLD = auto()
    EXIT = auto()
    # The wire that leads into a card.
    WIRE = auto()
    # Of a state diagram. The hit's card is the machine.
    ARROW = auto()
    ARROW_START = auto()
    ARROW_END = auto()
    ANY_STATE = auto()
    INITIAL = auto()
    FRAME = auto()
    FRAME_CORNER = auto()


HANDLES = (Part.PORT, Part.FOLD, Part.EXIT)


class Hit(NamedTuple):
    part: Part = Part.NOTHING
    card: Card | None = None
    transition: int = 0
    frame: str = ""


def handle_radius(zoom: float) -> float:
    return min(12 / zoom, max(18, 6.3 / zoom))


def handles(card: Card, zoom: float, read_only: bool = False) -> dict[Part, Point]:
    found: dict[Part, Point] = {}
    radius, end = handle_radius(zoom), card.v + card.hv + 3
    if card.is_state and zoom >= ARROWS and not read_only:
        found[Part.EXIT] = (card.u + card.hu + 3, card.v)
    if zoom < TITLES:
        return found
    if card.hidden:
        found[Part.FOLD] = (card.u, end + 3)
    elif card.children:
        found[Part.FOLD] = (card.u + 2 * radius, end)
    if card.face.has_port and not card.hidden and not read_only:
        found[Part.PORT] = (card.u, end)
    return found


def card_at(scene: Scene, at: Point, slack: float = 0) -> Card | None:
    """The uppermost of the cards at rest."""
    found = scene.batch.cards_in(around(*at, 0, 0)) or scene.batch.cards_in(around(*at, slack, slack))
    return found[-1] if found else None


def wire_at(scene: Scene, at: Point, slack: float) -> Card | None:
    """The card that the nearest wire leads into. A bus counts only where it leads to one card alone."""
    near = around(*at, slack, slack)
    distances: dict[Card, float] = {}
    for card in scene.batch.drops_in(near):
        distances[card] = distance_to(wire_points(card)[2:], *at)
    for parent in scene.batch.buses_in(near.grown(slack)):
        if len(parent.children) == 1:
            served = parent.children
        else:
            side = at[0] - parent.u
            served = [child for child in parent.children if side * (child.u - at[0]) > 0]
        if len(served) == 1 and hangs_on_bus(served[0]):
            points = wire_points(served[0])
            distances[served[0]] = distance_to(points if len(parent.children) == 1 else points[1:], *at)
    for card in scene.batch.strays_in(near):
        path = wire_path(wire_points(card), scene.axes)
        if path.controlPointRect().intersects(scene.axes.rect(near)):
            samples = [scene.axes.of(path.pointAtPercent(step / 16)) for step in range(17)]
            distances[card] = distance_to(samples, *at)
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest is not None and distances[nearest] <= slack else None


def hit_test(
    scene: Scene, point: QPointF, zoom: float, read_only: bool = False, triggers: Sequence[Trigger] = ()
) -> Hit:
    at, radius = scene.axes.of(point), handle_radius(zoom)
    chosen = scene.document.selected_transition
    if chosen and not read_only and (machine := scene.cards.get(chosen[0])) and machine.children:
        for arrow in scene.diagram_of(machine).arrows:
            for part, end in ((Part.ARROW_END, arrow.points[-1]), (Part.ARROW_START, arrow.points[0])):
                if arrow.index == chosen[1] and math.dist(end, at) <= radius:
                    return Hit(part, machine, arrow.index)
    for card in reversed(scene.batch.cards_in(around(*at, 2 * radius, 2 * radius))):
        for part, centre in handles(card, zoom, read_only).items():
            if math.dist(centre, at) <= radius:
                return Hit(part, card)
    for trigger in triggers:
        if trigger.rect.contains(point):
            return Hit(Part.ARROW, scene.cards[trigger.machine], trigger.transition)
    if under := card_at(scene, at, 3 / zoom):
        return Hit(Part.CARD, under)
    if zoom >= ARROWS and (hit := _in_diagrams(scene, at, 6 / zoom)):
        return hit
    if hit := _on_frames(scene, point, zoom):
        return hit
    if zoom >= TITLES and (under := wire_at(scene, at, 6 / zoom)):
        return Hit(Part.WIRE, under)
    return Hit()


def _in_diagrams(scene: Scene, at: Point, slack: float) -> Hit | None:
    for machine in scene.machines_in(around(*at, 0, 0)):
        diagram = scene.diagram_of(machine)
        if not diagram.region.holds(*at):
            continue
        if diagram.any_state.grown(2).holds(*at):
            return Hit(Part.ANY_STATE, machine)
        if math.dist(diagram.initial[0], at) <= 2 * slack:
            return Hit(Part.INITIAL, machine)
        distances = {
            arrow.index: -1 if arrow.label_box.holds(*at) else distance_to(arrow.points, *at)
            for arrow in diagram.arrows
        }
        if distances and min(distances.values()) <= slack:
            return Hit(Part.ARROW, machine, min(distances, key=distances.__getitem__))
    return None


def _on_frames(scene: Scene, point: QPointF, zoom: float) -> Hit | None:
    """A frame is taken by its title or its edge, so that a box can still be dragged inside it."""
    edge = 5 / zoom
    for key, shape in reversed(scene.frames.items()):
        if (point - shape.rect.bottomRight()).manhattanLength() <= 20 / max(zoom, TITLES):
            return Hit(Part.FRAME_CORNER, frame=key)
        for rect, title, _ in shape.pieces:
            hollow = shape.frame.kind != "note" and rect.adjusted(edge, TITLE_HEIGHT, -edge, -edge).contains(
                point
            )
            if title.contains(point) or (
                rect.adjusted(-edge, -edge, edge, edge).contains(point) and not hollow
            ):
                return Hit(Part.FRAME, frame=key)
    return None
