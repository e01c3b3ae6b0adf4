"""Find bugs, as a designer uses it."""

import json
from functools import partial

import pytest

from tests.debugging.desk import LEFT, Desk
from tests.shell.window import make_window, press
from treewright.exploring.guarded import Hunt
from treewright.project import RosterSpec
from treewright.scenarios import run_scenarios
from treewright_editor.bugs.panel import BugsPanel
from treewright_editor.document import edits
from treewright_editor.panels.inspector.rules import RulesInput

STRIKE = "bb.dealt = bb.target + 1\nreturn SUCCESS"
OGRE = {
    "blackboard": {"dealt": 0},
    "handlers": {"seen": "bb.target = 1", "lost": "bb.target = nil"},
    "root": {"id": "top", "type": "selector", "children": [
        {"id": "attack", "type": "sequence", "precondition": "bb.target", "recheck": False, "children": [
            {"id": "wind", "name": "Wind up", "type": "wait", "args": {"seconds": 20}},
            {"id": "strike", "name": "Strike", "type": "action", "update": STRIKE},
        ]},
        {"id": "idle", "type": "action", "update": "return SUCCESS"},
    ]},
}  # fmt: skip


@pytest.fixture
def desk(qtbot, private_home, tmp_path, monkeypatch):
    monkeypatch.setattr("treewright_editor.bugs.panel.Hunt", partial(Hunt, runs=300))
    (tmp_path / "treewright.json").write_text('{"format": "treewright-project/1"}')
    (tmp_path / "ogre.bt.json").write_text(json.dumps({"format": "treewright/1", **OGRE}))
    return Desk(qtbot, make_window(qtbot)).open(tmp_path / "ogre.bt.json")


def find(desk, command="run.find_bugs"):
    desk.command(command)
    panel = desk.shell.findChild(BugsPanel)
    desk.until(lambda: not panel.job.is_running)
    assert not panel.job.error
    return panel


def found(panel):
    return [(row.finding.kind, row.finding.node_id) for row in panel.rows if row.finding]


def test_a_finding_marks_its_card_opens_at_its_tick_and_is_kept_as_a_test(desk, tmp_path):
    panel = find(desk)
    assert found(panel) == [("error", "strike")]
    assert list(desk.marks.problems) == ["strike"]

    desk.await_message("error", lambda: panel.results.activate(0))
    tick, history = desk.session.tick, desk.session.history
    assert (desk.session.halt["id"], desk.session.frame) == ("strike", panel.chosen.finding.tick)
    assert history.time_of(tick.step) == pytest.approx(tick.now) and tick.now >= 20
    assert panel.keep.isVisible() and desk.shell.dock("bugs").is_in_front

    desk.qtbot.mouseClick(panel.keep, LEFT)
    [kept] = (tmp_path / "scenarios").iterdir()
    assert not run_scenarios([kept])[0].passed and not panel.keep.isEnabled()

    # The unsaved cure counts in the next search, and once saved it makes the test pass.
    edits.set_field(desk.document, "strike", "update", STRIKE.replace("bb.target", "(bb.target or 0)"))
    assert "Edited since" in panel.summary.text()
    desk.command("edit.undo")
    assert "Edited since" not in panel.summary.text()
    desk.command("edit.redo")
    assert found(find(desk)) == [] and not desk.marks.problems
    desk.command("file.save")
    assert run_scenarios([kept])[0].passed


@pytest.mark.parametrize(
    ("rule", "card", "words"),
    [
        ("not bb.angry or bb.target", "wind", "bb.angry is false or bb.target is true"),
        ("bb.target ~= nil", "idle", "bb.target ≠ nil"),
    ],
)
def test_a_false_rule_marks_the_node_that_set_its_value_or_else_the_last_to_run(desk, rule, card, words):
    edits.set_field(desk.document, "attack", "recheck", True)
    edits.set_field(desk.document, "wind", "on_enter", "bb.angry = true")
    edits.set_tree_field(desk.document, "always", [rule])
    panel = find(desk)
    assert found(panel) == [("always", "")] and list(desk.marks.problems) == [card]
    assert panel.results.model().index(0, 1).data() == "ogre › Rule 1"
    assert panel.rows[0].details.startswith(f"the rule `{words}` was false")

    # In the rule's drop-down, the arrow key that leads to the next finding would rewrite the rule.
    desk.await_message("error", lambda: panel.results.activate(0))
    assert desk.shell.focusWidget() is panel.results


def test_a_dismissal_needs_a_reason_and_can_be_undone_or_taken_back(desk):
    panel = find(desk, "run.find_all_bugs")
    panel.results.selectRow(0)
    desk.shell.dialogs.answers += [" ", "The game never loses a target"]
    panel.dismiss.click()
    assert not desk.document.tree.dismissed
    panel.dismiss.click()
    assert list(desk.document.tree.dismissed.values()) == ["The game never loses a target"]
    assert found(panel) == [] and not desk.marks.problems
    desk.command("edit.undo")
    assert found(panel) == [("error", "strike")]
    desk.command("edit.redo")

    panel.show_dismissed.click()
    panel.results.selectRow(0)
    assert "The game never loses a target" in panel.details.toPlainText()
    panel.take_back.click()
    assert found(panel) == [("error", "strike")] and not desk.document.tree.dismissed


def test_a_dismissal_that_nothing_needs_is_listed_for_taking_back(desk):
    edits.set_tree_field(desk.document, "dismissed", {"stuck:idle": "It rests"})
    panel = find(desk)
    panel.results.selectRow(1)
    panel.take_back.click()
    assert not desk.document.tree.dismissed and len(panel.rows) == 1


def test_a_rosters_finding_opens_with_the_parameters_of_its_row(desk, tmp_path):
    root = {"id": "split", "type": "action", "update": "assert(params.heads < 9)\nreturn SUCCESS"}
    hydra = {"format": "treewright/1", "params": {"heads": {"type": "number", "default": 1}}, "root": root}
    (tmp_path / "hydra.bt.json").write_text(json.dumps(hydra))
    (tmp_path / "monsters.csv").write_text("id,tree,heads\n1,hydra,3\n2,hydra,9\n")
    with desk.shell.workspace.edit_project("Add a roster") as project:
        project.rosters["monsters"] = RosterSpec("monsters.csv")
    desk.shell.open_path(tmp_path / "monsters.csv")
    panel = find(desk)
    desk.await_message("error", lambda: panel.results.activate(0))
    assert desk.session.halt["id"] == "split" and "monsters/2" in panel.details.toPlainText()


def test_cancelling_says_so(desk):
    press("F7", desk.shell)
    panel = desk.shell.findChild(BugsPanel)
    panel.job.button.click()
    desk.until(lambda: not panel.job.is_running)
    assert "cancelled" in panel.summary.text()


def test_a_rule_is_built_from_rows_and_pauses_the_preview(desk):
    desk.shell.reveal(desk.document, field="always")
    rules = desk.shell.findChild(RulesInput)
    rules.add_button.click()
    assert desk.document.tree.always == ["bb.dealt >= 0"]
    rules.add_button.click()
    row = rules.form["2"].builder.rows[0]
    desk.choose(row.comparison, ">")
    assert desk.document.tree.always[1] == "bb.dealt > 0"
    rules.form["1"].remove_button.click()
    assert desk.document.tree.always == ["bb.dealt > 0"]

    desk.await_message("error", desk.runner.toggle_play)
    assert "bb.dealt > 0" in desk.session.notice.text and desk.session.frame == 1
