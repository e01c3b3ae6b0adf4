import os
import subprocess
import sys

import pytest

from treewright_editor import display

linux_only = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="about Linux desktops")
_DISPLAY_NAMES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")


def start_editor(**environment):
    inherited = {name: value for name, value in os.environ.items() if name not in _DISPLAY_NAMES}
    return subprocess.run(
        [sys.executable, "-m", "treewright_editor"],
        env=inherited | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


@pytest.mark.parametrize(
    ("installer", "command"),
    [
        ("apt", "sudo apt install libxcb-cursor0 libxcb-shape0 libxkbcommon-x11-0"),
        ("dnf", "sudo dnf install libxcb libxkbcommon-x11 xcb-util-cursor"),
        ("pacman", "sudo pacman -S libxcb libxkbcommon-x11 xcb-util-cursor"),
    ],
)
def test_the_advice_is_one_command_for_all_that_is_missing(installer, command):
    missing = ["libxkbcommon-x11.so.0", "libxcb-cursor.so.0", "libxcb-shape.so.0", "libxcb-cursor.so.0"]
    assert command in display.advice(missing, installer)


@linux_only
def test_with_no_desktop_the_editor_says_so():
    result = start_editor()
    assert result.returncode == 1 and "needs a desktop" in result.stderr


@linux_only
def test_where_qt_would_abort_the_editor_names_the_package(tmp_path):
    ldd = tmp_path / "ldd"
    ldd.write_text("#!/bin/sh\necho '\tlibxcb-cursor.so.0 => not found'\n", encoding="utf-8")
    ldd.chmod(0o755)
    result = start_editor(QT_QPA_PLATFORM="unloadable", PATH=str(tmp_path))
    assert result.returncode == 1 and "sudo apt install libxcb-cursor0" in result.stderr


@linux_only
def test_a_library_that_qt_itself_needs_is_named_too(monkeypatch, capsys):
    class Lacking:
        @staticmethod
        def find_spec(name, *_rest):
            if name == "PySide6.QtWidgets":
                raise ImportError("libEGL.so.1: cannot open shared object file: No such file or directory")

    monkeypatch.delitem(sys.modules, "PySide6.QtWidgets", raising=False)
    monkeypatch.setattr(sys, "meta_path", [Lacking, *sys.meta_path])
    monkeypatch.setattr(display.shutil, "which", lambda _name: None)
    assert not display.load_qt()
    assert "sudo apt install libegl1" in capsys.readouterr().err
