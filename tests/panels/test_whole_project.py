"""Problems, Replace, Export all and Run the scenarios, over every file of a project."""

import json

import pytest
from PySide6.QtCore import QPoint

from tests.experiments.known_world import write_known_world
from tests.panels.desk import INNER, PROJECT, Desk, write_tree
from tests.shell.gestures import click
from tests.shell.window import press
from treewright.files import Library
from treewright.simulation.consent import give_consent
from treewright_editor.cli.main import main
from treewright_editor.document import edits
from treewright_editor.document.survey import Survey
from treewright_editor.jobs.feature import Jobs


def user_of(tree, **args):
    return {"root": {"id": "use", "type": "subtree", "tree": f"{tree}.bt.json", "args": args}}


def action(update, **keys):
    return {"root": {"id": "act", "type": "action", "update": update, **keys}}


def write_scenario(folder, name, **keys):
    path = folder / f"{name}.scenario.json"
    path.write_text(json.dumps({"format": "treewright-scenario/1", **keys}, indent=1), encoding="utf-8")
    return path


def all_problems(desk):
    desk.until(lambda: desk.shell.project_check.is_complete)
    return desk.shell.project_check.problems


def test_an_unsaved_edit_that_breaks_other_trees_is_listed_and_marked(qtbot, folder):
    for name in "abc":
        write_tree(folder / f"{name}.bt.json", user_of("inner", range=1))
    desk = Desk(qtbot, folder / "inner.bt.json")
    shell, status = desk.shell, desk.shell.status.problems
    assert (all_problems(desk), status.text()) == ([], "No problems")
    edits.set_tree_field(desk.document, "params", {})
    assert status.text() == "Checking…"
    files = [each.file.removesuffix(".bt.json") for each in all_problems(desk)]
    assert files == ["inner", "a", "b", "c", "main"]
    assert shell.project_check.marks["a.bt.json"] == "warning"
    assert not shell.tabs.bar.tabIcon(0).isNull()

    visited = []
    for _ in files:
        shell.commands.run("problems.next")
        visited.append(shell.document.title)
        all_problems(desk)
    assert sorted(visited) == sorted(files)
    desk.panels.problems.this_tree.click()
    assert {each.file for each in desk.panels.problems.results.entries} <= {"main.bt.json", "inner.bt.json"}


def test_with_no_tree_open_the_problems_are_those_of_the_command(qtbot, folder, capsys, monkeypatch):
    write_tree(folder / "shared.bt.json", action("return bb.given and nosuch()"))
    for name in "ab":
        write_tree(folder / f"{name}.bt.json", user_of("shared") | {"blackboard": {"given": 1}})
    write_tree(folder / "lost.bt.json", user_of("gone"))
    write_tree(folder / "orphan.bt.json", {"base": "gone.bt.json"})
    (folder / "damaged.bt.json").write_text("{")
    (folder / "aim.lua").unlink()
    add_roster(folder, "id,tree,hp\n1,orc,many\n")
    desk = Desk(qtbot, folder / "main.bt.json")
    desk.shell.workspace.close(desk.document)
    monkeypatch.chdir(folder)
    main(["check", "."])
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) == 6
    assert sorted(map(str, all_problems(desk))) == sorted(printed)


def test_only_what_a_change_reaches_is_checked_again(folder):
    write_tree(folder / "apart.bt.json", user_of("gone"))
    library, survey = Library(folder), Survey()

    def checks():
        before = survey.checks
        list(survey.sweep(library.snapshot(), []))
        return survey.checks - before

    assert (checks(), checks()) == (3, 0)
    write_tree(folder / "inner.bt.json", INNER | {"note": "new"})
    assert checks() == 2
    write_tree(folder / "gone.bt.json", action("return true"))
    assert (checks(), survey.report().problems) == (2, [])


def preview(desk, old, new, whole_word=False):
    desk.shell.commands.run("search.replace")
    panel = desk.panels.search
    panel.query.setText(old)
    panel.whole_word.setChecked(whole_word)
    panel.replace.text.setText(new)
    panel._search()
    panel.run()
    return panel


