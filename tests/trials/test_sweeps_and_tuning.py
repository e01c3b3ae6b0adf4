import csv
from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QComboBox

from tests.experiments.known_world import true_score, write_known_world
from tests.shell.window import last_message, make_window
from treewright.experiments.knobs import Knobs
from treewright.files import Library
from treewright.problems import TreeError
from treewright.project import RosterSpec
from treewright.rosters import load_roster
from treewright_editor.preview.runner import Runner
from treewright_editor.shell.dialogs import Dialogs
from treewright_editor.shell.picker import Picker
from treewright_editor.shell.toast import Toast
from treewright_editor.trials.applying import apply_values
from treewright_editor.trials.knob_choice import read_values, usual_values
from treewright_editor.trials.roster_tab import RosterSweepTab
from treewright_editor.trials.sweep_tab import SweepTab
from treewright_editor.trials.tune_tab import TuneTab


def open_tab(shell, kind, **trial):
    shell.commands.run("run.trials")
    tab = shell.findChild(kind)
    tab.window().tabs.setCurrentWidget(tab)
    tab.setup.edit(replace(tab.setup.trial(), **trial))
    return tab


@pytest.fixture
def known(qtbot, tmp_path):
    window = make_window(qtbot)
    window.open_path(write_known_world(tmp_path / "range"))
    window.dialogs.answers.append("trust")
    assert window.findChild(Runner).has_consent()
    return window


@pytest.fixture
def arena(qtbot, tmp_path):
    window = make_window(qtbot)
    window.open_sample("arena", tmp_path / "arena")
    return window


def run(qtbot, tab):
    tab.bar.button.click()
    qtbot.waitUntil(lambda: not tab.bar.is_running, timeout=120_000)
    assert not tab.bar.problem.label.text()


def show_measure(tab, name):
    tab.setup.note_measures([name])
    tab.measure.setCurrentIndex(tab.measure.findData(name))


def export(tab, action, path):
    tab.setup.shell.dialogs.answers.append(path)
    action.trigger()


