"""Draws the game, and the overlays that explain it."""

from __future__ import annotations

from cmath import phase, rect, tau
from collections.abc import Iterable, Mapping

from treewright.worlds import Actor, Control, Scene
from treewright_samples.soccer import ball, body, pitch
from treewright_samples.soccer.game import Game
from treewright_samples.soccer.owners import Owners
from treewright_samples.soccer.scoresheet import Touch
from treewright_samples.soccer.team import Player, Team
from treewright_samples.steering import unit, xy

OVERLAYS = (
    Control("regions", "overlay", "Regions"),
    Control("spots", "overlay", "Support spots"),
    Control("targets", "overlay", "Steering targets"),
    Control("lines", "overlay", "Pass and marking lines", True),
    Control("nodes", "overlay", "Running nodes", True),
)

_CHALK = "#c0ffffff"
_SURROUND, _GRASS, _MOWN, _SHADOW = "#1b472c", "#2b7343", "#307d4a", "#38000000"
_SHIRTS = {"Red": "#e5484d", "Blue": "#4c9aff"}
_KEEPER_SHIRTS = {"Red": "#ff9e80", "Blue": "#9fe0ff"}
_LABELS = {"Red": "#ffe0da", "Blue": "#dcefff"}
_HIGHLIGHT = "#ffe066"
# Shadows fall this far from what casts them.
_LIGHT = 2 + 2.5j
_NET_DEPTH, _MESH = 15, 5
_TRAIL_TICKS = 9
_COACH_RADIUS = 7


def draw(
    scene: Scene, ground: Scene, game: Game, owners: Owners, actors: Mapping[Team | Player, Actor]
) -> None:
    scene.background = _SURROUND
    scene.layer(ground)
    if "regions" in scene.overlays:
        _regions(scene, game)
    if "spots" in scene.overlays and game.controller:
        _spots(scene, game.controller.team)
    if "targets" in scene.overlays:
        _targets(scene, game)
    if "lines" in scene.overlays:
        _lines(scene, game, owners)
    for each in game.players:
        scene.circle(*xy(each.position + _LIGHT), body.RADIUS, _SHADOW)
    if game.controller:
        scene.circle(*xy(game.controller.position), body.RADIUS + 3, line=_HIGHLIGHT)
    for team in game.teams:
        _bodies(scene, team, actors)
    if "nodes" in scene.overlays:
        _labels(scene, game, actors)
    _ball(scene, game.ball)
    if (taker := game.kicking_off) and not taker.play_on and game.sheet.tallies[taker.opponents.colour].goals:
        scene.text(*xy(pitch.CENTRE - 27j), "GOAL!", _KEEPER_SHIRTS[taker.opponents.colour], 22)


def _coach_place(team: Team) -> complex:
    """The coach stands on the touchline, so that the team's tree can be watched by a click too."""
    return team.own_way_round(complex(pitch.CENTRE.real - 30, pitch.BOTTOM + 10))


def _labels(scene: Scene, game: Game, actors: Mapping[Team | Player, Actor]) -> None:
    for each in sorted(game.players, key=lambda each: actors[each].id != scene.selected):
        scene.label(*xy(each.position), body.RADIUS, "", _LABELS[each.team.colour], actors[each])
    for team in game.teams:
        scene.label(*xy(_coach_place(team)), _COACH_RADIUS, "", _LABELS[team.colour], actors[team])


def _bodies(scene: Scene, team: Team, actors: Mapping[Team | Player, Actor]) -> None:
    ball_at = team.ball.position
    for group, shirts in ((team.players[:1], _KEEPER_SHIRTS), (team.players[1:], _SHIRTS)):
        scene.bodies(
            [actors[each].id for each in group],
            [each.position.real for each in group],
            [each.position.imag for each in group],
            [phase(ball_at - each.position if each.is_keeper else each.heading) for each in group],
            body.RADIUS,
            shirts[team.colour],
        )
    coach = _coach_place(team)
    facing, shirt = phase(ball_at - coach), _SHIRTS[team.colour]
    scene.bodies([actors[team].id], [coach.real], [coach.imag], [facing], _COACH_RADIUS, shirt)


def _ball(scene: Scene, the_ball: ball.Ball) -> None:
    at, velocity = the_ball.position, the_ball.velocity
    if abs(velocity) > body.MAX_SPEED:
        side = unit(velocity) * 1j * ball.RADIUS
        scene.polygon(map(xy, (at + side, at - side, at - velocity * _TRAIL_TICKS)), "#50ffffff")
    scene.circle(*xy(at + _LIGHT / 2), ball.RADIUS + 0.5, _SHADOW)
    # Labels keep clear of a body.
    scene.bodies([None], [at.real], [at.imag], [0], ball.RADIUS, "#ffffff")
    scene.circle(*xy(at), ball.RADIUS + 0.5, "#ffffff")
    # The patch turns as the ball travels.
    spin = (at.real + at.imag) / 12
    scene.polygon([xy(at + rect(1.9, spin + corner * tau / 5)) for corner in range(5)], "#2a2e37")


