import subprocess
import sys
from collections import defaultdict

import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.shell.window import make_window, press
from treewright_editor import theme
from treewright_editor.document import edits
from treewright_editor.shell import Command
from treewright_editor.shell.picker import Picker
from treewright_editor.shell.settings import open_settings
from treewright_editor.shell.standard_commands import relabel_history


def test_one_command_is_in_the_menu_on_its_key_and_in_the_palette(shell, qtbot):
    runs = []
    action = shell.commands.add(
        Command(
            "test.roar", "Roar", lambda: runs.append(1), "F12", lambda: shell.document.selection, menu="node"
        )
    )
    press("F12")
    assert runs == [] and not action.isEnabled()
    shell.document.select(["a"])
    press("F12")
    assert runs == [1] and action in shell.commands.menu("node").actions()
    press("Ctrl+Shift+P")
    picker = shell.findChild(Picker)
    QTest.keyClicks(picker.field, "roar")
    assert (picker.shown[0].label, picker.shown[0].detail) == ("Node: Roar", "F12")
    press("Return", picker.field)
    qtbot.waitUntil(lambda: runs == [1, 1])


def test_no_two_commands_of_the_whole_editor_share_a_key(window):
    owners = defaultdict(set)
    for command in window.commands:
        for keys in window.commands.action(command.id).shortcuts():
            owners[keys.toString()].add(command.id)
    assert {keys: ids for keys, ids in owners.items() if len(ids) > 1} == {}


def test_the_theme_changes_at_once_and_is_remembered(shell):
    def shade():
        return shell.toolbar.grab().toImage().pixelColor(shell.toolbar.width() - 4, 4).lightness()

    light = shade()
    try:
        shell.commands.run("theme.dark")
        assert shade() < 80 < light and open_settings().value("theme") == "dark"
    finally:
        theme.set_mode("system")


def test_a_panel_behind_a_tab_is_built_only_when_it_is_shown(bare_window, qtbot):
    built = []
    for name in ("front", "back"):
        bare_window.add_dock(name, name, lambda name=name: built.append(name) or QLabel(name), "bottom")
    bare_window.workspace.new_tree()
    assert built == ["front"] and bare_window.dock("front").titleBarWidget().height() == 0
    bare_window.commands.run("dock.back")
    assert built == ["front", "back"]
    bare_window.commands.run("dock.back")
    assert bare_window.dock("back").isHidden()
    qtbot.waitUntil(lambda: bare_window.dock("front").titleBarWidget().height() > 0)


@pytest.mark.parametrize("size", [(1280, 720), (1600, 900), (1920, 1080)])
def test_the_whole_editor_fits_the_screen_and_the_canvas_gets_the_most_room(qtbot, tmp_path, size):
    shell = make_window(qtbot)
    shell.resize(*size)
    shell.open_sample("arena", tmp_path / "arena")
    qtbot.wait(1)
    assert shell.size().toTuple() == size
    assert shell.view.width() > 0.42 * size[0] and shell.view.height() > 0.55 * size[1]


def test_starting_loads_none_of_the_slow_libraries():
    program = """
import sys
from PySide6.QtWidgets import QApplication
from treewright_editor.app import create_window
app = QApplication([])
create_window().shut_down()
print(*sorted({"numpy", "networkx", "lupa", "distributed"} & sys.modules.keys()))
"""
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, encoding="utf-8", check=True
    )
    assert result.stdout.split() == []


def test_the_tooltip_of_undo_shows_a_name_that_looks_like_markup(shell):
    edits.set_argument(shell.document, "a", "<b>size</b>", 1)
    relabel_history(shell)
    tip = shell.commands.action("edit.undo").toolTip()
    shown = QTextDocumentFragment.fromHtml(tip).toPlainText()
    assert shown.startswith("Undo: Edit <b>size</b>")
