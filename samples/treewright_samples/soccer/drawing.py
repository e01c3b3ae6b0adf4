"""Draws the game, and the overlays that explain it."""

from __future__ import annotations

from cmath import phase
from collections.abc import Mapping

from treewright.worlds import Actor, Control, Scene, Stage
from treewright_samples.soccer import ball, pitch, player
from treewright_samples.soccer.game import Game
from treewright_samples.soccer.owners import Owners
from treewright_samples.soccer.player import Player
from treewright_samples.soccer.scoresheet import Touch
from treewright_samples.soccer.team import Team

OVERLAYS = (
    Control("regions", "overlay", "Regions"),
    Control("spots", "overlay", "Support spots"),
    Control("targets", "overlay", "Steering targets"),
    Control("lines", "overlay", "Pass and marking lines", True),
    Control("nodes", "overlay", "Running nodes", True),
)

_CHALK = "#c0ffffff"
_SHIRTS = {"Red": "#e5484d", "Blue": "#4c9aff"}
_KEEPER_SHIRTS = {"Red": "#ff9e80", "Blue": "#9fe0ff"}
_HIGHLIGHT = "#ffe066"


def draw(
    scene: Scene, game: Game, owners: Owners, actors: Mapping[Team | Player, Actor], stage: Stage
) -> None:
    _pitch(scene, game)
    if "regions" in scene.overlays:
        _regions(scene, game)
    if "spots" in scene.overlays and game.controller:
        _spots(scene, game.controller.team)
    if "targets" in scene.overlays:
        _targets(scene, game)
    if "lines" in scene.overlays:
        _lines(scene, game, owners)
    if game.controller:
        scene.circle(*_xy(game.controller.position), player.RADIUS + 3, line=_HIGHLIGHT)
    for team in game.teams:
        for group, shirts in ((team.players[:1], _KEEPER_SHIRTS), (team.players[1:], _SHIRTS)):
            scene.bodies(
                [actors[each].id for each in group],
                [each.position.real for each in group],
                [each.position.imag for each in group],
                [
                    phase(game.ball.position - each.position if each.is_keeper else each.heading)
                    for each in group
                ],
                player.RADIUS,
                shirts[team.colour],
            )
        # The coach stands on the touchline, so that the team's tree can be watched by a click too.
        coach = team.own_way_round(complex(pitch.CENTRE.real - 40, pitch.BOTTOM + 10))
        scene.bodies([actors[team].id], [coach.real], [coach.imag], [phase(-1j)], 7, _SHIRTS[team.colour])
        if "nodes" in scene.overlays:
            scene.text(*_xy(coach - 80 * team.direction), stage.running_leaf(actors[team]), size=10)
            for each in team.players:
                scene.text(*_xy(_label_place(each)), stage.running_leaf(actors[each]), size=10)
    scene.circle(*_xy(game.ball.position), ball.RADIUS, "#ffffff", "#1b1e24")


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _label_place(each: Player) -> complex:
    """Red's above and Blue's below, so that two who contest the ball can both be read."""
    return pitch.clamped(each.position, 22).real + 1j * (each.position.imag - 20 * each.team.direction)


def _pitch(scene: Scene, game: Game) -> None:
    left, top, width, height = pitch.LEFT, pitch.TOP, pitch.RIGHT - pitch.LEFT, pitch.BOTTOM - pitch.TOP
    scene.rect(0, 0, pitch.WIDTH, pitch.HEIGHT, "#1d4d2f")
    scene.rect(left, top, width, height, "#2b6e42")
    for stripe in range(0, 12, 2):
        scene.rect(left + stripe * width / 12, top, width / 12, height, "#2f7647")
    scene.rect(left, top, width, height, line=_CHALK)
    scene.line([(pitch.CENTRE.real, top), (pitch.CENTRE.real, pitch.BOTTOM)], _CHALK)
    scene.circle(*_xy(pitch.CENTRE), 55, line=_CHALK)
    scene.circle(*_xy(pitch.CENTRE), 2, _CHALK)
    mouth = pitch.GOAL_BOTTOM - pitch.GOAL_TOP
    for team in game.teams:
        line = team.goal.real
        scene.rect(min(line, line + 80 * team.direction), pitch.GOAL_TOP - 45, 80, mouth + 90, line=_CHALK)
        net = "#70" + _SHIRTS[team.colour][1:]
        scene.rect(min(line, line - 14 * team.direction), pitch.GOAL_TOP, 14, mouth, net, "#ffffff")


def _regions(scene: Scene, game: Game) -> None:
    width, height = pitch.REGION_WIDTH, pitch.REGION_HEIGHT
    for number in range(pitch.REGIONS):
        x, y = _xy(pitch.region_centre(number))
        scene.rect(x - width / 2, y - height / 2, width, height, line="#40ffffff")
        scene.text(x - width / 2 + 12, y - height / 2 + 10, str(number), "#b0ffffff", 10)
    for each in game.players:
        x, y = _xy(each.home)
        scene.rect(
            x - width / 4, y - height / 4, width / 2, height / 2, "#30" + _SHIRTS[each.team.colour][1:]
        )


def _spots(scene: Scene, team: Team) -> None:
    for spot, score in zip(team.spots, team.spot_scores, strict=True):
        best = spot == team.support_spot
        scene.circle(*_xy(spot), min(max(score * 1.4, 1), 12), _HIGHLIGHT if best else "#50ffffff")


def _targets(scene: Scene, game: Game) -> None:
    for each in game.players:
        if each.target is not None:
            colour = _KEEPER_SHIRTS[each.team.colour]
            scene.line([_xy(each.position), _xy(each.target)], colour, dashed=True)
            scene.circle(*_xy(each.target), 3, line=colour)


def _lines(scene: Scene, game: Game, owners: Owners) -> None:
    if game.flight:
        kind, start, end = game.flight
        scene.line([_xy(start), _xy(end)], _HIGHLIGHT if kind is Touch.SHOT else "#90ffffff", 2)
    for team in game.teams:
        if supporter := owners.holder_of(team, "supporter"):
            scene.line([_xy(game.ball.position), _xy(supporter.position)], "#50ffffff", dashed=True)
    for each in game.players:
        if each.marked:
            lane = [_xy(game.ball.position), _xy(each.marked.position), _xy(each.position)]
            scene.line(lane, "#ffb347", 1.5, dashed=True)
