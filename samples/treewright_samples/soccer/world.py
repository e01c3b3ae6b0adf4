"""The soccer world: a game, and the twelve trees that play it."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import asdict

from treewright.model import TREE_SUFFIX, Json
from treewright.phrases import Phrase, translatable
from treewright.problems import TreeError
from treewright.worlds import Actor, Control, Input, Scene, Stage, World, setting_problem
from treewright_samples.soccer import drawing, pitch
from treewright_samples.soccer.ball import RADIUS as BALL_RADIUS
from treewright_samples.soccer.ball import Ball
from treewright_samples.soccer.game import Game
from treewright_samples.soccer.owners import Owners
from treewright_samples.soccer.settings import DEFAULT_TEAM, NOT_A_FOLDER, SIDES
from treewright_samples.soccer.team import Player, Team

GRAB_RANGE = 14.0

_GOALS = {"Red": translatable("Goal for Red: {score}"), "Blue": translatable("Goal for Blue: {score}")}


class Soccer(World):
    """The settings "red" and "blue" are the folders of the two teams."""

    step_seconds = 1 / pitch.TICKS_PER_SECOND
    size = (pitch.WIDTH, pitch.HEIGHT)

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.folders = {side: stage.project.settings.get(side, DEFAULT_TEAM) for side in SIDES}
        for side, folder in self.folders.items():
            if not isinstance(folder, str):
                raise TreeError(setting_problem(f"settings.{side}", NOT_A_FOLDER))
        self.actors: dict[Team | Player, Actor] = {}
        self._grabbed: Ball | Player | None = None
        self._dragged: tuple[Ball | Player, complex] | None = None
        self._start_match(self.folders)
        self._ground = drawing.empty_pitch(self.game)

    def step(self) -> None:
        game = self.game
        if scorer := game.move_ball():
            self.owners.goal(scorer)
            self.stage.log(Phrase(_GOALS[scorer.colour], score=self._score()))
        self.owners.think()
        game.move_players()
        if self._dragged:
            self._put(*self._dragged)

    def draw(self, scene: Scene) -> None:
        minutes, seconds = divmod(self.game.tick // pitch.TICKS_PER_SECOND, 60)
        red, blue = (posixpath.basename(self.folders[side]) for side in SIDES)
        scene.headline = Phrase(
            "Red ({red})   {score}   Blue ({blue})      {time}",
            red=red,
            score=self._score(),
            blue=blue,
            time=f"{minutes}:{seconds:02}",
        )
        drawing.draw(scene, self._ground, self.game, self.owners, self.actors)

    def controls(self) -> Sequence[Control]:
        teams = self._teams_on_offer()
        labels = {folder: label for label, folder in teams.items()}
        choices = [
            Control(side, "choice", side.title(), labels[self.folders[side]], tuple(teams)) for side in SIDES
        ]
        return [*choices, *drawing.OVERLAYS]

    def handle(self, event: Input) -> None:
        place = complex(event.x, event.y)
        if event.kind == "control" and event.name in SIDES:
            self._change_team(event.name, str(event.value))
        elif event.kind == "press":
            bodies: list[Ball | Player] = [self.game.ball, *self.game.players]
            body = min(bodies, key=lambda body: abs(body.position - place))
            self._grabbed = body if abs(body.position - place) < GRAB_RANGE else None
        elif event.kind == "drag" and self._grabbed:
            self._dragged = (self._grabbed, pitch.clamped(place, BALL_RADIUS))
            self._put(*self._dragged)
        elif event.kind == "release":
            self._grabbed = self._dragged = None

    def summary(self) -> dict[str, Json]:
        red, blue = self.game.sheet.tallies.values()
        sides = {
            side: {"team": self.folders[side], **asdict(tally)}
            for side, tally in zip(SIDES, (red, blue), strict=True)
        }
        # A trial's measures, told from Red's side.
        lead = red.goals - blue.goals
        return {**sides, "won": lead > 0, "lost": lead < 0, "goal_difference": lead}

    def edited_settings(self) -> dict[str, Json] | None:
        saved = self.stage.project.settings
        unchanged = all(saved.get(side, DEFAULT_TEAM) == self.folders[side] for side in SIDES)
        return None if unchanged else saved | self.folders

    def _score(self) -> str:
        return " : ".join(str(tally.goals) for tally in self.game.sheet.tallies.values())

    def _start_match(self, folders: dict[str, str]) -> None:
        """If a tree has errors, raises with the old match untouched."""
        game = Game(self.stage.random)
        owners = Owners(self.stage, game)
        actors: dict[Team | Player, Actor] = {}
        try:
            for side, team in zip(SIDES, game.teams, strict=True):
                cast: list[tuple[Team | Player, str, str]] = [(team, f"{team.colour} team", "team")]
                cast += [(p, p.name, "keeper" if p.is_keeper else "player") for p in team.players]
                shared = self.stage.table({})
                for owner, name, tree in cast:
                    path = posixpath.join(folders[side], tree + TREE_SUFFIX)
                    actors[owner] = self.stage.spawn(name, path, owners.tables[owner], shared=shared)
                    owners.drive(owner, actors[owner].lua)
        except (TreeError, OSError):
            for actor in actors.values():
                self.stage.remove(actor)
            raise
        for actor in self.actors.values():
            self.stage.remove(actor)
        self.game, self.owners, self.actors, self.folders = game, owners, actors, folders
        self._grabbed = self._dragged = None

    def _teams_on_offer(self) -> dict[str, str]:
        """Each team's folder, by its short name."""
        paths = map(posixpath.split, self.stage.trees())
        folders = {folder for folder, name in paths if name == "team" + TREE_SUFFIX} | {
            *self.folders.values()
        }
        return {folder.removeprefix("teams/") or ".": folder for folder in sorted(folders)}

    def _change_team(self, side: str, label: str) -> None:
        folder = self._teams_on_offer().get(label)
        if folder is not None and folder != self.folders[side]:
            try:
                self._start_match(self.folders | {side: folder})
            except (TreeError, OSError) as error:
                self.stage.log(Phrase("{team} cannot play: {error}", team=label, error=error))

    def _put(self, body: Ball | Player, place: complex) -> None:
        if isinstance(body, Ball) or body is self.game.holder:
            self.game.place_ball(place if isinstance(body, Ball) else self.game.ball.position)
        body.place(place)
