"""Searching and renaming in a project of many trees, and the inspector in one large tree."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from treewright.files import dump_project, dump_tree, write_atomic
from treewright.lua.analysis import analyse
from treewright.model import Node, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.project import PROJECT_FILE, Project
from treewright_editor.app import create_window
from treewright_editor.panels.docked import Panels
from treewright_editor.shell.garbage import Collector

SHARED = "shared.bt.json"


def branch(tree: int, number: int) -> Node:
    """Five nodes, whose scripts are like no others, so that no cache of parsed scripts helps."""
    name, salt = f"n{number}", tree * 1000 + number
    update = f"local left = self.mana - {salt}\nbb.steps = bb.steps + 1\nreturn left > 0"
    children = [
        Node(name + "a", "action", f"Step {number}", update=update),
        Node(name + "b", "wait", args={"seconds": 1}),
        Node(name + "c", "set", args={"key": "steps", "value": 0}),
        Node(
            name + "d", "cast" if number % 3 == 0 else "request", args={"name": "bite"} if number % 3 else {}
        ),
    ]
    guard = f"bb.target and self.hp > {salt}" if number % 3 == 0 else f"self.hp < {salt}"
    return Node(name, "sequence", f"Branch {number}", precondition=guard, children=children)


def write_project(folder: Path, trees: int, nodes: int) -> None:
    """Every tree uses the key `target`, the type `cast` and the shared subtree."""
    project = Project(types={"cast": NodeType("cast", Kind.ACTION, update="self:cast(bb.target)")})
    texts = {PROJECT_FILE: dump_project(project), SHARED: dump_tree(Tree(branch(0, 1)))}
    for tree in range(1, trees):
        children = [*(branch(tree, n) for n in range(nodes // 5)), Node("use", "subtree", tree=SHARED)]
        root = Node("root", "selector", children=children)
        texts[f"tree{tree}.bt.json"] = dump_tree(Tree(root, blackboard={"target": None, "steps": 0}))
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def cpu_seconds(job: Callable[[], object]) -> float:
    began = time.process_time()
    job()
    QApplication.processEvents()
    return time.process_time() - began


def search(panels: Panels, _folder: Path) -> None:
    panels.search.query.setText("bb.target")
    panels.search.query.textEdited.emit("bb.target")
    panels.search.run()
    assert panels.search.results.entries


JOBS: dict[str, Callable[[Panels, Path], None]] = {
    "Search for text": search,
    "Find the uses of a key": lambda panels, _: panels.refactor.find_key("target"),
    "Rename a key": lambda panels, _: panels.refactor.rename_key("target", "enemy"),
    "Rename a type": lambda panels, _: panels.refactor.rename_type("cast", "spell"),
    "Rename a tree": lambda panels, folder: panels.refactor.rename_tree(
        folder / SHARED, folder / "common.bt.json"
    ),
}


def measure(title: str, folder: Path) -> None:
    analyse.cache_clear()
    shell = create_window()
    shell.show()
    document = shell.open_path(folder / "tree1.bt.json")
    assert document is not None
    shell.workspace.check_now(document)
    QApplication.processEvents()
    job = partial(JOBS[title], shell.findChild(Panels), folder)
    first = cpu_seconds(job)
    undo = f"{cpu_seconds(document.undo):.2f}" if document.history.can_undo else ""
    print(f"| {title} | {first:.2f} | {cpu_seconds(job):.2f} | {undo} |")
    shell.shut_down()
    shell.close()
    shell.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def save_a_rename(folder: Path, trees: int) -> None:
    """By the clock, as saving waits for the disk."""
    write_project(folder, trees, 25)
    shell = create_window()
    shell.show()
    shell.open_path(folder / "tree1.bt.json")
    contents = {path: path.read_bytes() for path in folder.glob("*.json")}
    jobs = (
        lambda: shell.findChild(Panels).refactor.rename_key("target", "enemy"),
        shell.saving.save,
        lambda: [write_atomic(folder / "baseline" / path.name, data) for path, data in contents.items()],
    )
    seconds = [timeit(lambda job=job: (job(), QApplication.processEvents()), number=1) for job in jobs]
    assert not shell.workspace.unsaved()
    print(f"| {trees:,} | " + " | ".join(f"{each:.2f}" for each in seconds) + " |")
    shell.shut_down()
    shell.close()


def inspect_large_tree(folder: Path, nodes: int) -> None:
    root = Node("root", "selector", children=[branch(1, number) for number in range(nodes // 5)])
    project = Project(types={"cast": NodeType("cast", Kind.ACTION, update="self:cast(bb.target)")})
    (folder / PROJECT_FILE).write_text(dump_project(project), encoding="utf-8")
    path = folder / "large.bt.json"
    path.write_text(dump_tree(Tree(root, blackboard={"target": None, "steps": 0})), encoding="utf-8")
    shell = create_window()
    shell.show()
    document = shell.open_path(path)
    assert document is not None
    shell.workspace.check_now(document)
    # The checks run on a thread after a pause, and would be counted in whatever is then measured.
    shell.tree_check.stop()
    shell.project_check.stop()
    shown = [node.id for node in root.children[0].walk()] * 4 + ["n0a"]
    selecting = [cpu_seconds(partial(document.select, [node_id])) for node_id in shown]
    editor = shell.findChild(Panels).inspector.node_page.form["update"].editor
    typing = [cpu_seconds(partial(QTest.keyClicks, editor, key)) for key in "local a = bb.steps + 1 "]
    cells = " | ".join(f"{median(times) * 1000:.1f}" for times in (selecting, typing))
    print(f"| {nodes // 5 * 5:,} | {cells} |")
    shell.shut_down()
    shell.close()


def show_blackboard(keys: int) -> None:
    shell = create_window()
    shell.show()
    shell.show_dock("blackboard")
    QApplication.processEvents()
    tree = Tree(Node("root", "action"), blackboard={f"key{number}": number for number in range(keys)})
    seconds = cpu_seconds(lambda: shell.workspace.show(shell.workspace.load(tree, None)))
    assert shell.findChild(Panels).blackboard.entries.rows
    print(f"| {keys:,} | {seconds * 1000:.0f} |")
    shell.shut_down()
    shell.hide()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=200)
    parser.add_argument("--nodes", type=int, default=50, help="in each tree (50)")
    options = parser.parse_args()
    Collector(QApplication([]))
    size = f"{options.trees} trees of {options.nodes} nodes"
    print(f"| {size}, CPU seconds | First, with every file to read | Again | Undo |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TREEWRIGHT_HOME"] = str(Path(scratch, "home"))
        for number, title in enumerate(JOBS):
            folder = Path(scratch, f"project{number}")
            folder.mkdir()
            write_project(folder, options.trees, options.nodes)
            measure(title, folder)
        plain = cpu_seconds(lambda: [json.loads(path.read_bytes()) for path in folder.glob("*.json")])
        print(f"| Baseline: `json.loads` of every file | {plain:.2f} | | |")
        print("\n| Trees of 25 nodes | Rename a key, s | Save, s | Baseline: write each file safely, s |")
        print("|--:|--:|--:|--:|")
        for trees in (200, 2000):
            save_a_rename(Path(tempfile.mkdtemp(dir=scratch)), trees)
        print(
            "\n| Nodes in the tree | Select a node, CPU ms | Type a character of Lua, CPU ms |\n|--:|--:|--:|"
        )
        for nodes in (10, 10_000):
            inspect_large_tree(Path(tempfile.mkdtemp(dir=scratch)), nodes)
        print("\n| Keys in the blackboard | Show the tree, CPU ms |\n|--:|--:|")
        for keys in (5, 500):
            show_blackboard(keys)


if __name__ == "__main__":
    main()
