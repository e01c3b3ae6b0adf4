"""The window with a tree open, and short ways to work its preview and debugger."""

from PySide6.QtCore import QPoint, QPointF, Qt

from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.debugger.why_line import WhyLine
from treewright_editor.preview.lists import AgentList
from treewright_editor.preview.panel import PreviewPanel
from treewright_editor.preview.runner import Runner

PATIENCE_MS = 60_000
LEFT = Qt.MouseButton.LeftButton


class Desk:
    def __init__(self, qtbot, shell):
        self.qtbot, self.shell = qtbot, shell
        self.runner = shell.findChild(Runner)
        self.session = self.runner.session
        self.heard = []
        self.session.heard.connect(self.heard.append)

    def open(self, path):
        self.document = self.shell.open_path(path)
        return self

    def panel(self, dock, kind):
        self.shell.show_dock(dock)
        return self.shell.findChild(kind)

    @property
    def preview(self):
        return self.panel("preview", PreviewPanel)

    @property
    def agents(self):
        return self.panel("agents", AgentList)

    @property
    def marks(self):
        return marks_of(self.shell.document)

    @property
    def notice(self):
        banner = self.preview.notice
        return banner.label.text() if banner.isVisible() else ""

    @property
    def why(self):
        return self.panel("timeline", WhyLine).text

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def await_message(self, kind, cause):
        self.heard.clear()
        cause()
        self.until(lambda: any(each["type"] == kind for each in self.heard))

    def command(self, name):
        assert self.shell.commands.is_enabled(name), name
        self.shell.commands.run(name)

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.shell, key, modifier)

    def enter(self, line, text):
        self.until(line.isEnabled)
        line.setFocus()
        line.selectAll()
        self.qtbot.keyClicks(line, text)
        self.qtbot.keyClick(line, Qt.Key.Key_Return)

    def choose(self, box, data):
        assert box.findData(data) >= 0
        box.setCurrentIndex(box.findData(data))
        box.activated.emit(box.currentIndex())

    def start(self):
        """A run that stands at its beginning, with an agent chosen."""
        self.runner.start()
        self.until(lambda: self.session.info or self.session.client is None)
        assert self.session.info, self.session.notice
        return self

    def step(self, count=1):
        goal = self.session.history.last_frame + count
        self.session.send("step", count=count)
        self.until(lambda: self.scene()["frame"] >= goal)
        return self

    def scene(self):
        return self.session.history.scene_at(self.session.frame) or {
            "frame": -1,
            "shapes": [],
            "headline": "",
        }

    def shapes(self):
        layer = self.session.history.layer
        return [layer(shape[1]) if shape[0] == "layer" else shape for shape in self.scene()["shapes"]]

    def on_screen(self, x, y) -> QPoint:
        return self.preview.picture.to_screen().map(QPointF(x, y)).toPoint()

    def drag(self, widget, start, end, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.mousePress(widget, LEFT, modifier, start)
        self.qtbot.mouseMove(widget, end)
        self.qtbot.mouseRelease(widget, LEFT, modifier, end)
