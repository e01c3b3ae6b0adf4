import json
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from tests.experiments.known_world import write_known_world
from tests.shell.window import last_message, make_window
from treewright.experiments.knob_edits import trial_library
from treewright.experiments.trial import Bound, read_trial
from treewright.files.starter import create_project
from treewright.simulation import Simulation
from treewright.simulation.consent import give_consent
from treewright_editor.document import edits
from treewright_editor.panels.docked import Panels
from treewright_editor.panels.results import Destination
from treewright_editor.preview.panel import PreviewPanel
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.world_changes import WorldChanges
from treewright_editor.trials.trial_tab import TrialTab
from treewright_editor.trials.window import TrialsWindow


@pytest.fixture
def shell(qtbot):
    return make_window(qtbot, features=["preview", "trials"])


def open_window(shell, folder, **trial):
    shell.open_path(folder)
    shell.commands.run("run.trials")
    window = shell.findChild(TrialsWindow)
    window.setup.edit(replace(window.setup.trial(), **trial))
    return window


@pytest.fixture
def known(shell, tmp_path):
    window = open_window(shell, write_known_world(tmp_path / "range"), runs=12)
    give_consent(shell.workspace.project)
    return window


@pytest.fixture
def arena(shell, tmp_path):
    create_project(tmp_path / "arena", "arena")
    return open_window(shell, tmp_path / "arena", runs=2, seconds=6)


def run(qtbot, window, **trial):
    window.setup.edit(replace(window.setup.trial(), **trial))
    tab = window.findChild(TrialTab)
    tab.bar.button.click()
    qtbot.waitUntil(lambda: not tab.bar.is_running, timeout=90_000)
    return tab


def type_in(field, text):
    field.line.selectAll()
    QTest.keyClicks(field.line, text)


def test_a_trial_s_faults_are_among_the_project_s_problems(qtbot, tmp_path):
    shell, key = make_window(qtbot, features=["panels", "preview", "trials"]), "trials/bad.trial.json"
    create_project(tmp_path / "arena", "arena")
    (tmp_path / "arena" / key).write_text('{"set": {"boss:enrage_belo": 0.5}}')
    (tmp_path / "arena" / "torn.trial.json").write_text("{")
    shell.open_path(tmp_path / "arena")

    def found():
        qtbot.waitUntil(lambda: shell.project_check.is_complete, timeout=30_000)
        return {each.file: each.field for each in shell.project_check.problems}

    assert found() == {key: "set.boss:enrage_belo", "torn.trial.json": ""}
    shell.findChild(Panels).go(Destination(key, "", found()[key], 0))
    setup = shell.findChild(TrialsWindow).setup
    setup.edit(replace(setup.trial(), set={"boss:enrage_below": 0.5}))
    assert key not in found()
    boss = shell.workspace.library.path(shell.workspace.project.drivers["boss"])
    edits.set_tree_field(shell.workspace.document(boss), "params", {})
    assert found()[key] == "set.boss:enrage_below"


def test_a_trial_runs_unsaved_trees_and_lists_the_runs_of_a_bar(qtbot, shell, known):
    document = shell.document
    params = document.tree.params
    edits.set_tree_field(document, "params", params | {"aim": replace(params["aim"], default=7)})
    tab = run(qtbot, known, set={"player:arrows": 5, "settings:noise": 0}, bounds={"score": Bound(0, 9)})
    rows = {row.label: row for row in tab.chart.rows}
    assert (rows["Score"].text, rows["Score"].note) == ("10 in every run", "Out of bounds")
    losses = [each.seed for each in tab.results.runs if not each.measures["won"]]
    assert rows["Loot"].note == f"in {12 - len(losses)} runs"
    tab.chart.pick(list(rows).index("Won"))
    tab.histogram.chosen = 0
    tab.histogram.pick(0)
    assert [each.seed for each in tab.runs.runs] == losses != []
    tab.all_runs.click()
    tab.runs.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    assert [each.seed for each in tab.runs.runs] == list(range(11, -1, -1))
    assert tab.verdict.text() == ""
    edits.set_tree_field(document, "params", params)
    assert "before your last changes" in tab.verdict.text()


