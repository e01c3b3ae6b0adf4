"""Choosing teams in the window."""

import pytest

from tests.debugging.desk import Desk
from tests.shell.window import make_window
from treewright.files.starter import create_project


@pytest.fixture
def desk(qtbot, private_home, tmp_path):
    """A match in which Red has been changed from classic to states, while its keeper was watched."""
    create_project(tmp_path / "soccer", "soccer")
    desk = Desk(qtbot, make_window(qtbot, ["canvas", "preview", "debugger"]))
    desk.open(tmp_path / "soccer/teams/classic/keeper.bt.json").start().step(3)
    desk.until(lambda: desk.preview.world_bar.settings)
    desk.choose(desk.preview.world_bar.settings["red"], "states")
    desk.until(lambda: "Red (states)" in desk.scene()["headline"])
    return desk


def test_a_change_of_team_keeps_the_watched_player_and_lists_the_living_first(desk):
    desk.until(lambda: desk.session.info.tree == "teams/states/keeper.bt.json")
    assert desk.session.info.name == "Red keeper"
    assert desk.shell.document.path.parent.name == "states"
    listed = desk.agents.model
    desk.until(lambda: listed.rowCount() == 24)
    assert [agent.gone for agent in listed.agents] == [False] * 12 + [True] * 12


def test_reset_keeps_the_chosen_teams_and_the_offer_to_save_them(desk):
    desk.step(3).await_message("state", lambda: desk.command("run.reset"))
    assert desk.session.frame == 0
    assert "Red (states)" in desk.scene()["headline"]
    desk.until(lambda: (desk.runner.world_changes.edited or {}).get("red") == "teams/states")
    desk.step(3).until(lambda: desk.session.tick)
    assert (desk.session.info.name, desk.session.info.gone) == ("Red keeper", False)
