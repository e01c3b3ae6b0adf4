"""Adds importing to the File menu, and takes other tools' files when they are dropped on the window."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from treewright_editor.i18n import tr
from treewright_editor.shell import Command, Shell

if TYPE_CHECKING:
    from treewright_editor.importing.importer import Importer
    from treewright_editor.importing.report_panel import ReportPanel


def install(shell: Shell) -> None:
    made: list[Importer] = []

    def importer() -> Importer:
        if not made:
            from treewright_editor.importing.importer import Importer

            made.append(Importer(shell))
            shell.services["importing"] = made[0]
        return made[0]

    def panel() -> ReportPanel:
        return importer().panel

    def take(paths: list[Path]) -> bool:
        return importer().take(paths)

    for id, label, run in (
        ("file.import", tr("Import…"), lambda: importer().ask_files()),
        ("file.import_folder", tr("Import a folder…"), lambda: importer().ask_folder()),
    ):
        shell.commands.add(Command(id, label, run, menu="file", group="import", icon="import"))
    shell.add_dock("import", tr("Import report"), panel, "bottom", visible=False)
    shell.add_drop_handler(take)
