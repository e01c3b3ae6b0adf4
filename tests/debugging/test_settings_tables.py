"""The forms and tables of a world's declared settings."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.debugging.desk import Desk
from tests.shell.window import make_window
from treewright.enums import enum_values
from treewright.files import Library
from treewright.refactoring import rename_parameter
from treewright.simulation import Simulation
from treewright.simulation.settings_check import inspect_settings
from treewright_editor.document.renames import read_sources
from treewright_editor.panels.docked import Panels
from treewright_editor.panels.search.refactor import Refactor

POND = """
from treewright.worlds import ArgSpec, Table, World

class Pond(World):
    declared_settings = {
        "current": ArgSpec("number", default=1, minimum=0),
        "species": Table({"speed": ArgSpec("number", default=100)}, named=True),
        "fish": Table({"species": ArgSpec("choice", enum="species"), "at": ArgSpec("point", required=True)}),
    }
    def step(self): pass
    def draw(self, scene): pass
"""


@pytest.fixture
def desk(qtbot, private_home, tmp_path):
    desk = Desk(qtbot, make_window(qtbot, ["canvas", "panels", "preview", "debugger"]))
    desk.shell.open_sample("arena", tmp_path / "demo")
    qtbot.waitUntil(lambda: bool(desk.shell.world_check.declared))
    return desk


@pytest.fixture
def window(desk):
    desk.shell.commands.run("world.settings")
    return desk.shell.findChild(Panels).project_settings.world_window


def paste(window, name, row, title, text):
    table, grid = window.tables[name]
    grid.go_to(row, [column.title for column in table.columns()].index(title))
    QApplication.clipboard().setText(text)
    grid.view.paste()


def test_pasted_skills_are_in_every_drop_down_and_undo_takes_them_back(desk, window):
    workspace = desk.shell.workspace
    window.tables["skills"][1].view.add_row()
    paste(window, "skills", 10, "Name", "sting\t2\nspit\t5")
    assert list(workspace.project.settings["skills"].items())[-2:] == [
        ("sting", {"range": 2}),
        ("spit", {"range": 5}),
    ]
    kinds = window.tables["kinds"][0]
    attack = [place.key for place in kinds.places].index("attack")
    assert "spit" in enum_values(workspace.project, "skill") and "spit" in kinds.cell(0, attack).choices
    workspace.undo()
    assert list(workspace.project.settings["skills"])[-1] == "new_1"


def test_renames_follow_into_settings_trees_and_rosters(desk, window):
    workspace = desk.shell.workspace
    paste(window, "spawns", 10, "skill", "bite")
    paste(window, "skills", 2, "Name", "nip")
    paste(window, "kinds", 9, "Name", "brute")
    paste(window, "kinds", 1, "Name", "watchman")
    paste(window, "spawns", 7, "Name", "Ranger")
    settings = workspace.project.settings
    assert settings["kinds"]["wolf"]["attack"] == "nip" and settings["spawns"][10]["params"] == {
        "skill": "nip"
    }
    assert (settings["spawns"][0]["kind"], settings["spawns"][8]["leader"]) == ("watchman", "Ranger")
    desk.shell.commands.run("file.save_all")
    run = Simulation(workspace.folder)
    assert (
        run.row("monsters/1001").params["skill"] == "nip"
        and run.row("monsters/1005").cells["kind"] == "brute"
    )


def test_points_are_read_and_faults_are_marked_on_their_cells(desk, window, qtbot):
    paste(window, "spawns", 0, "Route", "1.5, 1.5; 0 0")
    paste(window, "spawns", 0, "At", "over there")
    spawn = desk.shell.workspace.project.settings["spawns"][0]
    assert (spawn["at"], spawn["route"]) == ([6.5, 1.5], [[1.5, 1.5], [0, 0]])
    table, grid = window.tables["spawns"]
    assert "not a number" in grid.message.text()
    qtbot.waitUntil(lambda: "inside a wall" in table.cell(*table.cell_at("settings.spawns.1.route")).fault)


def test_playing_a_row_watches_it(desk, qtbot):
    desk.runner.play_row("monsters", 2001)
    session = desk.runner.session
    qtbot.waitUntil(lambda: bool(session.info) and session.info.name == "Goblin archer 1", timeout=30_000)
    assert session.playing


def test_an_own_worlds_declarations_are_checked_and_give_defaults(tmp_path):
    def project(**settings):
        data = {"format": "treewright-project/1", "world": "pond.py:Pond", "settings": settings}
        (tmp_path / "treewright.json").write_text(json.dumps(data), encoding="utf-8")
        return Library(tmp_path).project

    (tmp_path / "pond.py").write_text(POND, encoding="utf-8")
    faulty = project(current=-1, species={"carp": {}}, fish=[{"species": "crap", "at": [1]}, {}])
    problems, declared = inspect_settings(faulty, trust=True)
    assert list(declared) == ["current", "species", "fish"]
    places = ["current", "fish.1.species", "fish.1.at", "fish.2.at"]
    assert [each.field for each in problems] == [f"settings.{place}" for place in places]
    project(species={"carp": {}})
    pond = Simulation(tmp_path, trust=True).world
    assert [pond.setting(name) for name in declared] == [1, {"carp": {"speed": 100}}, []]


def test_a_renamed_skill_is_listed_where_a_module_has_it_as_a_key_or_in_a_rule(desk):
    shell, hits = desk.shell, []
    refactor = Refactor(shell, lambda _, find: hits.extend(find(read_sources(shell.workspace)[0])))
    refactor.rename_setting(shell.world_check.declared, "skills", "fireball", "flame")
    assert [hit.line for hit in hits if hit.file == "lib/tactics.lua"] == [9, 16, 17, 18]
    assert "may still mean “fireball”" in shell.toast.text()


def test_a_renamed_parameter_is_rewritten_in_the_spawns_that_run_its_tree(desk):
    workspace = desk.shell.workspace
    caster = "monsters/caster.bt.json"
    runs = [{"tree": caster}, {"tree": "mage"}, {"row": "monsters/2003"}, {"row": "monsters/1001"}]
    sources = read_sources(workspace)[0]
    sources.project.drivers = {"mage": caster}
    sources.project.settings = {"spawns": [each | {"params": {"skill": "bite"}} for each in runs]}
    changes = rename_parameter(sources, caster, "skill", "spell", desk.shell.world_check.declared)
    spawns = changes.get(sources.project_holder, "settings")["spawns"]
    assert [each["params"] for each in spawns] == [{"spell": "bite"}] * 3 + [{"skill": "bite"}]


def test_the_editor_renames_a_spawns_parameter(desk, window):
    workspace = desk.shell.workspace
    paste(window, "spawns", 10, "skill", "bite")
    row = Simulation(workspace.folder).row(workspace.project.settings["spawns"][10]["row"])
    desk.shell.open_path(workspace.folder / row.tree)
    Refactor(desk.shell, lambda *_: None).rename_parameter("skill", "move")
    assert workspace.project.settings["spawns"][10]["params"] == {"move": "bite"}


def test_close_and_escape_close_the_window_but_a_cell_takes_escape_first(window):
    window.close_button.click()
    assert not window.isVisible()
    window.open_at("settings.spawns.1.name")
    view = window.tables["spawns"][1].view
    view.edit(view.currentIndex())
    QTest.keyClick(view.indexWidget(view.currentIndex()), Qt.Key.Key_Escape)
    assert window.isVisible()
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert not window.isVisible()