def test_a_sweep_from_picking_a_knob_to_watching_and_exporting(known, qtbot, tmp_path):
    tab = open_tab(known, SweepTab, runs=4, settings={"noise": 0, "trouble": {"2": "raise"}})
    tab.knob.click()
    picker = tab.window().findChild(Picker)
    picker.field.setText("aim")
    picker.field.returnPressed.emit()
    qtbot.waitUntil(lambda: tab.values.text() == "0, 2, 2.5, 5, 7.5, 10")
    tab.values.setText("7，1, 3, 1")
    run(qtbot, tab)
    show_measure(tab, "score")
    assert [(it.x, it.estimate.mean) for it in tab.chart.points] == [(x, true_score(x, 2)) for x in (1, 3, 7)]
    assert "not counted: 3" in tab.note.text() and "seed 2" in tab.failures.list.item(0).text()

    export(tab, tab.export.table, tmp_path / "curve")
    rows = list(csv.DictReader((tmp_path / "curve.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["score mean"]) for row in rows] == [true_score(x, 2) for x in (1, 3, 7)]
    export(tab, tab.export.picture, tmp_path / "curve.png")
    assert QImage(str(tmp_path / "curve.png")).size() == tab.chart.size() * 2
    toast = tab.window().findChild(Toast)
    assert toast.isVisible() and toast.text() == "Wrote curve.png"

    tab.table.selectRow(2)
    tab.offer_runs()
    tab.watch.menu().actions()[0].trigger()
    library = known.workspace.library
    watched = known.findChild(Runner).staging.adjust(library.snapshot())
    assert watched.tree(library.path("player.bt.json")).params["aim"].default == 7
    assert library.tree(library.path("player.bt.json")).params["aim"].default == 2


def test_a_cancelled_sweep_keeps_what_it_has(known, qtbot):
    tab = open_tab(known, SweepTab, runs=50_000)
    tab.take_knob(tab.setup.knobs().find("player:aim"))
    tab.bar.button.click()
    qtbot.waitUntil(lambda: not tab.chart.is_empty, timeout=60_000)
    run(qtbot, tab)
    assert tab.note.text().startswith(f"Stopped after {tab.sweep.done} of 300000 runs.")
    assert not tab.chart.is_empty and tab.export.isEnabled()


def test_typed_values_are_read_by_the_declaration(known):
    knobs = open_tab(known, SweepTab).setup.knobs()
    assert usual_values(knobs.find("player:arrows")) == [1, 2, 3, 5, 7, 9]
    assert read_values(knobs.find("player:idle"), "0,5; 30%") == [0.3, 0.5]
    for typed in ("1, 10", "1, 2.5", "1, two", "3, 3"):
        with pytest.raises(TreeError):
            read_values(knobs.find("player:arrows"), typed)


def test_a_roster_is_sorted_and_a_row_can_be_watched(arena, qtbot):
    tab = open_tab(arena, RosterSweepTab, seconds=4)
    tab.runs.setValue(2)
    show_measure(tab, "damage_taken")
    run(qtbot, tab)
    roster, points = load_roster(arena.workspace.library, "monsters"), tab.chart.points
    means = [point.estimate.mean for point in points]
    assert len(means) == len(roster.rows) and means == sorted(means) and means[0] < means[-1]

    export(tab, tab.export.table, roster.path.with_name("results.csv"))
    rows = csv.DictReader(roster.path.with_name("results.csv").read_text("utf-8-sig").splitlines())
    assert {row["value"]: row["name"] for row in rows}["monsters/1003"] == "Goblin"

    before = roster.path.read_bytes()
    export(tab, tab.export.table, roster.path)
    assert "is a roster" in last_message(arena) and roster.path.read_bytes() == before

    show_measure(tab, "won")
    tab.chart.pick([point.label for point in tab.chart.points].index("1003 Goblin"))
    tab.offer_runs()
    assert tab.watch.menu().actions()[0].text().startswith(("The quickest win", "The quickest loss"))
    tab.watch.menu().actions()[0].trigger()
    project = arena.findChild(Runner).staging.adjust(arena.workspace.library.snapshot()).project
    assert tab.setup.matchups.read(project, project.settings).theirs == {"monsters/1003": 1}


def tune(qtbot, shell, knob, runs):
    tab = open_tab(shell, TuneTab)
    show_measure(tab, "score")
    tab.aim.setCurrentIndex(tab.aim.findData("max"))
    tab.knobs.add(tab.setup.knobs().find(knob))
    tab.runs.setValue(runs)
    run(qtbot, tab)
    return tab


def test_tuned_values_are_applied_and_taken_back(known, qtbot):
    tab = tune(qtbot, known, "player:aim", 150)
    before, after = (row.estimate for row in tab.comparison.rows)
    assert tab.verdict.text().startswith("Confirmed") and after.low > before.high
    tab.apply.click()
    assert tab.setup.knobs().find("player:aim").value == tab.tuning.values["player:aim"] != 2
    assert not tab.apply.isEnabled()
    known.workspace.undo()
    assert tab.setup.knobs().find("player:aim").value == 2 and tab.apply.isEnabled()
    assert tab.note.text() == ""

    tab.bar.latest = replace(tab.tuning, cancelled=True)
    known.dialogs.answers.append(None)
    tab.apply.click()
    assert "not confirmed" in last_message(known) and tab.setup.knobs().find("player:aim").value == 2


def test_a_share_may_be_aimed_at_without_the_per_cent_sign(arena):
    tab = open_tab(arena, TuneTab)
    tab.setup.shares.add("won")
    for measure, typed, aim in (
        ("won", "60", 0.6),
        ("won", "0.6", 0.6),
        ("won", "1", 1),
        ("seconds", "60", 60),
    ):
        show_measure(tab, measure)
        tab.value.setText(typed)
        assert tab._read_target().aim == aim


def test_a_question_belongs_to_the_trials_window_while_that_is_in_use(arena, qtbot):
    window, parents = open_tab(arena, TuneTab).window(), []
    qtbot.waitUntil(lambda: QApplication.activeWindow() is window)

    def answer():
        parents.append(QApplication.activeModalWidget().parentWidget())
        QApplication.activeModalWidget().close()

    QTimer.singleShot(0, answer)
    Dialogs(arena).ask("Apply", "Sure?", {"apply": "Apply"})
    assert parents == [window]


def test_soccer_teams_are_chosen_in_the_form(qtbot, tmp_path):
    shell = make_window(qtbot)
    shell.open_sample("soccer", tmp_path / "soccer")
    tab = open_tab(shell, TuneTab)
    tab.window().form.refresh()
    box = tab.window().form.cast["blue"].findChild(QComboBox)
    assert box.currentText() == "teams/marking"
    box.setCurrentIndex(box.findText("teams/states"))
    box.activated.emit(box.currentIndex())
    assert tab.setup.trial().settings == {"blue": "teams/states"}
    assert shell.workspace.project.settings["blue"] == "teams/marking"


def test_an_idle_knob_shows_no_gain(known, qtbot):
    tab = tune(qtbot, known, "player:idle", 40)
    assert tab.verdict.text().startswith("No gain shown")


def test_one_undo_takes_back_trees_cells_settings_and_the_trial(arena):
    setup, workspace = open_tab(arena, TuneTab, set={"monsters/1001:leash": 9}).setup, arena.workspace
    values = {
        "monsters/brawler:leash": 11,
        "monsters/1001:leash": 3,
        "monsters/1002:flee_below": 0.25,
        "settings:kinds.boss.hp": 123,
        "settings:player_skill": 0.15,
    }

    def now():
        return {name: setup.knobs().find(name).value for name in values}

    before, steps = now(), len(workspace.history.done)
    apply_values(setup, values, "Apply")
    assert now() == values and len(workspace.history.done) == steps + 1
    workspace.undo()
    assert now() == before and not workspace.unsaved()
    workspace.redo()
    arena.commands.run("file.save_all")
    saved = Knobs(Library(workspace.folder), setup.trial())
    assert {name: saved.find(name).value for name in values} == values


def test_nothing_is_applied_if_a_value_belongs_in_a_workbook(known):
    workspace, book = known.workspace, openpyxl.Workbook()
    book.active.append(["id", "tree", "aim"])
    book.active.append([1, "player", 4])
    book.save(workspace.folder / "archers.xlsx")
    with workspace.edit_project("Add") as project:
        project.rosters["archers"] = RosterSpec("archers.xlsx")
    setup = open_tab(known, TuneTab).setup
    with pytest.raises(TreeError, match=r"C2.*Type 6 here"):
        apply_values(setup, {"player:arrows": 5, "archers/1:aim": 6}, "Apply")
    assert setup.knobs().find("player:arrows").value == 2 and workspace.history.undo_label == "Add"
