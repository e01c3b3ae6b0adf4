"""A world's settings are checked, and changing them loses nothing of a run's own changes."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.debugging.desk import Desk
from tests.debugging.runs import node, write_tree
from tests.shell.gestures import click
from tests.shell.window import make_window
from treewright.files import Library
from treewright.files.starter import create_project
from treewright.problems import TreeError
from treewright.simulation import Simulation
from treewright_editor.cli.main import main
from treewright_editor.debugger.scenario import ScenarioMaker
from treewright_editor.panels.docked import Panels
from treewright_editor.preview.panel import PreviewPanel
from treewright_editor.preview.world_changes import WorldChanges

POND = """
from pathlib import Path
from treewright.worlds import World, setting_problem
Path(__file__).with_name("ran").touch()

class Pond(World):
    @classmethod
    def check_settings(cls, project):
        if not isinstance(project.settings["fish"], int):
            yield setting_problem("settings.fish", "must be a whole number")
    def step(self): pass
    def draw(self, scene): pass
"""


def check(capsys, folder, *flags):
    status = main(["check", str(folder), "--json", *flags])
    return status, [
        (each["field"], each["message"]) for each in json.loads(capsys.readouterr().out)["problems"]
    ]


@pytest.mark.parametrize(
    ("sample", "settings", "field", "cause"),
    [
        ("arena", {"regions": '{"den": {} "lair": {}}'}, "settings.regions", "must be an object"),
        ("arena", {"bindings": "none.lua"}, "settings.bindings", "no file"),
        ("soccer", {"red": "teams/clasic"}, "settings.red", 'did you mean "teams/classic"'),
        ("soccer", {"blue": 3}, "settings.blue", "folder of a team"),
    ],
)
def test_check_finds_bad_settings_which_block_no_export(tmp_path, capsys, sample, settings, field, cause):
    folder = tmp_path / sample
    create_project(folder, sample)
    assert check(capsys, folder) == (0, [])
    project = json.loads((folder / "treewright.json").read_text(encoding="utf-8"))
    project["settings"] |= settings
    (folder / "treewright.json").write_text(json.dumps(project), encoding="utf-8")
    status, [(found, message)] = check(capsys, folder)
    assert (status, found) == (1, field) and cause in message
    assert main(["export", str(folder), "-o", str(tmp_path / "out")]) == 0


def test_a_projects_own_world_checks_its_settings_only_when_trusted(tmp_path, capsys, private_home):
    (tmp_path / "pond.py").write_text(POND, encoding="utf-8")
    project = {"format": "treewright-project/1", "world": "pond.py:Pond", "settings": {"fish": "three"}}
    (tmp_path / "treewright.json").write_text(json.dumps(project), encoding="utf-8")
    write_tree(tmp_path / "fish.bt.json", node("rest", "wait", args={"seconds": 1}))
    assert check(capsys, tmp_path) == (0, []) and not (tmp_path / "ran").exists()
    assert check(capsys, tmp_path, "--trust") == (1, [("settings.fish", "must be a whole number")])
    with pytest.raises(TreeError, match="whole number"):
        Simulation(Library.for_path(tmp_path), trust=True)


@pytest.fixture
def desk(qtbot, private_home):
    return Desk(qtbot, make_window(qtbot, ["canvas", "panels", "preview", "debugger"]))


def dropped(desk):
    agents = desk.session.history.agents.values()
    return [each.name for each in agents if each.name[-1].isdigit() and not each.gone]


def drop(desk):
    desk.start().step(3).session.send("input", kind="press", name="drop", x=7.5, y=6.5)
    desk.until(desk.preview.keep.isVisible)
    return desk.step(3)


def setting(desk, name):
    panels = desk.shell.findChild(Panels)
    desk.until(lambda: desk.shell.world_check.declared)
    panels.focus("project_settings", f"settings.{name}")
    desk.qtbot.wait(20)
    return panels.project_settings.world_window.form.form.rows[name]


def type_over(row, text):
    """The shared gestures type into the main window, and the settings have their own."""
    row.input.line.selectAll()
    QTest.keyClicks(row.input.line, text)
    QTest.qWait(100)


def test_the_editor_shows_a_problem_in_the_settings(arena):
    row = setting(arena, "bindings")
    type_over(row, "none.lua")
    arena.until(lambda: "Errors: 1" in arena.shell.status.problems.text())
    assert 'no file "none.lua"' in row.messages.problems[0].message


def test_typing_a_setting_restarts_once_and_carries_unkept_monsters(arena):
    client, project = drop(arena).session.client, arena.shell.workspace.project
    spawns = len(project.settings["spawns"])
    row = setting(arena, "search_budget")
    type_over(row, "300")
    arena.until(lambda: not arena.shell.findChild(PreviewPanel).behind.isHidden())
    assert arena.session.client is client
    QTest.keyClick(row.input.line, Qt.Key.Key_Return)
    arena.until(lambda: arena.session.client is not client and arena.session.history.agents)
    assert dropped(arena) == ["Guard 1"] and len(project.settings["spawns"]) == spawns
    assert arena.shell.findChild(Panels).project_settings.isVisible()
    client = arena.session.client
    arena.runner.set_seed(7)
    arena.until(lambda: arena.session.client is not client and arena.session.history.agents)
    assert dropped(arena) == ["Guard 1"]
    click(arena.preview.keep.button)
    assert (len(project.settings["spawns"]), project.settings["search_budget"]) == (spawns + 1, 300)


@pytest.mark.parametrize("keeps", [True, False])
def test_a_replay_has_a_dropped_monster_once(arena, keeps):
    drop(arena)
    if keeps:
        arena.runner.keep_settings()
    arena.await_message("settings", arena.runner.replay)
    arena.until(lambda: arena.scene()["frame"] == 6 and arena.runner.world_changes.edited)
    assert dropped(arena) == ["Guard 1"] and arena.preview.keep.isVisible() != keeps
    arena.await_message("world", arena.runner.reset)
    arena.step()
    assert dropped(arena) == ["Guard 1"] * keeps and not arena.preview.keep.isVisible()


def test_a_scenario_from_a_run_with_a_kept_monster_drops_it_once(arena):
    spawns = list(arena.shell.workspace.project.settings["spawns"])
    drop(arena).runner.keep_settings()
    path = arena.shell.workspace.folder / "kept.scenario.json"
    arena.session.select_stretch((1, 6))
    arena.shell.dialogs.answers.append(path)
    ScenarioMaker(arena.runner).make()
    arena.until(lambda: "passes" in arena.shell.toast.text())
    assert json.loads(path.read_text(encoding="utf-8"))["settings"] == {"spawns": spawns}


def test_changes_in_the_world_and_in_the_project_are_joined_or_named_as_a_clash():
    base = {"spawns": ["a"], "map": ["."], "player": "a"}
    unkept = WorldChanges("arena", base, base, base | {"spawns": ["a", "b"], "map": ["#"]})
    edited = base | {"spawns": ["z"], "player": "z"}
    assert unkept.over(edited) == {"spawns": ["z", "b"], "map": ["#"], "player": "z"}
    assert (unkept.clashes(edited), unkept.clashes(edited | {"map": [".."]})) == ([], ["map"])


def test_a_dry_run_reads_a_result_as_it_shows_it(mind):
    desk = mind(node("ask", "action", update="bb.got = self:spot().x return RUNNING")).start()
    page = desk.preview.bench
    desk.until(lambda: page.inputs)
    result = page.inputs["outcomes", "self:spot"]
    result.choice.combo.activated.emit(result.choice.combo.findText("Returns"))
    desk.enter(result.other.line, '{"x": 4}')
    assert desk.step().session.track.blackboard == {"got": 4}
