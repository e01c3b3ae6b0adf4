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


def frames(title: str, runner: Runner) -> str:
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
    cells = (
        title,
        f"{len(work) / seconds:.0f}",
        f"{statistics.mean(work):.1f}",
        f"{statistics.quantiles(work, n=100)[98]:.1f}",
        f"{len(paints.frames) / seconds:.0f} of {1 / history.seconds_a_frame:.0f}" if steps else "",
        f"{child_seconds / steps * 1000:.1f} of {history.seconds_a_frame * 1000:.1f}" if steps else "",
    )
    return "| " + " | ".join(cells) + " |"


def edit_delays(title: str, runner: Runner) -> str:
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
    return (
        f"| {title} | {statistics.median(delays):.0f} | {max(delays):.0f} | {statistics.median(work):.0f} |"
    )


def measure(title: str, tree: Path, monsters: int = 0, baseline: bool = False) -> tuple[list[str], str]:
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
    rows.append(frames(title, runner))
    delays = edit_delays(title, runner)
    shell.shut_down()
    shell.close()
    return rows, delays


def give_up(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Qt would carry on, and the figures would be those of a broken window."""
    sys.__excepthook__(kind, error, trace)
    os._exit(1)


def main(folder: Path) -> None:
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
    print(
        "| The editor while the preview plays | Frames a second | CPU ms a frame, of 16.7 | 99th percentile "
        "| World's steps drawn a second | The world's process, CPU ms a step |\n|---|--:|--:|--:|--:|--:|"
    )
    print(*(row for rows, _ in results for row in rows), sep="\n")
    print(
        "\n| From an edit until the agents run it (bar: 200 ms) | Median, ms | Slowest, ms "
        "| CPU ms meanwhile, both processes |\n|---|--:|--:|--:|"
    )
    print(*(delays for _, delays in results), sep="\n")
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
