"""Makes every picture of the manual from the running editor: `python -m tools.screenshots`.

It needs no display, but it needs a font with Chinese characters.
"""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from PIL import Image, ImageQt
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from tests.checkout import DOCS
from tests.manual.reader import Reader, until
from tests.shell.gestures import press
from tests.shell.window import script_dialogs
from treewright_editor import theme, translations
from treewright_editor.app import create_window
from treewright_editor.canvas.paint.picture import render_tree
from treewright_editor.shell import Shell

IMAGES = DOCS / "images"
# Longer than any sliding of cards, and than the panels wait before they refresh.
REST_SECONDS = 0.8
THE_GUARD_FLEES = 540


def save(name: str, image: QImage) -> None:
    """With a palette, a picture takes a third of the room."""
    colours = ImageQt.fromqimage(image).convert("RGB")
    few = colours.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    few.save(IMAGES / f"{name}.png", optimize=True)


def rest() -> None:
    end = time.monotonic() + REST_SECONDS
    until(lambda: time.monotonic() > end)


def shoot(name: str, shell: Shell, *parts: QWidget) -> None:
    """The whole window, or as much of it as holds the parts."""
    shell.toast.hide()
    shell.view.fit()
    rest()
    area = QRect()
    for part in parts or [shell]:
        area |= QRect(part.mapTo(shell, part.rect().topLeft()), part.size())
    save(name, shell.grab(area).toImage())


def resize(shell: Shell, width: int, height: int) -> None:
    """Small enough for a page to show it legibly."""
    shell.resize(width, height)
    rest()


@contextmanager
def editor(sample: str, language: str = "en") -> Iterator[Reader]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["TREEWRIGHT_HOME"] = home
        translations.install(QApplication.instance(), language)
        shell = create_window()
        script_dialogs(shell.dialogs)
        shell.resize(1600, 900)
        shell.show()
        reader = Reader(shell)
        try:
            reader.open_sample(sample)
            reader.start()
            yield reader
        finally:
            shell.shut_down()
            shell.close()


def overview(name: str, language: str, card: str) -> None:
    with editor("arena", language) as reader:
        reader.play_to(THE_GUARD_FLEES)
        reader.click_card(card)
        shoot(name, reader.shell)


def tutorial(suffix: str, language: str) -> None:
    with editor("arena", language) as reader:
        shell = reader.shell
        reader.make_the_healer()
        reader.play_the_healer()
        reader.ask_why()
        resize(shell, 1366, 740)
        shoot(f"tutorial-why{suffix}", shell, shell.tabs, shell.dock("preview"))
        press("Shift+F5")
        reader.click_card("Heal")
        resize(shell, 1240, 600)
        parts = shell.dock("palette"), shell.dock("inspector"), shell.tabs
        shoot(f"tutorial-tree{suffix}", shell, *parts)


def debugging() -> None:
    with editor("arena") as reader:
        shell = reader.shell
        reader.play_to(THE_GUARD_FLEES)
        reader.session.seek(126)
        reader.click_card("Attack")
        press("F9")
        reader.click_card("Run away")
        shoot("debugging", shell, shell.tabs, shell.dock("preview"))


def soccer() -> None:
    with editor("soccer") as reader:
        shell = reader.shell
        reader.play_to(600)
        shell.open_path(shell.workspace.folder / "teams/classic/player.bt.json")
        resize(shell, 1500, 800)
        shoot("soccer", shell, shell.tabs, shell.dock("preview"))


def canvas() -> None:
    with editor("arena") as reader:
        workspace, path = reader.shell.workspace, IMAGES / "canvas.png"
        render_tree(workspace.tree(workspace.folder / "boss.bt.json"), workspace.project, path, scale=1)
        save("canvas", QImage(path))


def give_up(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Qt would carry on, and the pictures would be those of a broken window."""
    sys.__excepthook__(kind, error, trace)
    os._exit(1)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    sys.excepthook = give_up
    theme.set_mode("light")
    overview("editor", "en", "Attack")
    tutorial("", "en")
    debugging()
    soccer()
    canvas()
    # Last, since Chinese changes the application's font.
    overview("editor-zh", "zh_CN", "攻击")
    tutorial("-zh", "zh_CN")
    application.quit()


if __name__ == "__main__":
    main()
