"""A whole editor window for tests, whose dialogs are answered from a script."""

import sys
from functools import partial
from importlib import import_module

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from treewright_editor.app import create_window
from treewright_editor.canvas import feature as canvas
from treewright_editor.preview.runner import Runner
from treewright_editor.shell import Shell, guard


def script_dialogs(dialogs):
    """Each question takes the next of `dialogs.answers`; `dialogs.shown` lists all as (title, text)."""
    dialogs.answers, dialogs.shown = [], []

    def question(title, text="", *_rest, **_named):
        dialogs.shown.append((title, str(text)))
        assert dialogs.answers, f"no answer is scripted for the dialog {title!r}: {text}"
        return dialogs.answers.pop(0)

    for name in ("ask", "text", "open_file", "open_files", "save_file", "folder", "encoding", "start"):
        setattr(dialogs, name, question)
    dialogs.error = lambda title, text, details="": dialogs.shown.append((title, text))


def _close_without_asking(_widget):
    for shell in list(Shell.windows):
        shell.shut_down()
        shell.close()


def _install(names, shell):
    """The named features. What they need of the others is made, but adds nothing to the window."""
    canvases = canvas.install(shell) if "canvas" in names else canvas.Canvases(shell)
    for name in names:
        if name != "canvas":
            runner = shell.findChild(Runner)
            needs = {
                "panels": [canvases],
                "debugger": [canvases, runner],
                "matches": [runner],
                "trials": [runner],
            }
            import_module(f"treewright_editor.{name}.feature").install(shell, *needs.get(name, []))


def make_window(qtbot, features=None):
    # As in the real editor, a refusal becomes a message. pytest-qt puts its hook back after the test.
    sys.excepthook = guard.hook(sys.excepthook)
    shell = create_window() if features is None else create_window(partial(_install, features))
    script_dialogs(shell.dialogs)
    qtbot.addWidget(shell, before_close_func=_close_without_asking)
    shell.resize(1600, 900)
    with qtbot.waitActive(shell):
        shell.show()
        shell.activateWindow()
    return shell


@pytest.fixture
def window(qtbot, private_home):
    return make_window(qtbot)


@pytest.fixture
def bare_window(qtbot, private_home):
    """With no features: much quicker, for tests of the window itself."""
    return make_window(qtbot, features=[])


def press(keys, widget=None):
    """Presses a shortcut such as "Ctrl+S" where the focus is."""
    combination = QKeySequence(keys)[0]
    target = widget or QApplication.focusWidget() or QApplication.activeWindow()
    QTest.keyClick(target, combination.key(), combination.keyboardModifiers())


def last_message(shell):
    return shell.dialogs.shown[-1][1]
