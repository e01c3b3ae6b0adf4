"""Routes a state machine's transitions between its states."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from treewright.model import ANY_STATE
from treewright.tidy import Band
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.cards import Axes, Box, Card, around, union
from treewright_editor.canvas.layout.faces import Label, label_of
from treewright_editor.i18n import tr

Point: TypeAlias = tuple[float, float]

_MARGIN = 16
_STATE_GAP = 40
# How much of an arrow shows on each side of its label.
_SHAFT = 22
_LANE_GAP = 8
_PORT_STEP = 20
_INITIAL = 36
# States whose leading edges are this near count as one row.
_ROW_SLACK = 48
# Beyond this many states, arrows between scattered states do not try to dodge the others.
_DODGE_LIMIT = 40


@dataclass(slots=True)
class Arrow:
    index: int
    source: str
    target: str
    label: Label
    half: Point
    points: list[Point] = field(default_factory=list)
    centre: Point = (0, 0)

    @property
    def label_box(self) -> Box:
        return around(*self.centre, *self.half)


@dataclass(slots=True)
class Diagram:
    region: Box
    arrows: list[Arrow]
    any_state: Box
    # From the dot to the state that the machine starts in.
    initial: tuple[Point, Point]


def route(machine: Card, states: dict[str, Box], axes: Axes) -> Diagram:
    """States in a row get straight arrows and lanes before the row; scattered ones get direct arrows."""
    arrows = _arrows(machine, states, axes)
    boxes = list(states.values())
    start = min(box.v0 for box in boxes)
    between_states = [arrow for arrow in arrows if arrow.source != ANY_STATE]
    from_any = [arrow for arrow in arrows if arrow.source == ANY_STATE]
    in_a_row = all(box.v0 - start <= _ROW_SLACK for box in boxes)
    if in_a_row:
        laned = _route_neighbours(between_states, states)
        edge = min([start - 14, *(each.label_box.v0 for each in between_states if each.points)])
        ports = _ports(laned, from_any, states)
        edge = _route_lanes(laned, states, ports, edge)
    else:
        ports = {(arrow.index, 1): _centre(states[arrow.target])[0] for arrow in from_any}
        _route_freely(between_states, states)
        edge = min([start - 14, *(each.label_box.v0 for each in between_states)])

    first = states[
        next((child.id for child in machine.children if not child.node.disabled), machine.children[0].id)
    ]
    middle = _centre(first)[1]
    initial = ((first.u0 - _INITIAL, middle), (first.u0, middle))
    side = min(box.u0 for box in boxes) - _INITIAL - 6
    any_state = _route_any(from_any, states, ports, side, edge, axes)
    extents = [*boxes, any_state, *(arrow.label_box for arrow in arrows)]
    extents += [around(*point, 0, 0) for arrow in arrows for point in arrow.points]
    return Diagram(union(extents).grown(_MARGIN), arrows, any_state, initial)


def room_for(machine: Card, axes: Axes) -> tuple[Band, float]:
    """The room that the diagram needs around a tidy row of its states, and before that row."""
    order = {state.id: place for place, state in enumerate(machine.children)}
    gaps = [float(_STATE_GAP)] * (len(order) - 1)
    for arrow in _arrows(machine, dict.fromkeys(order, Box(0, 0, 0, 0)), axes):
        if arrow.source != ANY_STATE and abs(order[arrow.source] - order[arrow.target]) == 1:
            place = min(order[arrow.source], order[arrow.target])
            gaps[place] = max(gaps[place], 2 * (arrow.half[0] + _SHAFT) + 2)
    states, u = {}, 0.0
    for state, gap in zip(machine.children, [*gaps, 0], strict=True):
        states[state.id] = Box(u, 0, u + 2 * state.hu, 2 * state.hv)
        u += 2 * state.hu + gap
    region = route(machine, states, axes).region
    beyond = region.v1 - max(box.v1 for box in states.values())
    return Band(-region.u0, region.u1 - u, beyond, gaps), -region.v0


def _arrows(machine: Card, states: dict[str, Box], axes: Axes) -> list[Arrow]:
    arrows = []
    # Priority matters only between transitions that can match in the same state.
    transitions = machine.node.transitions
    sources = [transition.source for transition in transitions]
    ranked = ANY_STATE in sources or len(set(sources)) < len(sources)
    for index, (each, when) in enumerate(zip(transitions, machine.face.whens, strict=False)):
        if each.target in states and (each.source in states or each.source == ANY_STATE):
            label = label_of(each, when, index + 1 if ranked and len(sources) > 1 else 0)
            half = axes.flip(label.width / 2, label.height / 2)
            arrows.append(Arrow(index, each.source, each.target, label, half))
    return arrows


def _centre(box: Box) -> Point:
    return (box.u0 + box.u1) / 2, (box.v0 + box.v1) / 2


def _places(states: dict[str, Box]) -> dict[str, int]:
    return {state: place for place, state in enumerate(sorted(states, key=lambda each: states[each].u0))}


def _route_neighbours(arrows: list[Arrow], states: dict[str, Box]) -> list[Arrow]:
    """Joins neighbours directly, once each way. Returns the other arrows."""
    places = _places(states)
    direct: dict[tuple[str, str], Arrow] = {}
    rest = []
    for arrow in arrows:
        a, b = states[arrow.source], states[arrow.target]
        fits = max(a.u0 - b.u1, b.u0 - a.u1) >= 2 * (arrow.half[0] + _SHAFT)
        facing = min(a.v1, b.v1) - max(a.v0, b.v0) >= 32
        adjacent = abs(places[arrow.source] - places[arrow.target]) == 1
        if (
            not (fits and facing and adjacent)
            or direct.setdefault((arrow.source, arrow.target), arrow) is not arrow
        ):
            rest.append(arrow)
    for arrow in direct.values():
        a, b = states[arrow.source], states[arrow.target]
        start, end = (a.u1, b.u0) if a.u0 < b.u0 else (a.u0, b.u1)
        low, high = max(a.v0, b.v0), min(a.v1, b.v1)
        v = label_v = (low + high) / 2
        if (arrow.target, arrow.source) in direct:
            side = -1 if start < end else 1
            label_v += side * (arrow.half[1] + 3)
            v += side * min(arrow.half[1] + 3, (high - low) / 2 - 9)
        arrow.points, arrow.centre = [(start, v), (end, v)], ((start + end) / 2, label_v)
    return rest


def _ports(laned: list[Arrow], from_any: list[Arrow], states: dict[str, Box]) -> dict[tuple[int, int], float]:
    """Where each arrow's start (0) and end (1) meets its state, in an order that nests the lanes."""
    places = _places(states)
    ends: dict[str, list[tuple[tuple[int, int, int], int, int]]] = defaultdict(list)
    for arrow in laned:
        for end, (here, there) in enumerate(((arrow.source, arrow.target), (arrow.target, arrow.source))):
            distance = places[there] - places[here]
            if distance == 0:
                rank = (1, 0, arrow.index * 2 + end)
            else:
                rank = (-1, -distance, arrow.index) if distance < 0 else (2, -distance, -arrow.index)
            ends[here].append((rank, arrow.index, end))
    for arrow in from_any:
        ends[arrow.target].append(((0, 0, 0), -1, 1))
    ports = {}
    shared = {}
    for state, its_ends in ends.items():
        box, unique = states[state], sorted(set(its_ends))
        step = min(_PORT_STEP * 2, (box.u1 - box.u0 - 28) / len(unique))
        for place, (_, index, end) in enumerate(unique):
            ports[index, end] = u = round(_centre(box)[0] + (place - (len(unique) - 1) / 2) * step)
            if index < 0:
                shared[state] = u
    return ports | {(arrow.index, 1): shared[arrow.target] for arrow in from_any}


