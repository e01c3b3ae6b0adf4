"""Runs under Wine: opens the arena in a real window, presses Play, and saves a picture of the window."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.manual.reader import Reader, until
from tests.shell.gestures import press
from tests.shell.window import script_dialogs
from treewright_editor import theme, translations
from treewright_editor.app import create_window

FRAMES = 150


def main(picture: Path) -> None:
    application = QApplication(["treewright", "-platform", "windows"])
    # Qt would carry on after an error in a slot.
    errors: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    translations.install(application)
    theme.set_mode("light")
    shell = create_window()
    script_dialogs(shell.dialogs)
    shell.setGeometry(application.primaryScreen().geometry())
    shell.show()
    reader = Reader(shell)
    try:
        reader.open_sample("arena")
        press("F5")
        until(lambda: reader.session.info and reader.session.history.last_frame >= FRAMES)
        if not shell.grab().save(str(picture)):
            raise OSError(f"{picture} was not saved")
    except Exception as error:
        errors.append(error)
    finally:
        sys.excepthook = sys.__excepthook__
        shell.shut_down()
        shell.close()
    if errors:
        raise errors[0]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
