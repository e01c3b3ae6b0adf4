import re
import shutil

import pytest

from tests.checkout import manual_page
from tests.soccer.situations import LIBRARY, Situation, edit_node, simulation
from treewright.checks import check_bundle
from treewright.files import dump_project, dump_tree, read_text
from treewright.simulation import Simulation
from treewright.worlds import Input
from treewright_samples.soccer import INFO, drawing

OVERLAYS = [control.name for control in drawing.OVERLAYS]


@pytest.fixture
def project(tmp_path):
    shutil.copytree(INFO.sample, tmp_path / "足球")
    shutil.copytree(INFO.sample / "teams/classic", tmp_path / "足球/teams/mine")
    return tmp_path / "足球"


def places(match):
    game = match.world.game
    return [body.position for body in (game.ball, *game.players)]


def test_the_sample_is_canonical_and_has_no_warnings():
    assert dump_project(LIBRARY.project) == read_text(INFO.sample / "treewright.json")
    for path in LIBRARY.tree_paths():
        assert dump_tree(LIBRARY.tree(path)) == read_text(path)
        assert check_bundle(LIBRARY.bundle(path)) == []


def test_every_declared_member_exists():
    play = Situation()
    play.game.take_control(play["Red 2"])
    player, team = play.world.owners.tables[play["Red 2"]], play.team_table("Red")
    members = INFO.owner.fields | INFO.owner.methods
    absent = {name for name in members if player[name] is None and team[name] is None}
    assert absent == {"receiver", "supporter", "marker"}


def test_the_manual_lists_the_whole_interface():
    manual = manual_page("soccer.md")
    names = [*INFO.owner.fields, *INFO.owner.methods, *INFO.events]
    assert [name for name in names if not re.search(f"`{name}[`(]", manual)] == []


def test_a_goal_is_announced_until_the_kick_off():
    play = Situation()

    def announced():
        return any("GOAL!" in shape for shape in play.simulation.draw().shapes)

    assert not any("GOAL!" in shape for shape in simulation().draw().shapes)
    play.free("ball", 679 + 200j)
    play["ball"].velocity = 3
    play.until(announced, 3)
    play.game.play_on()
    assert not announced()


def test_a_seed_repeats_whether_or_not_it_is_drawn():
    plain, drawn, other = (simulation("states", "marking", seed) for seed in (4, 4, 5))
    plain.run(8)
    other.run(8)
    for _ in range(80):
        drawn.step(6)
        scene = drawn.draw(OVERLAYS)
    assert places(plain) == places(drawn) != places(other)
    assert "Red (states)" in scene.headline and scene.headline.endswith("0:08")


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_each_overlay_draws_something(overlay):
    match = simulation()
    match.run(3)
    assert len(match.draw([overlay]).shapes) > len(match.draw().shapes)


@pytest.mark.parametrize("name", ["ball", "Blue 4"])
def test_what_is_dragged_stays_under_the_pointer_and_on_the_pitch(name):
    play = Situation()
    play.free(name, 500 + 300j)
    for kind, x, y in [("press", 503, 300), ("drag", 400, 900)]:
        play.simulation.handle(Input(kind, x=x, y=y))
    play.step(20)
    assert play[name].position == 400 + 375j
    play.simulation.handle(Input("release", x=400, y=900))
    play.free(name, 500 + 300j)
    play.step()
    assert abs(play[name].position - (500 + 300j)) < 2


def test_a_copied_team_is_offered_and_plays_its_own_subtrees(project):
    edit_node(project / "teams/mine/play_ball.bt.json", "chase", name="My chase")
    match = Simulation(project, settings={"blue": "teams/mine"})
    assert match.world.controls()[0].choices == ("classic", "marking", "mine", "states")
    assert match.world.edited_settings() is None
    match.handle(Input("control", "red", "mine"))
    match.step(10)
    assert len(match.actors) == 12
    assert "My chase" in [match.running_leaf(actor) for actor in match.actors.values()]
    assert match.world.edited_settings() == {"red": "teams/mine", "blue": "teams/mine"}


def test_choosing_a_broken_team_leaves_the_match_running(project):
    (project / "teams/mine/player.bt.json").unlink()
    match = Simulation(project)
    match.handle(Input("control", "blue", "mine"))
    match.step(5)
    assert "player.bt.json" in match.logs[-1][1]
    assert (len(match.actors), match.world.folders["blue"], match.errors) == (12, "teams/marking", [])


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ("self:seek(nil)", "a point"),
        ("self:arrive({x = 0/0, y = 1})", "but got x = nan, y = 1"),
        ("self:seek(self.team)", "but got x = nil, y = nil"),
        ("self:is_threatened({})", "but got a table"),
        ("self:kick(self.ball, 'hard')", "a number"),
        ("self:tell(self.team.receiver, 'wait')", "a player or a team"),
        ("self.stand()", "a player before the colon"),
        ("self.team:set_homes({1, 2, 3, 4, 18})", "five regions"),
    ],
)
def test_a_wrong_argument_is_the_scripts_error(project, script, wanted):
    edit_node(project / "teams/mine/keeper.bt.json", "tend_goal", on_enter=script)
    match = Simulation(project, settings={"red": "teams/mine"})
    match.step(2)
    assert [(error.id, wanted in error.message) for error in match.errors] == [("tend_goal", True)]


@pytest.mark.parametrize(
    ("scorers", "measures"),
    [([], (False, False, 0)), (["Red"], (True, False, 1)), (["Blue", "Blue"], (False, True, -2))],
)
def test_a_trials_measures_are_told_from_reds_side(project, scorers, measures):
    world = Simulation(project).world
    for colour in scorers:
        world.game.sheet.goal(colour)
    summary = world.summary()
    assert (summary["won"], summary["lost"], summary["goal_difference"]) == measures
