"""Keys that a system keeps for itself, and files that macOS hands over."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QKeySequence

from tests.shell.window import press
from treewright_editor.shell import taken_keys
from treewright_editor.shell.commands import key_sequences


@pytest.mark.parametrize("system", taken_keys.TAKEN)
def test_no_menu_shows_a_key_that_the_system_keeps(window, monkeypatch, system):
    monkeypatch.setattr(taken_keys, "sys", SimpleNamespace(platform=system))
    taken = list(map(QKeySequence, taken_keys.TAKEN[system]))
    firsts = {each.id: key_sequences(each.shortcut)[0] for each in window.commands if each.shortcut}
    assert [name for name, key in firsts.items() if key in taken] == []


def test_a_second_key_does_what_the_first_does(window, project):
    window.open_path(project / "boss.bt.json")
    press("Ctrl+K")
    assert window.dock("search").isVisible()
    assert not window.view.hasFocus()
    press("Ctrl+Shift+C")
    assert window.view.hasFocus()


FROM_FINDER = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from treewright_editor import app
from treewright_editor.shell import Shell
from treewright_editor.shell.application import Application

def report():
    if opened := [each.title for shell in Shell.windows for each in shell.workspace.documents]:
        print(ascii(opened), application.activeModalWidget())
        application.exit()

application = Application()
for file in (sys.argv[1], *sys.stdin.buffer.read().decode().splitlines()):
    application.sendEvent(application, QFileOpenEvent(file))
QTimer(application, interval=50, timeout=report).start()
app.launch()
"""


def test_files_from_finder_open_although_they_come_before_the_window(project, private_home):
    files = "\n".join(str(project / name) for name in ("boss.bt.json", "parts/逃跑.bt.json"))
    command = [sys.executable, "-c", FROM_FINDER, "start.py"]
    done = subprocess.run(command, input=files.encode(), capture_output=True, timeout=60, check=True)
    assert done.stdout.decode().strip() == f"{['boss', '逃跑']!a} None"
