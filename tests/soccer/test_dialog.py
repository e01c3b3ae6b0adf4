import pytest

from tests.shell.window import last_message, make_window
from tests.soccer.situations import edit_node
from treewright.simulation import Simulation
from treewright_editor.matches.dialog import MatchDialog
from treewright_editor.preview.runner import Runner


@pytest.fixture
def window(qtbot):
    window = make_window(qtbot, features=["preview", "matches"])
    yield window
    window.close()


def open_dialog(window, matches):
    window.commands.run("soccer.match")
    dialog = window.findChild(MatchDialog)
    dialog.match_seconds = 5
    dialog.matches.setValue(matches)
    return dialog


def test_the_sample_teams_play_with_no_project_open_until_cancelled(window, qtbot):
    dialog = open_dialog(window, 500)
    dialog.play.click()
    qtbot.waitUntil(lambda: dialog.progress.value() >= 2, timeout=60_000)
    assert dialog.play.text() == "Cancel"
    dialog.play.click()
    qtbot.waitUntil(lambda: not dialog.is_playing, timeout=60_000)
    assert dialog.chart.teams == ("classic", "marking")
    assert dialog.verdict.text().startswith(f"Stopped after {len(dialog.series.results)} of 500 matches.")
    assert "Passes: classic" in dialog.chart.accessibleDescription()
    assert not dialog.chart.grab().isNull()


def test_a_failure_leads_to_its_node(window, qtbot, tmp_path):
    window.open_sample("soccer", tmp_path / "soccer")
    path = tmp_path / "soccer/teams/marking/position.bt.json"
    edit_node(path, "go_home", on_enter="error('boom')")
    dialog = open_dialog(window, 1)
    dialog.play.click()
    qtbot.waitUntil(lambda: not dialog.is_playing, timeout=60_000)
    assert 'away team "marking", seed 0' in dialog.problem.toPlainText()
    dialog.show_node.click()
    assert (window.document.path, window.document.selection) == (path, ("go_home",))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_click_plays_that_very_match_in_the_preview(window, qtbot, tmp_path, seed):
    window.open_sample("soccer", tmp_path / "soccer")
    dialog, runner = open_dialog(window, 1), window.findChild(Runner)
    dialog.seed.setValue(seed)
    dialog.play.click()
    qtbot.waitUntil(lambda: not dialog.is_playing, timeout=60_000)
    dialog.match_list.picked.emit(0)
    assert runner.session.playing and runner.session.seed == seed and not dialog.isVisible()

    staged = window.workspace.library.snapshot()
    staged.overlay, staged.project, staged.tables = runner.staging.stand_ins(staged)
    again = Simulation(staged, seed=seed)
    for _ in range(round(runner.staging.seconds / again.world.step_seconds)):
        again.step()
    match, tallies = dialog.series.results[0], again.world.game.sheet.tallies
    assert (match.home, match.away) == (
        tallies["Blue" if seed else "Red"],
        tallies["Red" if seed else "Blue"],
    )


def test_teams_from_outside_the_project_say_how_to_watch_them(window, qtbot):
    dialog = open_dialog(window, 1)
    dialog.play.click()
    qtbot.waitUntil(lambda: not dialog.is_playing, timeout=60_000)
    dialog.match_list.picked.emit(0)
    assert "open a soccer project" in last_message(window)
