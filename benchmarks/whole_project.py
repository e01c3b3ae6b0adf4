"""Keeping the problems of a project of many trees up to date, in the window."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtWidgets import QApplication

from treewright.checks import check_bundles
from treewright.files import dump_project, dump_tree
from treewright.files.sources import gather
from treewright.model import Node, Tree
from treewright.project import PROJECT_FILE, Project
from treewright_editor.app import create_window
from treewright_editor.document import edits
from treewright_editor.shell import Shell
from treewright_editor.shell.garbage import Collector


def write_project(folder: Path, trees: int) -> None:
    (folder / PROJECT_FILE).write_text(dump_project(Project()), encoding="utf-8")
    for number in range(trees):
        leaves = [Node(f"n{at}", "action", update=f"return self.hp > {number + at}") for at in range(9)]
        leaves += [Node("use", "subtree", tree="0.bt.json")] if number else []
        text = dump_tree(Tree(Node("root", "selector", children=leaves)))
        (folder / f"{number}.bt.json").write_text(text, encoding="utf-8")


def follow(shell: Shell, title: str, act: Callable[[], object]) -> None:
    act()
    began = last = time.perf_counter()
    longest = 0.0
    while not shell.project_check.is_complete:
        time.sleep(0.005)
        QApplication.processEvents()
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    print(f"| {title} | {last - began:.1f} | {longest * 1000:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=2000)
    trees = parser.parse_args().trees
    Collector(QApplication([]))
    print(f"| {trees:,} trees of 11 nodes | Until complete, s | The window's longest wait, ms |")
    print("|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as home:
        os.environ["TREEWRIGHT_HOME"] = home
        folder = Path(scratch)
        write_project(folder, trees)
        shell = create_window()
        shell.show()
        shared, plain = (shell.open_path(folder / f"{number}.bt.json") for number in (0, 1))
        assert shared is not None and plain is not None
        follow(shell, "After opening", QApplication.processEvents)
        follow(shell, "After an edit of one tree", lambda: edits.set_field(plain, "n0", "update", "return 1"))
        follow(
            shell,
            "After an edit of the subtree of all",
            lambda: edits.set_field(shared, "n0", "update", "return 1"),
        )
        shell.shut_down()
        began = time.perf_counter()
        check_bundles(tree.bundle for tree in gather([folder]).trees)
        print(f"| Baseline: reading and checking all, with no window | {time.perf_counter() - began:.1f} | |")


if __name__ == "__main__":
    main()
