"""Adds Export all and Run the scenarios to the window."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.jobs.export_all import ExportPanel
    from treewright_editor.jobs.scenarios import ScenarioPanel
    from treewright_editor.panels.docked import Panels
    from treewright_editor.preview.runner import Runner
    from treewright_editor.shell import Shell


class Jobs(QObject):
    """Each panel is imported and made when it is first needed."""

    def __init__(self, shell: Shell, panels: Panels, runner: Runner) -> None:
        super().__init__(shell)
        self._shell, self._panels, self._runner = shell, panels, runner

    @cached_property
    def exports(self) -> ExportPanel:
        from treewright_editor.jobs.export_all import ExportPanel

        return ExportPanel(self._shell, self._panels.go)

    @cached_property
    def scenarios(self) -> ScenarioPanel:
        from treewright_editor.jobs.scenarios import ScenarioPanel

        return ScenarioPanel(self._shell, self._panels.go, self._runner.has_consent)


def install(shell: Shell, panels: Panels, runner: Runner) -> Jobs:
    jobs = Jobs(shell, panels, runner)
    shell.add_dock("exports", tr("Exports"), lambda: jobs.exports, "bottom", visible=False)
    shell.add_dock("scenarios", tr("Scenarios"), lambda: jobs.scenarios, "bottom", visible=False)

    def has_project() -> bool:
        return shell.workspace.folder is not None

    add = shell.commands.adder("file", "export", enabled=has_project)
    add("file.export_all", tr("Export all"), lambda: jobs.exports.start())
    add("file.export_all_to", tr("Export all to…"), lambda: jobs.exports.start(asking=True))
    add = shell.commands.adder("run", "scenarios", enabled=has_project)
    add("run.scenarios", tr("Run the scenarios"), lambda: jobs.scenarios.start(), "Ctrl+Shift+T", icon="test")
    return jobs