def test_an_untrusted_world_does_not_run(shell, tmp_path):
    tab = open_window(shell, write_known_world(tmp_path / "range")).findChild(TrialTab)
    shell.dialogs.answers.append("refuse")
    tab.bar.button.click()
    assert "Python program" in last_message(shell)
    assert not tab.bar.is_running


def test_cancel_keeps_what_has_run_and_a_failure_leads_to_its_node(qtbot, shell, known):
    known.setup.edit(replace(known.setup.trial(), runs=100_000, settings={"trouble": {"1": "raise"}}))
    tab = known.findChild(TrialTab)
    tab.bar.button.click()
    qtbot.waitUntil(lambda: tab.bar.progress.value() > 3, timeout=90_000)
    tab = run(qtbot, known)
    done = tab.results.done
    assert tab.verdict.text() == (
        f"Stopped after {done} of 100000 runs. 1 of {done} runs failed, and are not counted."
    )
    assert len(tab.runs.runs) == done - 1 > 2
    assert tab.failures.list.item(0).text().startswith("seed 1, Archer")
    tab.failures.show_node.click()
    assert shell.document.selection == ("shoot",)


def test_runs_that_are_all_alike_show_no_interval(qtbot, known):
    tab = run(qtbot, known, runs=3, set={"player:aim": 0, "settings:noise": 0})
    assert tab.verdict.text().startswith("Every run gave the same result")
    assert {row.estimate.low for row in tab.chart.rows} == {None}


def test_an_unknown_knob_gets_its_near_match(qtbot, known):
    tab = run(qtbot, known, set={"player:aimm": 1})
    assert '"aim"' in known.problem.label.text()
    assert tab.results.planned == 0


def test_a_trial_is_set_up_saved_and_edited_without_typing_a_file(shell, arena):
    form, path = arena.form, shell.workspace.folder / "pack.trial.json"
    line = form.sides["theirs"].lines[0]
    row = "monsters/1003"
    line.fighter.setCurrentIndex(line.fighter.findText("monsters/1003 Goblin"))
    line.count.setValue(3)
    type_in(form.variety["player_skill"], "0.8")
    form.own_values.add_knob(arena.setup.knobs().find("boss:enrage_below"))
    type_in(form.own_values.rows["boss:enrage_below"].field, "0.25")
    form.bounds.fill_menu()
    form.bounds.menu.actions()[0].trigger()
    type_in(form.bounds.rows["won"].minimum, "55%")
    type_in(form.bounds.rows["won"].maximum, "0.7")
    assert shell.workspace.unsaved() == []
    shell.dialogs.answers.append(path.with_name("pack"))
    arena.save.click()
    saved = read_trial(path)
    assert arena.setup.matchups.read(shell.workspace.project, saved.settings).theirs == {row: 3}
    assert (saved.settings["player_skill"], saved.set) == (0.8, {"boss:enrage_below": 0.25})
    assert saved.bounds == {"won": Bound(0.55, 0.7)}
    assert shell.browser.items[path].text(0) == "pack"

    type_in(form.numbers["runs"], "40")
    assert shell.browser.items[path].text(0) == "pack •"
    shell.workspace.undo()
    assert form.numbers["runs"].line.text() == "2"
    shell.workspace.redo()
    shell.commands.run("file.save")
    assert read_trial(path) == replace(saved, runs=40)


def test_closing_the_project_offers_to_save_an_edited_new_trial(shell, arena):
    path, answers = shell.workspace.folder / "mine.trial.json", shell.dialogs.answers
    arena.setup.open(shell.workspace.trial_paths()[0])
    # The question is cancelled, and then the file dialog.
    for script in ([None], ["save", None]):
        answers += script
        assert not shell.opening.close_project() and not answers
    answers += ["save", path]
    assert shell.opening.close_project()
    assert (read_trial(path).runs, read_trial(path).seconds) == (2, 6)


@pytest.mark.parametrize("way", ["undone", "saved", "discarded"])
def test_a_new_trial_does_not_hold_up_closing_once_it_is(shell, arena, way):
    if way == "undone":
        shell.workspace.undo()
    elif way == "saved":
        shell.dialogs.answers.append(shell.workspace.folder / "mine.trial.json")
        arena.save.click()
    else:
        shell.dialogs.answers.append("discard")
    assert shell.opening.close_project() and not shell.dialogs.answers


