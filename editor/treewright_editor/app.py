"""Starting the editor. Qt is imported late, so that a missing system library gets a clear message."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from treewright_editor import display

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


def add_features(shell: Shell) -> None:
    """Each is handed the features that it needs. Their order is that of their docks and commands."""
    from treewright_editor.bugs import feature as bugs
    from treewright_editor.canvas import feature as canvas
    from treewright_editor.comparing import feature as comparing
    from treewright_editor.debugger import feature as debugger
    from treewright_editor.importing import feature as importing
    from treewright_editor.jobs import feature as jobs
    from treewright_editor.matches import feature as matches
    from treewright_editor.panels import feature as panels
    from treewright_editor.preview import feature as preview
    from treewright_editor.rosters import feature as rosters
    from treewright_editor.trials import feature as trials
    from treewright_editor.variants import feature as variants

    canvases = canvas.install(shell)
    docked = panels.install(shell, canvases)
    variants.install(shell, canvases, docked)
    runner = preview.install(shell)
    debugger.install(shell, canvases, runner)
    jobs.install(shell, docked, runner)
    bugs.install(shell, canvases, docked, runner)
    rosters.install(shell, runner)
    trials.install(shell, runner)
    matches.install(shell, runner)
    importing.install(shell)
    comparing.install(shell)


def create_window(features: Callable[[Shell], object] = add_features) -> Shell:
    """A window with no document, not yet shown. There must be a QApplication."""
    from treewright_editor.shell import Shell, standard_commands

    shell = Shell(another_window=lambda: create_window(features))
    standard_commands.register(shell)
    features(shell)
    shell.finish_setup()
    return shell


def _own_taskbar_button() -> None:
    """Or Windows groups the window with other Python programs, under Python's icon."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Treewright.Editor")


def launch(path: Path | None = None) -> int:
    # Importing Qt makes many objects and no garbage.
    gc.disable()
    if not display.load_qt():
        return 1
    from PySide6.QtWidgets import QApplication

    from treewright_editor import icons, theme, translations
    from treewright_editor.shell import guard
    from treewright_editor.shell.application import Application
    from treewright_editor.shell.background import after_first_paint
    from treewright_editor.shell.garbage import Collector
    from treewright_editor.shell.settings import open_settings

    _own_taskbar_button()
    with display.explaining_failure():
        app = QApplication.instance() or Application()
    assert isinstance(app, QApplication)
    app.setApplicationName("Treewright")
    app.setWindowIcon(icons.app_icon())
    # Ctrl+C in the terminal ends the editor at once. Unsaved work is offered at the next start.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    settings = open_settings()
    translations.install(app)
    theme.set_mode(str(settings.value("theme", "system")))
    sys.excepthook = guard.hook(guard.show_unexpected)
    shell = create_window()
    if path is not None and (centre := shell.centralWidget()):
        # Or the welcome page would flash by.
        centre.hide()
    shell.show()
    Collector(app)
    after_first_paint(shell, lambda: shell.start(path))
    return app.exec()
