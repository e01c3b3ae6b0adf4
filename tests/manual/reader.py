"""Does what the tutorial says, in a whole window. Its test and tools/screenshots.py both use this."""

import re
import time

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QPushButton

from tests.canvas.hands import Hands
from tests.checkout import blocks
from tests.shell.gestures import choose, click, press, settle, write
from treewright_editor.debugger.why_line import WhyLine
from treewright_editor.i18n import tr
from treewright_editor.panels.docked import Panels
from treewright_editor.preview.panel import PreviewPanel
from treewright_editor.preview.session import DebugSession

PATIENCE_SECONDS = 60
GUARD, BESIDE_THE_GUARD = QPointF(6.5, 1.5), QPointF(8.5, 1.5)
DURING_THE_FIRST_HEAL = 20


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the window never did what was awaited"
        time.sleep(0.005)
        settle()


class Reader:
    """The window's dialogs must be scripted. Time passes by counted steps, so every reading is the same."""

    def __init__(self, shell):
        self.shell, self.session = shell, shell.findChild(DebugSession)

    @property
    def preview(self):
        return self.shell.findChild(PreviewPanel)

    @property
    def why(self):
        return self.shell.findChild(WhyLine).text

    def open_sample(self, name):
        settle()
        click(self.shell.findChild(QPushButton, f"sample.{name}"))
        until(lambda: self.shell.document)

    def start(self):
        press("F10")
        until(lambda: self.session.info and self.session.history.scene_at(1))

    def play_to(self, frame):
        history = self.session.history
        self.session.send("step", count=frame - history.last_frame)
        until(lambda: history.scene_at(frame)["frame"] == frame)

    def click_card(self, name):
        [node] = [each for each in self.shell.document.tree.walk() if each.name == name]
        Hands(self.shell).click(node.id)
        settle()

    def use_tool(self, tool, place):
        picture = self.preview.picture
        choose(self.preview.world_bar.tools, tr(tool))
        click(picture, picture.to_screen().map(place).toPoint())

    def new_tree(self, name):
        self.shell.dialogs.answers.append(name)
        press("Ctrl+N")

    def make_the_healer(self):
        press("Shift+F5")
        self.new_tree("healer")
        for keys, text in re.findall(r"\[(.+?)\]|([^\s\[][^\[]*)", blocks("tutorial.md", "text")[0]):
            press(keys.replace("Enter", "Return")) if keys else write(text.strip())
        self.click_card("Heal")
        builder = self.shell.findChild(Panels).inspector.node_page.form["precondition"].builder
        click(builder.add_button)
        choose(builder.rows[0].subject, "friend_hurt")

    def play_the_healer(self):
        self.start()
        choose(self.preview.world_bar.settings["tree"], "healer")
        self.use_tool("Drop a monster", BESIDE_THE_GUARD)
        self.use_tool("Hurt a creature", GUARD)
        self.play_to(240)

    def ask_why(self):
        self.session.seek(DURING_THE_FIRST_HEAL)
        self.click_card("Stroll")
        until(lambda: self.why.startswith("“Stroll”"))

    def export(self):
        path = self.shell.workspace.folder / "healer.lua"
        self.shell.dialogs.answers.append(path)
        press("Ctrl+S", "Ctrl+E")
        return path