def test_replace_changes_the_ticked_words_as_one_step_and_leaves_ids_and_paths(qtbot, folder):
    root = {
        "id": "bite",
        "type": "cast",
        "name": "Bite",
        "note": "bite, BITE, bitey",
        "args": {"skill": "bite"},
    }
    write_tree(folder / "bite.bt.json", {"root": root})
    write_tree(folder / "user.bt.json", user_of("bite"))
    (folder / "aim.lua").write_text("return { bite = 1 }")
    expect = {"runs": ["bite", "Bite"], "requests": ["bite"]}
    scenario = write_scenario(folder, "s", tree="bite.bt.json", steps=[{"expect": expect}])
    desk = Desk(qtbot, folder / "main.bt.json")
    edits.add_frame(desk.shell.open_path(folder / "bite.bt.json"), "note", (0, 0, 99, 99), "a bite")
    panel = preview(desk, "bite", 'g"naw', whole_word=True)
    left = panel.results.entries[len(panel.results.ticks) :]
    assert {"aim.lua", "user.bt.json"} <= {each.file for each in left}
    click(panel.results.viewport(), QPoint(10, panel.results.rowViewportPosition(1) + 8))
    click(panel.replace.button)
    assert desk.steps == 2
    press("Ctrl+S", desk.shell)
    saved = Library(folder).tree(folder / "bite.bt.json")
    node = saved.root
    assert (node.id, node.name, node.note) == ("bite", 'g"naw', 'bite, g"naw, bitey')
    assert (node.args, saved.layout.frames[0].text) == ({"skill": 'g"naw'}, 'a g"naw')
    written = json.loads(scenario.read_text())
    assert written["tree"] == "bite.bt.json"
    assert written["steps"][0]["expect"] == {"runs": ["bite", 'g"naw'], "requests": ['g"naw']}
    desk.shell.workspace.undo()
    assert desk.tree("bite").root.note == "bite, BITE, bitey"


def test_replace_refuses_a_preview_that_is_out_of_date(desk):
    panel = preview(desk, "Act", "Go", whole_word=True)
    write_tree(desk.folder / "new.bt.json", action("return true", name="Act"))
    click(panel.replace.button)
    assert (desk.steps, len(panel.results.ticks)) == (0, 2)


def test_a_variant_goes_on_inheriting_what_was_replaced_in_its_base(qtbot, folder):
    write_tree(folder / "orc.bt.json", action("return true", note="zap", args={"a": "zap", "b": "zap"}))
    write_tree(folder / "elite.bt.json", {"base": "orc.bt.json", "changes": {"act": {"args": {"a": "zap!"}}}})
    desk = Desk(qtbot, folder / "main.bt.json")
    panel = preview(desk, "zap", "pow")
    assert len(panel.results.entries) == 4
    click(panel.replace.button)
    desk.shell.workspace.save_all()
    assert json.loads((folder / "elite.bt.json").read_text())["changes"] == {"act": {"args": {"a": "pow!"}}}
    assert desk.tree("elite").root.args == {"a": "pow!", "b": "pow"}


def add_roster(folder, text):
    params = {"cry": {"type": "string", "default": ""}, "hp": {"type": "number", "default": 1}}
    write_tree(folder / "orc.bt.json", action("return params.cry and params.hp > 0") | {"params": params})
    (folder / "mobs.csv").write_bytes(text.encode("utf-8-sig"))
    project = PROJECT | {"rosters": {"mobs": {"file": "mobs.csv"}}}
    (folder / "treewright.json").write_text(json.dumps(project))


def test_a_rosters_faults_follow_an_unsaved_edit_of_its_tree(qtbot, folder):
    add_roster(folder, "id,tree,cry\n1,orc,loud\n")
    desk = Desk(qtbot, folder / "orc.bt.json", features=None)
    assert all_problems(desk) == []
    params = desk.document.tree.params
    edits.set_tree_field(desk.document, "params", params | {"cry": params["hp"]})
    assert [(each.file, each.field) for each in all_problems(desk)] == [("mobs.csv", "C2")]
    desk.shell.commands.run("problems.next")
    tabs = desk.shell.tabs.bar
    assert (desk.shell.workspace.front.path.name, tabs.tabIcon(1).isNull()) == ("mobs.csv", False)
    workspace = desk.shell.workspace
    with workspace.step("Mend"):
        workspace.history.apply(workspace.front, workspace.front.becoming("id,tree,cry\n1,orc,2\n"))
    assert all_problems(desk) == []


def test_replace_changes_only_a_csvs_text_parameters(qtbot, folder):
    add_roster(folder, "id;tree;cry;art\r\norc;orc;orc!;orc.png\r\n")
    desk = Desk(qtbot, folder / "main.bt.json")
    panel = preview(desk, "orc", "=a;b", whole_word=True)
    assert [each.field for each in panel.results.entries] == ["C2", "A2", "B2", "D2"]
    click(panel.replace.button)
    assert panel.results.ticks == []
    desk.shell.workspace.save_all()
    expected = """id;tree;cry;art\r\norc;orc;"'=a;b!";orc.png\r\n"""
    assert (folder / "mobs.csv").read_bytes() == expected.encode("utf-8-sig")


@pytest.fixture
def full(qtbot, folder, private_home):
    return Desk(qtbot, folder / "main.bt.json", features=None)


