"""Renames reach scenarios and settings, and list what they cannot safely change."""

import hashlib
import json

import pytest

from tests.panels.desk import write_tree
from tests.shell.gestures import click, click_row, fill, press
from tests.shell.window import make_window
from treewright.project import Module
from treewright.scenarios import read_scenario
from treewright_editor.document import edits, recovery

ALONE = """{
  // the "target" stays in a comment
  "tree": "../inner.bt.json", "params": {"range": 2},
  "blackboard": {"target": {"target": 1}}, "owner": {"target": 2},
  "steps": [
    {"blackboard": {"target.hp": 3}, "outcomes": {"cast": "failure"},
     "lua": ["local target = 1", "bb['target'] = target"],
     "expect": {"blackboard": {"target": 1}, "check": "bb.target ~= self.target",}},
  ]
}
"""
IN_A_WORLD = '{"agent": 1, "steps": [{"expect": {"blackboard": {"target": 1}}}]}'


@pytest.fixture
def scenario(folder):
    path = folder / "tests" / "近.scenario.json"
    path.parent.mkdir()
    path.write_bytes(ALONE.encode())
    return path


def listed(desk):
    return [(hit.file, hit.field or hit.line) for hit in desk.panels.search.results.entries]


def test_a_key_is_renamed_in_a_scenario_at_the_save_and_nothing_else_there_changes(desk, scenario):
    fill(desk.panel("blackboard").entries.row("target").name.line, "敌人\n")
    assert scenario.read_text(encoding="utf-8") == ALONE and desk.steps == 1
    press("Ctrl+S")
    expected = ALONE.replace('"blackboard": {"target', '"blackboard": {"敌人')
    for old in ("bb['target']", "bb.target"):
        expected = expected.replace(old, 'bb[\\"敌人\\"]')
    assert scenario.read_text(encoding="utf-8") == expected
    press("Ctrl+Z", "Ctrl+S")
    assert scenario.read_text(encoding="utf-8") == ALONE and not desk.shell.workspace.unsaved()


def test_a_tree_its_parameter_and_a_type_are_renamed_in_scenarios_and_settings(desk, scenario):
    refactor, workspace = desk.panels.refactor, desk.shell.workspace
    with workspace.edit_project("settings") as project:
        project.settings = {"waves": [{"tree": "inner.bt.json"}]}
    workspace.save_all()
    refactor.rename_tree(desk.folder / "inner.bt.json", desk.folder / "ai" / "near.bt.json")
    workspace.save_all()
    assert read_scenario(scenario).tree == "../ai/near.bt.json"
    assert desk.project.settings == {"waves": [{"tree": "ai/near.bt.json"}]}
    desk.shell.open_path(desk.folder / "ai" / "near.bt.json")
    refactor.rename_parameter("range", "reach")
    refactor.rename_type("cast", "spell")
    workspace.save_all()
    after = read_scenario(scenario)
    assert (after.params, after.steps[0].outcomes) == ({"reach": 2}, {"spell": "failure"})


def test_what_cannot_be_rewritten_is_listed(desk):
    (desk.folder / "aim.lua").write_text(
        "-- b.target\nreturn function(self, b)\n  self.target = 1\n  return b.target\nend", encoding="utf-8"
    )
    (desk.folder / "w.scenario.json").write_text(IN_A_WORLD, encoding="utf-8")
    write_tree(desk.folder / "other.bt.json", {"root": {"type": "condition", "test": "bb.target"}})
    edits.set_field(desk.document, "act", "update", 'local slot = "target"\nreturn bb[slot] or bb["target"]')
    desk.answer("sharing")
    desk.panels.refactor.rename_key("target", "foe")
    assert desk.node("act").update.endswith('bb["foe"]')
    assert listed(desk) == [("main.bt.json", "update"), ("w.scenario.json", 1), ("aim.lua", 4)]
    assert "3" in desk.shell.toast.text()
    desk.until(desk.panels.search.isVisible)
    click_row(desk.panels.search.results, 1)
    assert "text editor" in desk.shell.toast.text()


