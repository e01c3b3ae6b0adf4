"""How soon the editor's window is on the screen, beside an empty Qt window."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import parser_with_all, print_table

from treewright.files.starter import create_project

DETAILS = ("Window, CPU s", "Content, CPU s")
HEADINGS = ("Window, s", "With its content, s", *DETAILS)
# Runs in the child: prints the wall clock and the CPU time at the first paint, and when all is drawn.
STOPWATCH = """
import os, sys, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMainWindow

def say():
    print(time.time(), time.process_time(), flush=True)

def finish(window):
    window.repaint()
    say()
    os._exit(0)

def time_window(kind, is_ready):
    def wait(window):
        QTimer.singleShot(0, lambda: finish(window) if is_ready(window) else wait(window))

    def painted(window, _event):
        if not window.property("painted"):
            window.setProperty("painted", True)
            say()
            wait(window)

    kind.paintEvent = painted
"""
EMPTY = """
from PySide6.QtWidgets import QApplication
class Empty(QMainWindow): pass
time_window(Empty, lambda window: True)
app = QApplication([])
window = Empty()
window.resize(1600, 900)
window.show()
app.exec()
"""
EDITOR = """
import gc
gc.disable()
from treewright_editor.cli import main
from treewright_editor.shell import Shell
time_window(Shell, lambda shell: shell.document if sys.argv[1:] else shell.welcome.widget())
main(sys.argv[1:])
"""


def start(program: str, arguments: list[str], home: Path) -> list[float]:
    """Seconds from the command to the window and to its content, then the same in CPU time."""
    environment = os.environ | {"TREEWRIGHT_HOME": str(home), "PYTHONPYCACHEPREFIX": str(home / "bytecode")}
    # An installed package has its bytecode compiled; the run that warms up does that here.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
        environment["QT_QPA_PLATFORM"] = "offscreen"
    began = time.time()
    command = [sys.executable, "-c", STOPWATCH + program, *arguments]
    printed = subprocess.run(command, env=environment, capture_output=True, check=True, timeout=60).stdout
    shown, shown_cpu, ready, ready_cpu = map(float, printed.split())
    return [shown - began, ready - began, shown_cpu, ready_cpu]


def main() -> None:
    parser = parser_with_all(__doc__)
    parser.add_argument("--runs", type=int, default=5)
    options, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        sample = create_project(Path(folder) / "arena", "arena")
        for title, program, arguments in (
            ("An empty PySide6 window", EMPTY, []),
            ("`treewright`", EDITOR, []),
            ("`treewright` on the arena sample", EDITOR, [str(sample)]),
        ):
            timings = [start(program, arguments, Path(folder) / "home") for _ in range(options.runs + 1)][1:]
            medians = (f"{statistics.median(column):.2f}" for column in zip(*timings, strict=True))
            rows.append({"Start": title} | dict(zip(HEADINGS, medians, strict=True)))
    print_table(rows, () if options.all else DETAILS)


if __name__ == "__main__":
    main()
