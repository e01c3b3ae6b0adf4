"""How soon a roster is on show in its tab, and what an edit costs, beside Python's own csv reader."""

import csv
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication
from tables import parser_with_all, print_table

from treewright.files.starter import create_project
from treewright_editor.app import create_window
from treewright_editor.rosters.feature import Rosters
from treewright_editor.widgets.grid import Entry


def seconds(work: Callable[[], object]) -> str:
    began = time.thread_time()
    work()
    return f"{time.thread_time() - began:.3f}"


def measure(folder: Path, count: int) -> dict[str, str]:
    shell = create_window()
    shell.show()
    shell.open_path(create_project(folder, "arena"))
    path = shell.workspace.library.path(shell.workspace.roster_files()[0])
    headings, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([headings, *([n + 1, *rows[n % len(rows)][1:]] for n in range(count))])

    def show() -> None:
        shell.open_path(path)
        shell.repaint()

    def edit() -> None:
        shell.findChild(Rosters).front_tab().source.set_cells([Entry(0, 1, "Mole", "Mole")], "Edit")
        shell.repaint()

    figures = {
        "Rows": f"{count:,}",
        "`csv.reader`, s": seconds(lambda: list(csv.reader(path.read_text(encoding="utf-8").splitlines()))),
        "Open, s": seconds(show),
        "Edit a cell, s": seconds(edit),
    }
    shell.shut_down()
    return figures


def main() -> None:
    parser_with_all(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TREEWRIGHT_HOME=folder, QT_QPA_PLATFORM="offscreen")
        _app = QApplication([])
        print_table([measure(Path(folder, str(count)), count) for count in (5_000, 50_000)])


if __name__ == "__main__":
    main()