def empty_pitch(game: Game) -> Scene:
    scene = Scene()
    left, top, width, height = pitch.LEFT, pitch.TOP, pitch.RIGHT - pitch.LEFT, pitch.BOTTOM - pitch.TOP
    scene.rect(left, top, width, height, _GRASS)
    for stripe in range(0, 12, 2):
        scene.rect(left + stripe * width / 12, top, width / 12, height, _MOWN)
    scene.rect(left, top, width, height, line=_CHALK)
    scene.line([(pitch.CENTRE.real, top), (pitch.CENTRE.real, pitch.BOTTOM)], _CHALK)
    scene.circle(*xy(pitch.CENTRE), 55, line=_CHALK)
    scene.circle(*xy(pitch.CENTRE), 2, _CHALK)
    for team in game.teams:
        _end(scene, team)
    return scene


def _end(scene: Scene, team: Team) -> None:
    """A team's goal and markings. Points here are measured from the middle of its goal line."""

    def placed(points: Iterable[complex]) -> list[tuple[float, float]]:
        return [xy(team.goal + complex(point.real * team.direction, point.imag)) for point in points]

    def box(depth: float, half: float) -> list[tuple[float, float]]:
        return placed([-half * 1j, depth - half * 1j, depth + half * 1j, half * 1j])

    def arc(centre: complex, radius: float, start: float, end: float) -> list[tuple[float, float]]:
        return placed(centre + rect(radius, start + (end - start) * step / 8) for step in range(9))

    post, corner = (pitch.GOAL_BOTTOM - pitch.GOAL_TOP) / 2, (pitch.BOTTOM - pitch.TOP) / 2
    for marking in (
        box(90, post + 55),
        box(34, post + 14),
        arc(64, 45, -0.955, 0.955),
        arc(-corner * 1j, 10, 0, tau / 4),
        arc(corner * 1j, 10, 0, -tau / 4),
    ):
        scene.line(marking, _CHALK)
    scene.circle(*placed([64])[0], 1.6, _CHALK)
    scene.polygon(box(-_NET_DEPTH, post), "#80" + _SHIRTS[team.colour][1:])
    for depth in range(_MESH, _NET_DEPTH, _MESH):
        scene.line(placed([-depth - post * 1j, -depth + post * 1j]), "#50ffffff")
    scene.line(box(-_NET_DEPTH, post), "#ffffff", 2)


def _regions(scene: Scene, game: Game) -> None:
    width, height = pitch.REGION_WIDTH, pitch.REGION_HEIGHT
    for number in range(pitch.REGIONS):
        x, y = xy(pitch.region_centre(number))
        scene.rect(x - width / 2, y - height / 2, width, height, line="#40ffffff")
        scene.text(x - width / 2 + 12, y - height / 2 + 10, str(number), "#b0ffffff", 10)
    for each in game.players:
        x, y = xy(each.home)
        scene.rect(
            x - width / 4, y - height / 4, width / 2, height / 2, "#30" + _SHIRTS[each.team.colour][1:]
        )


def _spots(scene: Scene, team: Team) -> None:
    for spot, score in zip(team.spots, team.spot_scores, strict=True):
        best = spot == team.support_spot
        scene.circle(*xy(spot), min(max(score * 1.4, 1), 12), _HIGHLIGHT if best else "#50ffffff")


def _targets(scene: Scene, game: Game) -> None:
    for each in game.players:
        if each.target is not None:
            colour = _KEEPER_SHIRTS[each.team.colour]
            scene.line([xy(each.position), xy(each.target)], colour, dashed=True)
            scene.circle(*xy(each.target), 3, line=colour)


def _lines(scene: Scene, game: Game, owners: Owners) -> None:
    if game.flight:
        kind, start, end = game.flight
        scene.line([xy(start), xy(end)], _HIGHLIGHT if kind is Touch.SHOT else "#90ffffff", 2)
    for team in game.teams:
        if supporter := owners.holder_of(team, "supporter"):
            scene.line([xy(game.ball.position), xy(supporter.position)], "#50ffffff", dashed=True)
    for each in game.players:
        if each.marked:
            lane = [xy(game.ball.position), xy(each.marked.position), xy(each.position)]
            scene.line(lane, "#ffb347", 1.5, dashed=True)
