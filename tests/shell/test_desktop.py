"""With no console, a start that fails is shown in a message box."""

import sys

import pytest

from treewright_editor import app, desktop


@pytest.fixture
def start(monkeypatch):
    def with_no_console(*words):
        boxes = []
        with monkeypatch.context() as patch:
            patch.setattr(desktop, "show_error", boxes.append)
            patch.setattr(sys, "argv", ["treewright-editor", *words])
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            return desktop.main(), boxes

    return with_no_console


def test_a_path_that_is_not_there(start):
    assert start("守卫.bt.json") == (1, ["守卫.bt.json: error: there is no such file or folder\n"])


def test_wrong_usage(start):
    status, (box,) = start("--nothing")
    assert status == 2 and "--nothing" in box


def test_an_import_that_fails(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "treewright_editor.app", None)
    status, (box,) = start()
    assert status == 1 and "ModuleNotFoundError: import of treewright_editor.app" in box


def test_a_warning_is_not_shown(start, monkeypatch):
    monkeypatch.setattr(app, "launch", lambda path: print("a warning", file=sys.stderr) or 0)
    assert start() == (0, [])