def _route_lanes(
    arrows: list[Arrow], states: dict[str, Box], ports: dict[tuple[int, int], float], edge: float
) -> float:
    """Stacks arrows before the row, the shortest nearest. Returns the edge of the last lane."""
    places = _places(states)
    # Even slots are states, and odd ones the gaps between them.
    depths = [0] * (2 * len(states))
    lanes: dict[int, list[Arrow]] = defaultdict(list)
    for arrow in sorted(arrows, key=lambda each: abs(places[each.source] - places[each.target])):
        low, high = sorted((2 * places[arrow.source], 2 * places[arrow.target]))
        span = slice(low + 1, high) if low < high else slice(max(low - 1, 0), high + 2)
        lane = max(depths[span])
        depths[span] = [lane + 1] * len(depths[span])
        lanes[lane].append(arrow)
    legs = list(ports.values())
    for lane in sorted(lanes):
        half = max(arrow.half[1] for arrow in lanes[lane])
        v = edge - _LANE_GAP - half
        edge = v - half
        for arrow in lanes[lane]:
            start, end = ports[arrow.index, 0], ports[arrow.index, 1]
            legs.remove(start)
            legs.remove(end)
            arrow.points = [
                (start, states[arrow.source].v0),
                (start, v),
                (end, v),
                (end, states[arrow.target].v0),
            ]
        for arrow in lanes[lane]:
            arrow.centre = (_clear_stretch(arrow.points[0][0], arrow.points[-1][0], legs), v)
    return edge


