"""The canvas with 2,000 and 10,000 nodes, beside one QGraphicsItem for each node.

Times are by the clock, from the event to the painted frame.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, qInstallMessageHandler
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from treewright.files import save_tree
from treewright.model import Node, Tree
from treewright_editor.app import create_window
from treewright_editor.canvas.editing.catalogue import entry_of
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.document import edits
from treewright_editor.shell.garbage import Collector

SIZES = (2_000, 10_000)
FRAMES = 20
# The top of a small branch in the middle of either tree.
CHOSEN = "n400"
LEFT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
NO_BUTTON, NO_KEYS = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def big_tree(size):
    """Every card says something different, so that none shares a picture."""
    chance = random.Random(1)
    nodes = [Node("n0", "selector", "Root")]
    for parent in nodes:
        for _ in range(min(chance.randint(2, 6), size - len(nodes))):
            number = len(nodes)
            guard = f"self.hp < {number}" if chance.random() < 0.3 else ""
            nodes.append(Node(f"n{number}", "sequence", f"Step {number}", precondition=guard))
            parent.children.append(nodes[-1])
        if not parent.children:
            parent.type, parent.update = "action", f"request('go', {parent.id[1:]})"
    return Tree(nodes[0])


def timed(act):
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    return (time.perf_counter() - start) * 1000


def mouse(view, kind, at, button, held):
    QApplication.sendEvent(view.viewport(), QMouseEvent(kind, at, at, button, held, NO_KEYS))


def drag_frames(view, start, button):
    mouse(view, QEvent.Type.MouseButtonPress, start, button, button)
    QApplication.processEvents()
    points = [start + QPointF(12 * step, 4 * step) for step in range(1, FRAMES + 1)]
    times = [timed(lambda at=at: mouse(view, QEvent.Type.MouseMove, at, NO_BUTTON, button)) for at in points]
    view.pointer.cancel()
    return times


def zoom_frames(view):
    def turn(by):
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            view.middle, view.middle, QPoint(), QPoint(0, by), NO_BUTTON, NO_KEYS, phase, False
        )
        QApplication.sendEvent(view.viewport(), event)

    return [timed(lambda step=step: turn(12 if step < FRAMES / 2 else -12)) for step in range(FRAMES)]


def look(view, zoom):
    if zoom is None:
        view.fit()
    else:
        view.look(view.sheet.rect_of(view.sheet.cards[CHOSEN]).center(), view.middle, zoom)
    for _ in range(12):
        view.viewport().repaint()


def frame_times(view):
    """Each gesture's median frame, at the zoom where that is slowest."""
    gestures = {
        "Pan": lambda: drag_frames(view, view.middle, MIDDLE),
        "Zoom": lambda: zoom_frames(view),
        "Drag a branch": lambda: drag_frames(view, view.rect_of(CHOSEN).center(), LEFT),
    }
    times = dict.fromkeys(gestures, 0)
    for zoom in (1, 0.4, 0.1, None):
        for name, gesture in gestures.items():
            look(view, zoom)
            times[name] = max(times[name], statistics.median(gesture()))
    return times


def baseline_frame(sheet, size):
    """The whole tree, with a rectangle, a title and a wire for each node as items."""
    scene, view = QGraphicsScene(), QGraphicsView()
    for card in sheet.cards.values():
        rect = sheet.rect_of(card)
        scene.addRect(rect)
        scene.addSimpleText(card.face.title).setPos(rect.topLeft())
        if card.parent:
            scene.addLine(card.u, card.v, card.parent.u, card.parent.v)
    view.setScene(scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(size)
    view.show()
    view.fitInView(sheet.bounds, Qt.AspectRatioMode.KeepAspectRatio)
    QApplication.processEvents()
    return statistics.median(timed(view.viewport().repaint) for _ in range(5))


def edit_times(view):
    """Each edit's median of three."""
    document, editing, scene = view.document, view.editing, view.sheet
    wait, cooldown = (entry_of(document.project.node_type(name)) for name in ("wait", "cooldown"))

    def move():
        scene.lift(scene.cards[CHOSEN].branch())
        scene.drag(10, 150)
        editing.move_lifted({}, True)

    actions = {
        "Add a node": lambda: editing.add(wait, Target(scene.cards[CHOSEN], 1)),
        "Type a precondition": lambda: edits.set_field(
            document, CHOSEN, "precondition", "bb.a and bb.target"
        ),
        "Wrap": lambda: editing.wrap(cooldown, editing.selected()),
        "Duplicate": editing.duplicate,
        "Delete": editing.delete,
        "Move by hand": move,
        "Change direction": lambda: editing.tidy("right"),
    }
    times, undos = {name: [] for name in actions}, []
    for name, act in [*actions.items()] * 3:
        document.select([CHOSEN])
        look(view, 1)
        QApplication.processEvents()
        times[name].append(timed(act))
        undos.append(timed(document.undo))
    return {name: statistics.median(each) for name, each in (times | {"Undo": undos}).items()}


def measure(shell, path):
    """One size's column of the first table, and its three of the second."""
    opening = timed(lambda: shell.open_path(path))
    view = shell.view
    document, scene = view.document, view.sheet
    frames = frame_times(view)
    frames["Baseline: the whole tree as Qt's items"] = baseline_frame(scene, view.size())
    cases = {"tidy": edit_times(view)}
    with document.step("Frames"):
        for number in range(110, 490, 19):
            document.select([f"n{number}"])
            edits.add_frame(document, "frame", (0, 0, 0, 0), "Group", [n.id for n in document.current.walk()])
    cases["20 frames"] = edit_times(view)
    document.undo()
    edits.move(document, scene.unsaved_positions(scene.tops[0]))
    cases["by hand"] = edit_times(view)
    document.undo()
    return frames | {"Open the file": opening}, cases


def print_table(columns):
    print("| | " + " | ".join(columns) + " |\n|---|" + "---:|" * len(columns))
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(f"{column[row]:.0f}" for column in columns.values()) + " |")
    print()


def main(folder):
    os.environ["TREEWRIGHT_HOME"] = str(folder / "home")
    qInstallMessageHandler(lambda *_: None)
    app = QApplication(sys.argv[:1])
    shell = create_window()
    shell.resize(1600, 900)
    shell.show()
    QApplication.processEvents()
    Collector(app)
    frames, edited = {}, {}
    for size in SIZES:
        save_tree(big_tree(size), path := folder / f"tree{size}.bt.json")
        frames[f"{size:,} nodes"], cases = measure(shell, path)
        edited |= {f"{size:,}, {name}": times for name, times in cases.items()}
    shell.shut_down()
    print("The window is 1600×900, painted in software. All times are in ms.\n")
    print("A frame, as the median at the slowest of four zooms. The aim is 16 at 2,000 nodes.\n")
    print_table(frames)
    print("An edit until it is painted, as the median of three. The aim is 50 at 2,000 nodes.\n")
    print_table(edited)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
