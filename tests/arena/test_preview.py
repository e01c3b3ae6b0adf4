"""The user's keys, tools and overlays."""

import json

import pytest

from tests.arena.staging import OPEN, SEALED, Staged, hero, monster, once, spawn
from treewright.simulation import Simulation
from treewright.worlds import Input
from treewright_samples.arena import INFO
from treewright_samples.arena.drawing import OVERLAYS


def test_keys_take_the_player_from_the_autopilot_for_a_while():
    arena = Staged(spawn("Hero", "player", 15, 6, "player", route=[[28, 6]]), player="Hero").run(0.5)
    arena.sim.handle(Input("key", "left", True))
    assert arena.run(2).place("Hero").real < 10
    arena.sim.handle(Input("key", "left", False))
    rested = arena.run(1).place("Hero")
    assert arena.run(1).place("Hero") == rested
    assert arena.run(3).place("Hero").real > rested.real + 2


def test_with_no_autopilot_the_player_only_does_as_told():
    arena = Staged(spawn("Hero", "player", 5, 6, "player"), monster(13, 6), player="Hero")
    arena.sim.handle(Input("control", "autopilot", False))
    assert arena.run(1).place("Hero") == 5 + 6j
    arena.click("send", 11.8, 6)
    assert arena.run(6).hp() == 100
    arena.sim.handle(Input("key", "space", True))
    arena.sim.handle(Input("key", "space", False))
    assert arena.run(2).hp() == 82


def test_a_drawn_wall_cuts_a_path_and_erasing_opens_it():
    tree = {"type": "go_to", "args": {"place": {"lua": "{x = 20, y = 6}"}}}
    arena = Staged(monster(5, 6, tree)).run(0.5)
    arena.click("wall", 10.5, 0.2)
    arena.click("wall", 10.5, 12.9, "drag")
    assert arena.world.edited_settings()["map"] == SEALED
    assert arena.run(0.5).events("move_failed")[0].data.reason == "unreachable"
    arena.click("erase", 10.5, 1.5)
    arena.until(lambda: arena.events("arrived"), 8)


def test_a_wall_buries_nothing():
    arena = Staged(
        monster(5.5, 6.5, once("self:move_to({9.5, 6.5})"), route=[[2.5, 2.5]]), packs=[{"at": [1, 1]}]
    )
    arena.run(3)
    for x, y in [(5.5, 6.5), (9.5, 6.5), (2.5, 2.5), (1.5, 1.5), (-4, 3), (float("nan"), 1)]:
        arena.click("wall", x, y)
    assert arena.world.crowd.terrain.rows() == OPEN
    assert arena.world.edited_settings() is None


def test_dropped_and_removed_monsters_are_in_the_settings_which_open_again():
    sim = Simulation(INFO.sample)
    sim.handle(Input("control", "kind", "wolf"))
    sim.handle(Input("control", "tree", "archer.bt.json"))
    sim.handle(Input("press", "drop", x=7.2, y=5.9))
    sim.handle(Input("press", "remove", x=13.5, y=17.5))
    sim.handle(Input("press", "give", x=22.5, y=14.5))
    sim.run(1)
    settings = json.loads(json.dumps(sim.world.edited_settings()))
    assert settings["spawns"][-1] == {
        "name": "Wolf 1",
        "kind": "wolf",
        "at": [7.5, 5.5],
        "tree": "archer.bt.json",
    }
    for run in (sim, Simulation(INFO.sample, settings=settings)):
        trees = {actor.name: actor.tree for actor in run.actors.values()}
        assert trees["Wolf 1"] == trees["Boss"] == "archer.bt.json"
        assert "Hunter" not in trees
        assert not run.errors


def test_a_bad_drop_or_tree_is_explained():
    arena = Staged(monster(5, 6), hero(2, 2), rows=SEALED, player="Hero")
    before = arena.actor()
    arena.click("drop", 10.2, 3)
    arena.click("remove", 2, 2)
    arena.sim.handle(Input("control", "tree", "gone.bt.json"))
    arena.click("give", 5, 6)
    assert arena.log[:2] == [
        "Cannot drop a monster at (10.5, 3.5): it is inside a wall",
        "The player cannot be removed",
    ]
    assert arena.log[2].startswith("Monster cannot run gone.bt.json")
    assert arena.actor() is before


def test_the_hurt_and_noise_tools():
    arena = Staged(monster(5, 6))
    arena.click("hurt", 5.2, 6)
    arena.click("noise", 9, 6)
    assert arena.run(0.3).hp() == 65
    assert (arena.events("heard")[0].data.x, arena.events("heard")[0].data.who) == (9, None)


@pytest.mark.parametrize("overlay", [control.name for control in OVERLAYS])
def test_each_overlay_adds_to_the_picture(overlay):
    guard = spawn("Guard", "guard", 5, 6, "guard", route=[[9, 6], [5, 6]])
    arena = Staged(guard, hero(10, 6, once("self:make_noise(3)"))).run(0.3)
    plain, overlaid = arena.sim.draw().shapes, arena.sim.draw([overlay]).shapes
    assert len(overlaid) > len(plain)
    assert json.loads(json.dumps(overlaid, allow_nan=False)) == overlaid


def test_a_cone_ends_at_the_wall():
    shapes = Staged(monster(7, 6), rows=SEALED).sim.draw(["cones"]).shapes
    (cone,) = [shape[1] for shape in shapes if shape[0] == "polygon"]
    assert max(cone[::2]) == 10


def test_the_map_is_drawn_again_only_when_a_wall_changes():
    arena = Staged(monster(2, 2))

    def layers():
        return [shape[1] for shape in arena.sim.draw().shapes if shape[0] == "layer"]

    floor, walls = layers()
    arena.run(0.1)
    assert layers()[0] is floor and layers()[1] is walls
    arena.click("wall", 8.5, 8.5)
    assert len(layers()[1]) > len(walls)


def test_a_crowd_is_drawn_in_a_few_shapes():
    crowd = [{"kind": "guard", "tree": "guard", "at": [n % 25 + 1.5, n // 25 * 2 + 1.5]} for n in range(100)]
    packs = [{"at": [n % 25 + 1.5, 12.5]} for n in range(50)]
    arena = Staged(*crowd, hero(12, 9), packs=packs).run(1)
    assert len(arena.sim.draw(["labels", "cones"]).shapes) < 10