def _clear_stretch(start: float, end: float, legs: Sequence[float]) -> float:
    """The middle of the longest part of a lane that no other arrow crosses."""
    low, high = sorted((start, end))
    stops = sorted([low, high, *(leg for leg in legs if low < leg < high)])
    return sum(max(pairwise(stops), key=lambda pair: pair[1] - pair[0])) / 2


def _route_any(
    arrows: list[Arrow],
    states: dict[str, Box],
    ports: dict[tuple[int, int], float],
    side: float,
    edge: float,
    axes: Axes,
) -> Box:
    """One trunk leaves "any state", and a labelled branch drops from it to each target."""
    half_u, half_v = axes.flip(text.width(tr("Any state"), "strong") / 2 + 12, 11)
    placed: list[Box] = []
    for arrow in reversed(arrows):
        arrow.centre = (ports[arrow.index, 1], edge - _LANE_GAP - 4 - arrow.half[1])
        while blocker := next((box for box in placed if box.meets(arrow.label_box.grown(2))), None):
            arrow.centre = (arrow.centre[0], blocker.v0 - 4 - arrow.half[1])
        placed.append(arrow.label_box)
    v = min(box.v0 for box in placed) - 18 if placed else edge - half_v
    u = min([side + half_u, *(arrow.centre[0] - half_u - 24 for arrow in arrows)])
    for arrow in arrows:
        drop = arrow.centre[0]
        arrow.points = [(u + half_u, v), (drop, v), (drop, states[arrow.target].v0)]
    return around(u, v, half_u, half_v)


def _route_freely(arrows: list[Arrow], states: dict[str, Box]) -> None:
    """Bends each arrow as little as keeps it and its label clear of the states and the other labels."""
    labels: list[Box] = []
    pairs = {(arrow.source, arrow.target) for arrow in arrows}
    for arrow in arrows:
        a, b = states[arrow.source], states[arrow.target]
        if arrow.source == arrow.target:
            u, v = _centre(a)[0], a.v0 - 24 - arrow.half[1]
            while any(box.meets(around(u, v, *arrow.half)) for box in labels):
                v -= 12
            arrow.points, arrow.centre = [(u - 20, a.v0), (u - 20, v), (u + 20, v), (u + 20, a.v0)], (u, v)
        else:
            obstacles = [*states.values(), *labels] if len(states) <= _DODGE_LIMIT else []
            bends = [sign * size for size in range(30, 240, 30) for sign in (1, -1)]
            bends = bends if (arrow.target, arrow.source) in pairs else [0, *bends]
            for bend in [*bends, bends[0]]:
                arrow.points, arrow.centre = _curve(a, b, bend)
                if not any(_blocks(box, arrow) for box in obstacles):
                    break
        labels.append(arrow.label_box)


def _blocks(box: Box, arrow: Arrow) -> bool:
    return box.meets(arrow.label_box.grown(4)) or any(box.holds(*point) for point in arrow.points[1:-1])


def _curve(a: Box, b: Box, bend: float) -> tuple[list[Point], Point]:
    """An arc from the edge of one box to the edge of another, and its middle."""
    (au, av), (bu, bv) = _centre(a), _centre(b)
    length = math.hypot(bu - au, bv - av) or 1

    def at(t: float) -> Point:
        out = 4 * t * (1 - t) * bend / length
        return au + (bu - au) * t + (bv - av) * out, av + (bv - av) * t - (bu - au) * out

    def leaving(box: Box, inside: float, outside: float) -> float:
        for _ in range(10):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if box.holds(*at(middle)) else (inside, middle)
        return outside

    start, end = leaving(a, 0, 1), leaving(b, 1, 0)
    return [at(start + (end - start) * step / 12) for step in range(13)], at((start + end) / 2)


def distance_to(points: Sequence[Point], u: float, v: float) -> float:
    """From a point to a line of several segments."""
    nearest = math.inf
    for (au, av), (bu, bv) in pairwise(points):
        squared = (bu - au) ** 2 + (bv - av) ** 2
        t = min(max(((u - au) * (bu - au) + (v - av) * (bv - av)) / squared, 0), 1) if squared else 0
        nearest = min(nearest, math.hypot(au + (bu - au) * t - u, av + (bv - av) * t - v))
    return nearest
