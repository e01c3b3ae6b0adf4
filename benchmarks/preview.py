"""What a frame costs the editor while the preview plays, and how soon an edit reaches the agents.

The whole window runs, with the canvas lit and the timeline on show. It paints off screen unless
QT_QPA_PLATFORM says otherwise.
"""

from __future__ import annotations

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from types import TracebackType

import psutil
from arena import dungeons
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication
from tables import parser_with_all, print_table

from treewright.files import Library, dump_project
from treewright.files.starter import create_project
from treewright.project import PROJECT_FILE
from treewright_editor.app import create_window
from treewright_editor.document import edits
from treewright_editor.preview.picture import Picture
from treewright_editor.preview.runner import Runner
from treewright_editor.shell.garbage import Collector

SECONDS = 6
EDITS = 9
FRAME_MS = 16
DETAILS = ("World's steps drawn a second", "World's CPU ms a step", "Edit, CPU ms of both processes")


def wait(until: Callable[[], object], beat: Callable[[], object] = tuple) -> None:
    """Runs the window, with a timer that beats once a frame if the window lets it."""
    loop, deadline = QEventLoop(), time.monotonic() + 60
    timer = QTimer(interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.timeout.connect(lambda: loop.quit() if until() or time.monotonic() > deadline else None)
    timer.start()
    loop.exec()
    timer.stop()
    if not until():
        raise SystemExit("the preview did not answer within a minute")


class Paints(QObject):
    """The world's frames that reach the screen. A busy machine shows fewer than the timeline keeps."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._session = runner.session
        self.frames: set[int] = set()
        runner.shell.findChild(Picture).installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.frames.add(self._session.history.scene_at(self._session.frame)["frame"])
        return False


def processor_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def frames(title: str, runner: Runner) -> dict[str, str]:
    history = runner.session.history
    beats: list[tuple[float, float]] = []
    child, paints = psutil.Process(runner.session.client.pid), Paints(runner)
    began, first_frame, child_before = time.monotonic(), history.last_frame, processor_seconds(child)
    wait(
        lambda: time.monotonic() > began + SECONDS,
        lambda: beats.append((time.monotonic(), time.process_time())),
    )
    child_seconds = processor_seconds(child) - child_before
    seconds = beats[-1][0] - beats[0][0]
    work = [(after[1] - before[1]) * 1000 for before, after in pairwise(beats)]
    steps = history.last_frame - first_frame
    row = {
        "Preview": title,
        "Frames a second": f"{len(work) / seconds:.0f}",
        "CPU ms a frame": f"{statistics.mean(work):.1f}",
        "99th percentile": f"{statistics.quantiles(work, n=100)[98]:.1f}",
    }
    if steps:
        step = history.seconds_a_frame
        row["World's steps drawn a second"] = f"{len(paints.frames) / seconds:.0f} of {1 / step:.0f}"
        row["World's CPU ms a step"] = f"{child_seconds / steps * 1000:.1f} of {step * 1000:.1f}"
    return row


def edit_delays(runner: Runner) -> dict[str, str]:
    document = runner.shell.document
    assert document and document.tree.root
    answers: list[float] = []
    runner.session.heard.connect(lambda it: it["type"] == "reloaded" and answers.append(time.monotonic()))
    delays, work = [], []
    child = psutil.Process(runner.session.client.pid)

    def both_seconds() -> float:
        return time.process_time() + processor_seconds(child)

    for count in range(EDITS):
        answers.clear()
        began, spent = time.monotonic(), both_seconds()
        edits.set_field(document, document.tree.root.id, "precondition", f"now >= -{count}")
        wait(lambda: answers)
        delays.append((answers[0] - began) * 1000)
        work.append((both_seconds() - spent) * 1000)
        wait(lambda: time.monotonic() > answers[0] + 0.4)
    return {
        "An edit arrives, ms": f"{statistics.median(delays):.0f} ({max(delays):.0f})",
        "Edit, CPU ms of both processes": f"{statistics.median(work):.0f}",
    }


def measure(title: str, tree: Path, monsters: int = 0, baseline: bool = False) -> list[dict[str, str]]:
    if monsters:
        project = Library(tree.parent).project
        project.settings |= dungeons(monsters)
        (tree.parent / PROJECT_FILE).write_text(dump_project(project), encoding="utf-8")
    shell = create_window()
    shell.resize(1600, 900)
    shell.show()
    # As when the editor starts.
    Collector(shell)
    shell.open_path(tree)
    runner = shell.findChild(Runner)
    runner.start()
    wait(lambda: runner.session.info)
    rows = [frames("Paused (the baseline)", runner)] if baseline else []
    runner.session.play()
    wait(lambda: runner.session.frame > 30)
    rows.append(frames(title, runner) | edit_delays(runner))
    shell.shut_down()
    shell.close()
    return rows


def give_up(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Qt would carry on, and the figures would be those of a broken window."""
    sys.__excepthook__(kind, error, trace)
    os._exit(1)


def main(folder: Path, everything: bool) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["TREEWRIGHT_HOME"] = str(folder / "home")
    application = QApplication([])
    sys.setswitchinterval(0.001)
    sys.excepthook = give_up
    for name, sample in (("small", "arena"), ("large", "arena"), ("soccer", "soccer")):
        create_project(folder / name, sample)
    results = [
        measure("Arena, 10 agents", folder / "small/guard.bt.json", baseline=True),
        measure("Arena, 1,000 monsters", folder / "large/guard.bt.json", monsters=1000),
        measure("Soccer", folder / "soccer/teams/classic/player.bt.json"),
    ]
    print_table([row for rows in results for row in rows], () if everything else DETAILS)
    application.quit()


if __name__ == "__main__":
    options = parser_with_all(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.all)