def test_a_scenario_of_the_world_follows_when_no_tree_keeps_the_key(desk):
    (desk.folder / "w.scenario.json").write_text(IN_A_WORLD, encoding="utf-8")
    desk.panels.refactor.rename_key("target", "foe")
    press("Ctrl+S")
    assert read_scenario(desk.folder / "w.scenario.json").steps[0].expect.blackboard == {"foe": 1}


def test_a_scenario_that_changed_since_the_rename_is_not_overwritten(desk, scenario):
    desk.panels.refactor.rename_key("target", "foe")
    scenario.write_text(IN_A_WORLD, encoding="utf-8")
    desk.answer(None)
    press("Ctrl+S")
    assert scenario.read_text(encoding="utf-8") == IN_A_WORLD
    assert scenario.name in desk.shell.dialogs.shown[-1][1]


def test_an_unsaved_scenario_is_recovered(desk, scenario, qtbot, private_home):
    desk.panels.refactor.rename_key("target", "foe")
    assert desk.shell.recovery.write()
    drafts = [each for file in recovery._root().glob("*/*.json") for each in recovery.read_drafts(file)]
    workspace = make_window(qtbot, []).workspace
    recovery.restore(workspace, drafts)
    workspace.save(workspace.documents[0])
    assert "foe" in read_scenario(scenario).blackboard and not workspace.unsaved()


def test_a_scenario_in_a_draft_of_the_first_release_is_recovered(desk, scenario, tmp_path):
    project, new = (desk.folder / "treewright.json"), ALONE.replace('{"target": {', '{"foe": {')
    draft = {"format": "treewright-recovery/1", "kind": "project", "title": "", "path": str(project)}
    draft |= {"project": str(desk.folder), "text": project.read_text(encoding="utf-8")}
    draft |= {"digest": hashlib.sha256(project.read_bytes()).hexdigest()}
    draft |= {"rewrites": json.dumps({"tests/近.scenario.json": [ALONE, new]})}
    (tmp_path / "draft").write_text(json.dumps(draft), encoding="utf-8")
    assert not recovery.restore(desk.shell.workspace, recovery.read_drafts(tmp_path / "draft")).overtaken
    press("Ctrl+S")
    assert scenario.read_text(encoding="utf-8") == new


def test_a_long_blackboard_is_shown_by_the_page_and_any_key_can_be_reached(desk):
    edits.set_tree_field(desk.document, "blackboard", {f"key{n}": n for n in range(500)})
    entries = desk.panel("blackboard").entries
    assert len(entries.rows) == 30 and entries.more_button.text() == "470 more"
    fill(entries.filter, "Y499")
    fill(entries.rows[0].input.line, "7")
    assert desk.document.tree.blackboard["key499"] == 7 and len(desk.document.tree.blackboard) == 500
    click(entries.add_button)
    entries.add_menu.actions()[-1].trigger()
    entries.add_menu.close()
    assert [row.name.value for row in entries.rows] == ["key499", "key"]
    desk.shell.reveal(desk.document, "", "blackboard.key300")
    assert json.loads(entries.row("key300").input.line.text()) == 300


def test_a_module_is_searched_in_its_own_encoding(desk):
    (desk.folder / "aim.lua").write_bytes("-- 瞄准\nreturn function(b) return b.target end".encode("gbk"))
    with desk.shell.workspace.edit_project("Module") as project:
        project.modules["aim"] = Module("aim.lua", encoding="gbk")
    desk.panels.refactor.rename_key("target", "foe")
    assert listed(desk) == [("aim.lua", 2)]


def test_a_trial_s_knob_follows_its_tree_and_its_parameter(desk):
    path, refactor = desk.folder / "a.trial.json", desk.panels.refactor
    path.write_text('{"set": {"inner:range": 2}}', encoding="utf-8")
    refactor.rename_tree(desk.folder / "inner.bt.json", desk.folder / "near.bt.json")
    desk.shell.workspace.save_all()
    desk.shell.open_path(desk.folder / "near.bt.json")
    refactor.rename_parameter("range", "reach")
    desk.shell.workspace.save_all()
    assert path.read_text(encoding="utf-8") == '{"set": {"near:reach": 2}}'
