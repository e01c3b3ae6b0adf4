"""Adds importing to the File menu, and takes other tools' files when they are dropped on the window."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from treewright_editor.i18n import tr
from treewright_editor.shell import Command, Shell

if TYPE_CHECKING:
    from treewright_editor.importing.importer import Importer


def install(shell: Shell) -> None:
    @cache
    def importer() -> Importer:
        from treewright_editor.importing.importer import Importer

        return Importer(shell)

    for id, label, run in (
        ("file.import", tr("Import…"), lambda: importer().ask_files()),
        ("file.import_folder", tr("Import a folder…"), lambda: importer().ask_folder()),
    ):
        shell.commands.add(Command(id, label, run, menu="file", group="import", icon="import"))
    shell.add_dock("import", tr("Import report"), lambda: importer().panel, "bottom", visible=False)
    shell.add_drop_handler(lambda paths: importer().take(paths))
