"""Spawns with parameters or a roster's row, playing a row, and drawing a route."""

import json

import pytest

from tests.arena.staging import SAMPLE
from treewright.files import Library
from treewright.files.starter import create_project
from treewright.problems import TreeError
from treewright.simulation import Simulation
from treewright.simulation.settings_check import check_settings
from treewright.worlds import Input
from treewright_samples.arena import INFO

PLAYER = next(spawn for spawn in SAMPLE["spawns"] if spawn["name"] == "Player")


@pytest.fixture
def folder(tmp_path):
    create_project(tmp_path / "demo", "arena")
    return tmp_path / "demo"


def started(folder, *spawns):
    return Simulation(folder, settings={"spawns": [PLAYER, *spawns]})


def rewrite(folder, old, new):
    file = folder / "monsters/monsters.csv"
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def skills_used(run, name, seconds=4):
    before = run.world.summary()["creatures"][name]["skills"]
    run.run(seconds)
    after = run.world.summary()["creatures"][name]["skills"]
    return {skill for skill, count in after.items() if count > before.get(skill, 0)}


def test_a_spawns_params_go_over_its_rows(folder):
    near = {"at": [5.5, 7.5], "row": "monsters/1005"}
    assert skills_used(started(folder, near), "Orc 1", 2) == {"slash"}
    assert skills_used(started(folder, near | {"params": {"skill": "bite"}}), "Orc 1", 2) == {"bite"}


def test_a_running_monster_follows_its_rows_params_and_tree_but_not_a_fault(folder):
    dummy = {"name": "Player", "kind": "player", "at": [6.5, 7.5]}
    ogre = {"name": "Ogre", "row": "monsters/1006", "at": [5.2, 7.5]}
    run = Simulation(folder, settings={"spawns": [dummy, ogre]})
    assert skills_used(run, "Ogre") == {"smash"}
    rewrite(folder, "brawler,smash", "brawler,bite")
    assert run.reload()[1] == []
    assert skills_used(run, "Ogre") == {"bite"}
    rewrite(folder, "boss,monsters/brawler,bite", "boss,monsters/brawler,firebal")
    assert "firebal" in run.reload()[1][0].message
    assert skills_used(run, "Ogre") == {"bite"}
    rewrite(folder, "monsters/brawler,firebal,0%,6,walk", "monsters/caster,,,,")
    assert run.reload()[1] == []
    assert skills_used(run, "Ogre") == {"arrow"}
    assert [actor.tree for actor in run.actors.values()] == ["monsters/caster.bt.json"]


def test_every_row_of_the_sample_soon_fights_the_player_when_played():
    rows = Simulation(INFO.sample).rows()
    assert len(rows) == 12
    for row in rows:
        run = started(INFO.sample)
        assert skills_used(run, run.handle(Input("row", row)).name), row
        assert run.errors == [] and run.world.edited_settings() is None


def test_a_played_row_replaces_the_last_and_a_faulty_one_changes_nothing(folder):
    rewrite(folder, "Zombie,orc", "Zombie,ork")
    run = started(folder)
    for row in ("monsters/1001", "monsters/1003"):
        run.handle(Input("row", row))
    with pytest.raises(TreeError, match='unknown kind "ork"'):
        run.handle(Input("row", "monsters/1007"))
    assert [actor.name for actor in run.actors.values()] == ["Player", "Goblin 1"]


def test_a_dropped_row_and_its_route_are_kept(folder):
    run = started(folder)
    run.handle(Input("control", "tree", "monsters/1003"))
    run.handle(Input("press", "drop", x=20.2, y=1.2))
    for x, y in ((20.5, 1.5), (16.1, 1.9), (17.5, 3.5), (16.5, 5.5), (16.5, 1.5)):
        run.handle(Input("press", "route", x=x, y=y))
    kept = run.world.edited_settings()["spawns"][-1]
    route = [[16.5, 1.5], [16.5, 5.5]]
    assert kept == {"name": "Goblin 1", "at": [20.5, 1.5], "row": "monsters/1003", "route": route}
    for each in (run, started(folder, kept)):
        each.run(3)
        assert abs(each.world.crowd.place(1) - (16.5 + 1.5j)) < 0.5


def test_rows_and_params_of_spawns_are_checked(folder):
    file = folder / "treewright.json"
    project = json.loads(file.read_text(encoding="utf-8"))
    project["settings"]["spawns"] = [
        PLAYER,
        {"row": "monsters/999", "at": [1.5, 1.5]},
        {"row": "monsters/1001", "at": [1.5, 1.5], "params": {"skill": "firebal", "leesh": 3}},
    ]
    file.write_text(json.dumps(project), encoding="utf-8")
    found = {each.field: each.is_error for each in check_settings(Library(folder).project)}
    assert found == {
        "settings.spawns.2.row": True,
        "settings.spawns.3.params.skill": True,
        "settings.spawns.3.params.leesh": False,
    }


def test_a_row_with_no_name_is_called_by_its_roster_and_id(folder):
    rewrite(folder, "1003,Goblin,", "1003,,")
    run = started(folder)
    assert run.handle(Input("row", "monsters/1003")).name == "monsters/1003"
    run.handle(Input("control", "tree", "monsters/1003"))
    run.handle(Input("press", "drop", x=20.2, y=1.2))
    assert run.world.edited_settings()["spawns"][-1]["name"] == "monsters/1003 (2)"
