import pytest

from tests.shell.window import make_window
from tests.soccer.situations import edit_node
from treewright_editor.matches.dialog import MatchDialog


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