def test_a_trial_is_renamed_with_its_unsaved_edits(shell, arena):
    [old], new = shell.workspace.trial_paths(), shell.workspace.folder / "首领" / "hard.trial.json"
    before = old.read_bytes()
    arena.setup.open(old)
    arena.setup.edit(replace(arena.setup.trial(), runs=7))
    shell.dialogs.answers.append("首领/hard")
    next(each for each in shell.browser.menu_for(old).actions() if each.text() == "Rename…").trigger()
    assert new.read_bytes() == before and shell.browser.items[new].text(0) == "hard •"
    assert arena.files.currentText() == "首领/hard"
    shell.commands.run("file.save")
    assert read_trial(new).runs == 7 and shell.workspace.trial_paths() == [new]


def test_a_new_soccer_trial_lasts_a_match(shell, tmp_path):
    create_project(tmp_path / "soccer", "soccer")
    assert open_window(shell, tmp_path / "soccer").setup.trial().seconds == 180


def test_a_damaged_file_is_explained_and_left_alone_until_it_is_mended(shell, known):
    path = shell.workspace.folder / "bad.trial.json"
    path.write_text(json.dumps({"format": "treewright-trial/1", "secconds": 5}))
    shell.watching.rescan()
    shell.browser.list.itemClicked.emit(shell.browser.items[path], 0)
    assert '"seconds"' in known.problem.label.text()
    assert not known.form.isEnabled()
    path.write_text(json.dumps({"format": "treewright-trial/1", "seconds": 5}))
    shell.watching.look()
    assert known.problem.isHidden()
    assert known.form.numbers["seconds"].line.text() == "5"


def test_the_watched_run_is_the_one_that_was_measured(qtbot, shell, arena):
    tab = run(qtbot, arena, seed=5, set={"boss:enrage_below": 1, "boss:rest": 0.1})
    picked, runner = tab.runs.runs[1], shell.findChild(Runner)
    project = shell.workspace.project
    unkept = project.settings | {"spawns": project.settings["spawns"][:1]}
    runner.world_changes = WorldChanges(project.world, project.settings, project.settings, unkept)
    tab.runs.picked.emit(1)
    session = runner.session
    session.set_speed(16)
    assert arena.isHidden()
    qtbot.waitUntil(lambda: session.history.last_frame > 0 and not session.playing, timeout=90_000)

    simulation = Simulation(trial_library(shell.workspace.library, arena.setup.trial()), picked.seed)
    simulation.run(picked.seconds)
    assert picked.measures.items() <= simulation.world.summary().items()
    scene = session.history.scene_at(session.frame)
    overlays = [each["name"] for each in runner.controls if each["kind"] == "overlay" and each["value"]]
    drawn = json.loads(json.dumps(simulation.draw(overlays, session.agent).shapes))
    assert scene["frame"] == simulation.frame
    assert [it for it in scene["shapes"] if it[0] != "layer"] == [it for it in drawn if it[0] != "layer"]
    assert shell.document.path.name == "boss.bt.json"
    assert shell.workspace.unsaved() == []
    shell.findChild(PreviewPanel).staged.button.click()
    assert arena.isVisible()
    assert runner.staging is None
    assert runner.world_changes.shown == unkept


def test_a_world_without_fighters_offers_a_tree_for_each_role(shell, known):
    folder = shell.workspace.folder
    (folder / "rival.bt.json").write_bytes((folder / "player.bt.json").read_bytes())
    with shell.workspace.edit_project("Add a role") as project:
        project.drivers["archer"] = "player.bt.json"
    assert known.form.sides["ours"].isHidden()
    box = known.form.roles["archer"].findChild(QComboBox)
    QTest.keyClick(box, Qt.Key.Key_Down)
    assert known.setup.trial().drivers == {"archer": "rival.bt.json"}
    QTest.keyClick(box, Qt.Key.Key_Up)
    assert known.setup.trial().drivers == {}
