"""The steps of "A team of your own" in the soccer page."""

from dataclasses import replace

from tests.manual.reader import Reader, until
from tests.shell.gestures import choose, click
from tests.shell.window import make_window
from treewright_editor.document import edits
from treewright_editor.matches.dialog import MatchDialog


def test_a_copied_team_is_changed_watched_and_compared(qtbot):
    shell = make_window(qtbot)
    reader = Reader(shell)
    reader.open_sample("soccer")
    reader.start()
    teams = shell.workspace.folder / "teams"
    shell.dialogs.answers.append("mine")
    shell.browser.duplicate_folder(teams / "classic")
    kick = shell.open_path(teams / "mine/kick.bt.json")
    pressure = kick.tree.params["pressure"]
    assert pressure.default == 60
    edits.set_tree_field(kick, "params", {**kick.tree.params, "pressure": replace(pressure, default=20)})

    until(lambda: reader.preview.world_bar.settings["red"].findText("mine") >= 0)
    choose(reader.preview.world_bar.settings["red"], "mine")
    until(lambda: reader.session.info.tree == "teams/mine/player.bt.json")

    shell.commands.run("soccer.match")
    dialog = shell.findChild(MatchDialog)
    assert (dialog.home.currentText(), dialog.away.currentText()) == ("mine", "classic")
    dialog.match_seconds = 10
    dialog.matches.setValue(2)
    click(dialog.play)
    until(lambda: not dialog.is_playing)
    assert dialog.verdict.text().startswith("mine won ")
