"""The canvas with 10,000 nodes at 1600×900, beside one QGraphicsItem for each node.

Times are by the clock, from the event to the painted frame, so they include waiting for other threads.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import psutil
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, qInstallMessageHandler
from PySide6.QtGui import QMouseEvent, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QGraphicsScene, QGraphicsView

from treewright.files import save_project, save_tree
from treewright.model import Node, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.project import Project
from treewright_editor import courtesy
from treewright_editor.app import create_window
from treewright_editor.canvas.input import targets
from treewright_editor.canvas.layout import arranging
from treewright_editor.canvas.widgets import catalogue
from treewright_editor.document import edits
from treewright_editor.panels.search.refactor import Refactor
from treewright_editor.shell.garbage import Collector

NODES = 10_000
FRAMES = 20
ZOOMS = (2, 1, 0.7, 0.36, 0.3, 0.1, 0.045, 0.01, None)
LEFT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton
NO_BUTTON, NO_KEYS = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def big_tree():
    """Every card says something different, so that none shares a picture."""
    chance = random.Random(1)
    nodes = [Node("n0", "selector", "Root")]
    for parent in nodes:
        for _ in range(min(chance.randint(2, 6), NODES - len(nodes))):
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


def cell(times):
    return f"{statistics.median(times):.1f} ({max(times):.0f})"


def look(view, card, zoom):
    if zoom is None:
        view.fit()
    else:
        view.look(view.sheet.rect_of(card).center(), view.middle, zoom)
    for _ in range(12):
        view.viewport().repaint()


def frame_rows(view):
    rows = []
    for zoom in ZOOMS:
        cells, card = [], view.sheet.cards["n1500"]
        for gesture in (
            lambda: drag_frames(view, view.middle, MIDDLE),
            lambda: zoom_frames(view),
            lambda: drag_frames(view, view.rect_of("n1500").center(), LEFT),
        ):
            look(view, card, zoom)
            cells.append(cell(gesture()))
        look(view, view.sheet.cards["n0"], zoom)
        cells.append(cell(drag_frames(view, view.rect_of("n0").center(), LEFT)))
        rows.append([f"{zoom:.1%}" if zoom else "whole tree", *cells])
    return rows


def rest(view):
    """A pause, in which the canvas prepares the other direction and the minimap."""
    while not (view.idle.is_done and view.minimap.idle.is_done):
        QTest.qWait(10)


def start_checks(workspace):
    """As after a pause, with the checks well under way on their thread."""
    workspace.checker.finish()
    workspace.checker.invalidate()
    workspace.checker.start(lambda: None)
    time.sleep(0.03)


def edit_times(view, zoom=1, before=lambda: None):
    """Each edit's time and its undo's, as the median of three."""
    document, editing, scene = view.document, view.editing, view.sheet
    wait, cooldown = (catalogue.entry_of(document.project.node_type(name)) for name in ("wait", "cooldown"))

    def move():
        scene.drag(10, 150)
        editing.move_lifted({}, True)

    actions = {
        "Add a node": lambda: editing.add(wait, targets.Target(scene.cards["n1500"], 1)),
        "Type a precondition": lambda: edits.set_field(
            document, "n1500", "precondition", "bb.alert and bb.target"
        ),
        "Wrap": lambda: editing.wrap(cooldown, editing.selected()),
        "Reorder": lambda: editing.step_order(1 if scene.cards["n1500"].number == 1 else -1),
        "Give a new parent": lambda: editing.relink(editing.selected(), targets.Target(scene.cards["n1510"])),
        "Duplicate": editing.duplicate,
        "Delete": editing.delete,
        "Fold": lambda: edits.set_folded(document, ["n1500"], True),
        "Move by hand": move,
        "Change direction": lambda: editing.tidy("right"),
    }
    results = {}
    for name, act in actions.items():
        pairs = []
        for _ in range(3):
            document.select(["n1500"])
            look(view, scene.cards["n1500"], zoom)
            if name == "Change direction":
                rest(view)
            if act is move:
                scene.lift(scene.cards["n1500"].branch())
            before()
            edit = timed(act)
            before()
            pairs.append((edit, timed(document.undo)))
        results[name] = " / ".join(f"{statistics.median(times):.0f}" for times in zip(*pairs, strict=True))
    return results


def large_edit_rows(shell, folder):
    """Edits of the project and of many nodes, and a reload, each as the slowest of three."""
    tree, workspace = big_tree(), shell.workspace
    leaves = [node for node in tree.walk() if not node.children]
    for name, users in (("rare", leaves[::150][:50]), ("common", leaves[1::5][:1000])):
        for node in users:
            node.type, node.name, node.update = name, "", ""
    for node in leaves[2::5][:1000]:
        node.precondition = f"bb.alarm > {node.id[1:]}"
    tree.blackboard["alarm"] = 0
    tree.layout.folded.add("n2")
    types = {name: NodeType(name, Kind.ACTION, update="return SUCCESS") for name in ("rare", "common")}
    folder.mkdir()
    save_project(Project(folder, types=types))
    save_tree(tree, folder / "big.bt.json")
    workspace.open_project(folder / "big.bt.json")
    shell.open_path(folder / "big.bt.json")
    view, rows = shell.view, []
    document, editing, scene = view.document, view.editing, view.sheet
    workspace.check_now(document)

    def size(node_id):
        return sum(1 for _ in document.node(node_id).walk())

    def measure(name, act, selection=("n0",), prepare=lambda: None):
        pairs = []
        for _ in range(3):
            document.select(selection)
            look(view, scene.cards[selection[0]], 1)
            prepare()
            QApplication.processEvents()
            pairs.append((timed(act), timed(document.undo)))
        edit, undo = (round(max(times)) for times in zip(*pairs, strict=True))
        rows.append([name, str(edit), str(undo), "yes" if max(edit, undo) <= 50 else "no"])

    def on_project(name, change):
        def act():
            with workspace.edit_project(name) as project:
                change(project)

        measure(name, act)

    def move():
        scene.drag(10, 150)
        editing.move_lifted({}, True)

    on_project("Change a project setting", lambda project: setattr(project, "globals", ("game",)))
    on_project("Add a type", lambda project: project.types.update(new=NodeType("new", Kind.ACTION)))
    on_project(
        "Edit the script of a type with 1,000 uses",
        lambda project: setattr(project.types["common"], "update", "return RUNNING"),
    )
    for name in types:
        uses = sum(node.type == name for node in document.nodes.values())
        on_project(
            f"Widen the caption of a type with {uses:,} uses",
            lambda project, name=name: setattr(project.types[name], "caption", "Walk to the nearest cover"),
        )
    sizes = {key: size(key) for key in list(scene.cards) if int(key[1:]) < 30}
    for wanted in (900, 2000):
        top = min(sizes, key=lambda key, wanted=wanted: abs(sizes[key] - wanted))
        measure(f"Duplicate {sizes[top]:,} nodes", editing.duplicate, [top])
        text = edits.copy(document, [top])
        measure(f"Paste {sizes[top]:,} nodes", lambda text=text: editing.paste(text, None))
    measure(f"Paste {sizes[top]:,} nodes from another program", lambda: editing.paste(text + " ", None))
    measure(
        f"Unfold {size('n2'):,} nodes for the first time, with no pause",
        lambda: edits.set_folded(document, ["n2"], False),
        ["n2"],
        lambda: workspace.reload(document),
    )
    edits.set_folded(document, ["n2"], False)
    workspace.save(document)
    measure("Move all nodes, selected", move, list(scene.cards), lambda: scene.lift(scene.cards.values()))
    refactor = Refactor(shell, lambda *_: None)
    measure("Rename a key with 1,000 uses", lambda: refactor.rename_key("alarm", "alert"))
    measure(f"Cut {sizes[top]:,} nodes", lambda: edits.cut(document, [top]), [top])
    measure(f"Delete {size('n2'):,} nodes", editing.delete, ["n2"])
    measure(f"Duplicate {size('n2'):,} nodes", editing.duplicate, ["n2"])
    scattered, everything = [node.id for node in leaves[:: len(leaves) // 100][:100]], list(scene.cards)
    measure("Duplicate 100 scattered nodes", editing.duplicate, scattered)
    measure("Disable all nodes", lambda: edits.set_disabled(document, everything, True), everything)
    selector = catalogue.entry_of(document.project.node_type("selector"))
    measure("Change the type of all nodes", lambda: editing.change_type(selector), everything)
    edits.move(document, arranging.pinned(scene, scene.tops[0]))
    measure(f"Arranged by hand: reorder {size('n2'):,} nodes", lambda: editing.step_order(-1), ["n2"])
    measure(f"Arranged by hand: duplicate {sizes[top]:,} nodes", editing.duplicate, [top])
    measure("Arranged by hand: duplicate 100 scattered nodes", editing.duplicate, scattered)
    document.undo()
    reloads = [(timed(lambda: workspace.reload(document)), timed(document.undo)) for _ in range(3)]
    return rows, map(max, zip(*reloads, strict=True))


def baseline(sheet):
    """A rectangle, a title and a wire for each node, as items."""
    scene, view = QGraphicsScene(), QGraphicsView()
    for card in sheet.cards.values():
        rect = sheet.rect_of(card)
        scene.addRect(rect)
        scene.addSimpleText(card.face.title).setPos(rect.topLeft())
        if card.parent:
            scene.addLine(card.u, card.v, card.parent.u, card.parent.v)
    view.setScene(scene)
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(1600, 900)
    view.show()
    view.fitInView(sheet.bounds, Qt.AspectRatioMode.KeepAspectRatio)
    QApplication.processEvents()
    return [timed(view.viewport().repaint) for _ in range(5)]


def table(heads, rows):
    for row in (heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(row) + " |")
    print()


def main(folder):
    os.environ["TREEWRIGHT_HOME"] = str(folder / "home")
    path = folder / "big.bt.json"
    save_tree(big_tree(), path)
    qInstallMessageHandler(lambda *_: None)
    app = QApplication(sys.argv[:1])
    shell = create_window()
    shell.resize(1600, 900)
    shell.show()
    QApplication.processEvents()
    # As the editor does once its window is up.
    collector = Collector(app)
    courtesy.shorten_turns()
    opening = timed(lambda: shell.open_path(path))
    view = shell.view
    shell.workspace.check_now(view.document)
    unprepared = timed(lambda: view.editing.tidy("right"))
    view.document.undo()
    tidy = edit_times(view)
    checked = edit_times(view, before=lambda: start_checks(shell.workspace))
    shell.workspace.checker.finish()
    from_afar = edit_times(view, None)
    with view.document.step("Frames"):
        for number in range(200, 2200, 20):
            view.document.select([f"n{number}"])
            view.editing.add_frame((0, 0))
    framed = edit_times(view)
    view.document.undo()
    edits.move(view.document, arranging.pinned(view.sheet, view.sheet.tops[0]))
    by_hand = edit_times(view)
    view.document.undo()
    shell.workspace.check_now(view.document)
    docks = [dock for dock in shell.findChildren(QDockWidget) if not dock.isHidden()]
    for dock in docks:
        dock.hide()
    rest(view)
    frames = frame_rows(view)
    memory = psutil.Process().memory_info().rss / 2**20

    print(f"A tree of {NODES:,} nodes in a window of 1600×900, painted in software.")
    print(f"It opens in {opening:.0f} ms (the aim is 1,000); the editor then takes {memory:.0f} MB (300).\n")
    print("A frame in ms with the panels closed, as the median and the slowest (the aim is 16):\n")
    table(["Zoom", "Pan", "Zoom", "Drag a branch", "Drag the root"], frames)
    items = cell(baseline(view.sheet))
    print(f"Baseline: with a QGraphicsItem for each node, a frame of the whole tree takes {items}.\n")
    print("An edit and its undo in ms with the panels open, until painted (the aim is 50):\n")
    cases = {
        "Tidy tree": tidy,
        "Arranged by hand": by_hand,
        "Whole tree in view": from_afar,
        "With 100 frames": framed,
        "While the checks run": checked,
    }
    cells, heads = {name: [case[name] for case in cases.values()] for name in tidy}, ["Edit", *cases]
    table(heads, [[name, *row] for name, row in cells.items()])
    over = [name for name, row in cells.items() if max(map(int, " / ".join(row).split(" / "))) > 50]
    print(f"Over the aim in at least one case: {', '.join(over).lower() or 'none'}.")
    print(f"Straight after opening, with no pause, a change of direction takes {unprepared:.0f} ms.\n")
    for dock in docks:
        dock.show()
    print("Edits of the project and of many nodes at once, in ms until painted, as the slowest of three:\n")
    rows, (reload, undo) = large_edit_rows(shell, folder / "project")
    table(["Edit", "Edit takes", "Undo takes", "Within 50"], rows)
    print(f"Opening the file again after it changed on disk takes {reload:.0f} ms (the aim is 1,000),")
    print(f"and undoing that {undo:.0f} (50).")
    print(f"A full garbage collection after all this takes {timed(collector.collect):.0f} ms.")
    shell.shut_down()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
