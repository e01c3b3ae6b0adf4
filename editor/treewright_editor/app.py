"""Starting the editor."""

from __future__ import annotations

import gc
import importlib
import importlib.util
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from treewright_editor import display

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

# Each is a package with `feature.install(shell)`. Their order is that of their docks and commands.
FEATURES = ("canvas", "panels", "preview", "debugger", "matches", "importing", "comparing")


def create_window(features: Sequence[str] | None = None) -> Shell:
    """A window with no document, not yet shown. There must be a QApplication."""
    from treewright_editor.shell import Shell

    shell = Shell(another_window=lambda: create_window(features))
    for name in FEATURES if features is None else features:
        package = f"treewright_editor.{name}"
        if importlib.util.find_spec(package) and importlib.util.find_spec(f"{package}.feature"):
            try:
                importlib.import_module(f"{package}.feature").install(shell)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
    shell.finish_setup()
    return shell


def launch(path: Path | None = None) -> int:
    # Importing Qt makes many objects and no garbage.
    gc.disable()
    if not display.load_qt():
        return 1
    from PySide6.QtWidgets import QApplication

    from treewright_editor import courtesy, icons, theme, translations
    from treewright_editor.shell import guard
    from treewright_editor.shell.background import after_first_paint
    from treewright_editor.shell.garbage import Collector
    from treewright_editor.shell.settings import open_settings

    with display.explaining_failure():
        app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    app.setApplicationName("Treewright")
    app.setWindowIcon(icons.app_icon())
    courtesy.shorten_turns()
    # Ctrl+C in the terminal ends the editor at once. Unsaved work is offered at the next start.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    settings = open_settings()
    translations.install(app, str(settings.value("language", "")))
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
