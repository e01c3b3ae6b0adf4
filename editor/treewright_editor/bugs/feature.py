"""Adds Find bugs to the window."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.bugs.panel import BugsPanel
    from treewright_editor.canvas.feature import Canvases
    from treewright_editor.panels.docked import Panels
    from treewright_editor.preview.runner import Runner
    from treewright_editor.shell import Shell


def install(shell: Shell, canvases: Canvases, panels: Panels, runner: Runner) -> None:
    workspace = shell.workspace

    @cache
    def panel() -> BugsPanel:
        from treewright_editor.bugs.panel import BugsPanel

        return BugsPanel(runner, panels.go, canvases.mark_found)

    shell.add_dock("bugs", tr("Bugs"), panel, "bottom", visible=False)
    add = shell.commands.adder("run", "bugs")
    add("run.find_bugs", tr("Find bugs"), lambda: panel().start(whole_project=False), "F7",
        lambda: workspace.front or workspace.folder, icon="bug", toolbar=True, prominent=True)  # fmt: skip
    add("run.find_all_bugs", tr("Find bugs in the whole project"), lambda: panel().start(whole_project=True),
        "Shift+F7", lambda: workspace.folder)  # fmt: skip
