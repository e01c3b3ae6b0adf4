"""The sample project as a whole, and projects with mistakes in them."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.arena.staging import KINDS, SAMPLE, SEALED, Staged, hero, monster, script, spawn
from tests.checkout import blocks, manual_page
from treewright.checks import check_bundle
from treewright.enums import resolved
from treewright.files import Library, dump_project, dump_tree, parse_json, read_project, save_project
from treewright.problems import TreeError
from treewright.simulation import Simulation
from treewright_editor.cli.main import main
from treewright_samples.arena import INFO
from treewright_samples.arena.drawing import OVERLAYS
from treewright_samples.arena.settings import read_settings

LIBRARY = Library(INFO.sample)


@pytest.mark.parametrize("path", LIBRARY.tree_paths(), ids=LIBRARY.key)
def test_each_tree_is_sound_canonical_and_explained(path):
    tree = LIBRARY.tree(path)
    assert check_bundle(LIBRARY.bundle(path)) == []
    assert dump_tree(tree) == path.read_text(encoding="utf-8")
    assert tree.note
    assert all(node.name for node in tree.walk())


def test_the_project_is_canonical_and_offers_every_skill():
    assert dump_project(LIBRARY.project) == (INFO.sample / "treewright.json").read_text(encoding="utf-8")
    for name in ("use_skill", "can_use"):
        skill = resolved(LIBRARY.project.types[name].args["skill"], LIBRARY.project)
        assert skill.choices == tuple(SAMPLE["skills"])


def test_knowing_of_the_arena_imports_nothing_heavy():
    code = "import sys, treewright_samples.arena; print({'numpy', 'networkx', 'lupa'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"


def test_the_owner_is_as_declared():
    arena = Staged(
        monster(5, 6, script("self:use_skill()"), leader="Friend"), monster(5, 8, name="Friend"), hero(6, 6)
    )
    arena.hurt("Friend", 1)
    owner = arena.run(0.2).owner()
    assert set(owner.keys()) == set(INFO.owner.fields)
    methods = arena.sim.lua("return getmetatable((select(2, ...))).__index", "test", owner)
    assert set(methods.keys()) == set(INFO.owner.methods)


@pytest.mark.parametrize("seed", range(3))
def test_the_guard_shows_its_whole_story_in_the_first_seconds(seed):
    sim = Simulation(INFO.sample, seed)
    sim.run(12)
    log = iter(text for _, text in sim.logs)
    for line in [
        'starts "Walk the route"',
        "spots Player",
        'starts "Chase"',
        "uses slash on Player",
        'starts "Run away"',
    ]:
        assert f"Guard {line}" in log
    assert not sim.errors


def test_a_seed_repeats_on_any_lua_whatever_is_drawn():
    def play(seed, lua, overlays=None):
        sim = Simulation(INFO.sample, seed, lua=lua)
        for _ in range(15):
            sim.run(1)
            if overlays:
                sim.draw(overlays, selected=1)
        assert not sim.errors
        return list(sim.logs), sim.world.crowd.position.round(6).tolist()

    first = play(3, "5.4")
    assert play(3, "5.1", [control.name for control in OVERLAYS]) == first
    assert play(3, "jit") == first
    assert play(4, "5.4") != first


def test_more_thinkers_than_one_batch_all_think():
    crowd = [{"kind": "guard", "tree": "guard", "at": [n % 40 * 2 + 1, n // 40 * 2 + 1]} for n in range(1300)]
    arena = Staged(*crowd, rows=["." * 80] * 70, lua="jit").run(0.1)
    assert all(actor.lua.now > 0 for actor in arena.sim.actors.values())
    assert "creatures" not in arena.world.summary()


def test_one_monsters_error_is_reported_and_stops_nobody_else():
    arena = Staged(monster(2, 2, script("error('boom')")), spawn("Guard", "guard", 5, 6, "guard"), hero(9, 6))
    arena.sim.run(3)
    assert [(failure.agent_name, "boom" in failure.message) for failure in arena.sim.errors] == [
        ("Monster", True)
    ]
    assert arena.hp("Hero") < 1000


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("self:move_to('home', 'fly')", 'pace must be "walk" or "run", not fly'),
        ("self:turn(0/0)", "degrees must be a finite number"),
        ("self:make_noise(-1)", "radius must be a finite number"),
        ("self:tell(self, 5)", "an event's name must be text"),
        ("local turn = self.turn; turn(90)", "called with a colon"),
    ],
)
def test_a_misused_method_is_the_scripts_error(source, message):
    arena = Staged(monster(2, 2, script(source)))
    arena.sim.run(0.2)
    assert message in arena.sim.errors[0].message


def test_huge_distances_and_overwritten_fields_do_no_harm():
    source = """self:make_noise(1e308)
        self:tell_friends('help', nil, 0, 1e308); self:random_near(self, 1e308)
        self:away_from({1e308, -1e308}, 1e308); self:face({1.7e308, 1.7e308}); self:turn(1e308)
        self.hp, self.x, self.home, self.memory = nil, nil, nil, nil"""
    arena = Staged(monster(2, 2, script(source)), monster(9, 2, name="Friend"), hero(25, 6)).run(0.5)
    assert arena.events("help", of="Friend")
    assert arena.events("heard", of="Hero")
    assert abs(arena.world.crowd.heading[0]) == pytest.approx(1)


@pytest.mark.parametrize(
    "source",
    [
        "table.insert(self.memory, { x = 1, y = 2 })",
        "self.memory[1] = true",
        "if self.target then self.target.x, self.target.who = nil, nil end",
    ],
)
def test_a_script_that_damages_its_memory_is_named_and_stops_nobody_else(source):
    arena = Staged(monster(2, 2, script(source)), hero(4, 2, script("self:move_to({ 4, 5 })")))
    arena.run(2).sim.draw(frozenset({"memory"}), None)
    assert sum(line.startswith("Monster loses its memory") for line in arena.log) == 1
    assert arena.events("arrived", of="Hero")


def test_a_field_that_hides_a_method_does_not_break_dying():
    arena = Staged(monster(2, 2, script("self.forget, self.stop_moving = true, true"))).run(0.2)
    arena.hurt("Monster", 1000)
    assert arena.run(2.5).events("respawned")


def test_messages_hold_no_addresses():
    arena = Staged(monster(2, 2, script("self:say({})"))).run(0.1)
    assert arena.log == ['Monster says "a table"']


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"spawns": [{"name": "Bob", "kind": "plain", "at": [10.5, 3]}]},
         'spawns.1.at: error: the spawn of "Bob" at (10.5, 3) is inside a wall'),
        ({"spawns": [{"kind": "plain", "at": [1, 1], "route": [[99, 1]]}]}, "at (99, 1) is outside the map"),
        ({"spawns": [{"kind": "wolff", "at": [1, 1]}]}, 'unknown kind "wolff"; did you mean "wolf"?'),
        ({"spawns": [{"kind": "wolf"}]}, '"at" is missing'),
        ({"spawns": [{"kind": "wolf", "at": [1, float("inf")]}]}, "must be [x, y]"),
        ({"spawns": [{"name": "A", "kind": "wolf", "at": [1, 1]}] * 2}, 'also named "A"'),
        ({"spawns": [{"kind": "wolf", "at": [1, 1], "leader": "Nobody"}]}, 'unknown creature "Nobody"'),
        ({"packs": [{"at": [10, 1]}]}, "the health pack at (10, 1) is inside a wall"),
        ({"map": ["...", ".."]}, "map.2: error: has 2 tiles"),
        ({"map": [".x."]}, '"x" is neither'),
        ({"map": []}, "must be from 1 to"),
        ({"map": "..."}, "must be a list"),
        ({"skills": {"poke": {"rnage": 1}}}, 'unknown key "rnage"; did you mean "range"?'),
        ({"skills": {}}, 'kinds.player.attack: error: unknown skill "sword"'),
        ({"kinds": {"bat": {"speed": 99}}}, "must be a number from 0 to 8, not 99"),
        ({"kinds": {"bat": {"hp": True}}}, "must be a number, not true"),
        ({"kinds": {"bat": {"colour": "red"}}}, 'must be "#rrggbb"'),
        ({"regions": {"pit": {"at": [1, 1], "size": [0, 2]}}}, "cover at least one tile"),
        ({"player": "Me"}, 'unknown creature "Me"'),
    ],
)  # fmt: skip
def test_bad_settings_are_named(settings, message):
    with pytest.raises(TreeError, match=re.escape(message)):
        read_settings({"map": SEALED, "kinds": KINDS, "skills": SAMPLE["skills"]} | settings)


def with_bindings(folder):
    """The sample, with its follower bound by the arena instead of read from a node file."""
    project = read_project(shutil.copytree(INFO.sample, folder))[0]
    project.types["follow_base"] = Library(folder).project.node_type("follow_base")
    project.nodes, project.settings["bindings"] = (), "lib/follower.lua"
    save_project(project)
    return (folder / "nodes/follower.lua").rename(folder / "lib/follower.lua")


def test_a_follower_that_the_arena_binds_runs(tmp_path, capsys):
    bindings = with_bindings(tmp_path / "arena")
    bindings.write_text("return { follow_base = function() error('bound here') end }", encoding="utf-8")
    assert main(["run", str(tmp_path / "arena"), "--seconds", "1"]) != 0
    assert "bound here" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "has no file"), ("return {", "follower.lua:1"), ("return 3", "must return a table")],
)
def test_bad_bindings_are_named(tmp_path, text, message):
    bindings = with_bindings(tmp_path / "竞技场")
    bindings.unlink()
    if text:
        bindings.write_text(text, encoding="utf-8")
    with pytest.raises(TreeError, match=f"settings.bindings.*{message}"):
        Simulation(tmp_path / "竞技场")


def test_an_arena_with_no_settings_is_an_empty_room(tmp_path):
    (tmp_path / "treewright.json").write_text('{"format": "treewright-project/1", "world": "arena"}', "utf-8")
    sim = Simulation(tmp_path)
    sim.run(0.2)
    assert sim.draw([control.name for control in OVERLAYS]).headline == "0 creatures"


def test_the_manual_lists_the_whole_interface_and_its_settings_run():
    manual = manual_page("arena.md")
    names = [*INFO.owner.fields, *INFO.owner.methods, *INFO.events, *LIBRARY.project.types]
    assert [name for name in names if not re.search(f"`{name}[`(]", manual)] == []
    settings = parse_json(blocks("arena.md", "json")[0])
    sim = Simulation(INFO.sample, settings=settings)
    sim.run(8)
    assert sim.world.summary()["creatures"]["Rat"]["damage"] > 0
