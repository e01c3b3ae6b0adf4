"""Adds the Trials window, and opens trial files in it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from treewright.model import TRIAL_SUFFIX
from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.shell import Shell

if TYPE_CHECKING:
    from treewright_editor.trials.window import TrialsWindow


def install(shell: Shell, runner: Runner) -> None:
    window: TrialsWindow | None = None

    def show(path: Path | None = None) -> None:
        nonlocal window
        if not runner.has_world:
            raise Refused(tr("A trial runs the project's world, and this project has none."))
        if window is None:
            from treewright_editor.trials.window import TrialsWindow

            window = TrialsWindow(runner)
        if path:
            window.setup.open(path)
        window.bring_up()

    def open_trial(path: Path, _place: str) -> bool:
        is_trial = path.name.lower().endswith(TRIAL_SUFFIX)
        if is_trial:
            show(path)
        return is_trial

    shell.openers.append(open_trial)
    add = shell.commands.adder("run", "matches")
    add("run.trials", tr("Trials…"), show, "F6", lambda: runner.has_world, icon="chart")