def test_export_all_says_what_it_wrote_and_what_not_and_remembers_the_folder(full, tmp_path):
    out = tmp_path / "game"
    out.mkdir()
    (out / "mine.lua").write_text("return 1")
    write_tree(full.folder / "mine.bt.json", action("return true"))
    write_tree(full.folder / "broken.bt.json", action("return ("))
    edits.set_field(full.document, "act", "update", "return 'unsaved' ~= nil")
    full.answer(out)
    panel = full.shell.findChild(Jobs).exports
    for expected in ("Written: 2. Up to date: 0. Not exported: 2.", "Written: 0. Up to date: 2."):
        full.shell.commands.run("file.export_all")
        full.shell.exporting.wait()
        assert panel.summary.text().startswith(expected)
    assert "unsaved" in (out / "main.lua").read_text()
    assert (out / "mine.lua").read_text() == "return 1"
    assert [each.message.split()[0] for each in panel.results.entries[:2]] == [
        "broken.bt.json",
        "mine.bt.json",
    ]


def test_export_all_includes_the_rosters(qtbot, folder, private_home, tmp_path):
    add_roster(folder, "id,tree,cry\n1,orc,loud\n")
    desk = Desk(qtbot, folder / "main.bt.json", features=None)
    desk.answer(tmp_path / "game")
    desk.shell.commands.run("file.export_all")
    desk.shell.exporting.wait()
    assert desk.shell.findChild(Jobs).exports.summary.text().startswith("Written: 4. Up to date: 0.")
    assert "loud" in (tmp_path / "game" / "mobs.lua").read_text()


def test_a_failed_scenario_leads_to_its_step_and_node(full):
    write_tree(full.folder / "one.bt.json", action("return true", name="Go"))
    write_tree(full.folder / "raises.bt.json", action("error('no')"))
    steps = [{"expect": {"runs": "Go"}}, {"expect": {"skips": "Go"}}]
    write_scenario(full.folder, "a", tree="one.bt.json", steps=steps[:1])
    write_scenario(full.folder, "b", tree="one.bt.json", steps=steps)
    write_scenario(full.folder, "c", tree="raises.bt.json", steps=[{"expect": {"status": "success"}}])
    edits.set_field(full.document, "act", "name", "Edited")
    full.answer("run")
    full.shell.commands.run("run.scenarios")
    panel = full.shell.findChild(Jobs).scenarios
    full.until(panel.cancel_button.isHidden)
    assert panel.summary.text() == "1 of 3 scenarios passed. Unsaved edits did not count."
    for row, tree in ((1, "raises"), (0, "one")):
        panel.results.activate(row)
        assert (full.shell.document.title, full.shell.document.selection) == (tree, ("act",))
    step = panel.source.textCursor().selectedText()
    assert ("skips" in step, "runs" in step) == (True, False)


def test_a_trial_with_bounds_runs_with_the_scenarios(qtbot, tmp_path):
    folder = write_known_world(tmp_path / "range")
    trial = {"format": "treewright-trial/1", "runs": 2, "bounds": {"fixed": {"maximum": 2}}}
    (folder / "shoot.trial.json").write_text(json.dumps(trial))
    give_consent(Library(folder).project)
    desk = Desk(qtbot, folder / "player.bt.json", features=None)
    desk.shell.commands.run("run.scenarios")
    panel = desk.shell.findChild(Jobs).scenarios
    desk.until(panel.cancel_button.isHidden)
    assert panel.summary.text() == "0 of 1 scenarios and trials passed."
    assert panel.results.entries[0].message == "shoot: fixed should be at most 2, but was 3 in 2 runs"


def test_scenarios_can_be_cancelled(full):
    write_tree(full.folder / "endless.bt.json", action("while true do end"))
    for name in "abcdef":
        write_scenario(full.folder, name, tree="endless.bt.json", steps=[{"expect": {"runs": "act"}}])
    full.shell.commands.run("run.scenarios")
    panel = full.shell.findChild(Jobs).scenarios
    click(panel.cancel_button)
    full.until(panel.cancel_button.isHidden)
    assert panel.summary.text().startswith("Cancelled after 0 of 6")


def test_a_python_world_runs_no_scenario_without_consent(full):
    (full.folder / "world.py").write_text("open(__file__ + '.ran', 'w').close()")
    with full.shell.workspace.edit_project("World") as project:
        project.world = "world.py:World"
    write_scenario(full.folder, "a", agent="hero", steps=[{"expect": {"runs": "act"}}])
    full.answer("save", "refuse")
    full.shell.commands.run("run.scenarios")
    panel = full.shell.findChild(Jobs).scenarios
    full.until(panel.cancel_button.isHidden)
    assert (panel.summary.text(), full.shell.dialogs.answers) == ("0 of 1 scenarios passed.", [])
    assert not (full.folder / "world.py.ran").exists()
