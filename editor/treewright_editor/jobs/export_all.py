"""Exports every tree and roster, and lists what was written and what was not."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from treewright.refactoring import Hit
from treewright_editor.document.storage import exports
from treewright_editor.i18n import tr
from treewright_editor.panels.results import Destination, Entry, Results
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.labels import clipped_label
from treewright_editor.widgets.layouts import hbox, vbox

if TYPE_CHECKING:
    from treewright_editor.shell import Shell

_FOLDERS = "export_folders"


class ExportPanel(QWidget):
    def __init__(self, shell: Shell, go: Callable[[Destination], None]) -> None:
        super().__init__()
        self._shell = shell
        self.summary = clipped_label()
        self.button = tool_button(
            "export", tr("Export all"), lambda: shell.commands.run("file.export_all"), tr("Export all")
        )
        self.results = Results(go)
        self.setLayout(vbox(hbox(self.button, self.summary, margin=4), self.results))
        shell.workspace.project_opened.connect(self._clear)
        self._clear()

    def _clear(self) -> None:
        self.summary.clear()
        self.results.show_entries([], tr("Exports every tree and roster, with unsaved edits."))

    def start(self, asking: bool = False) -> None:
        shell, workspace = self._shell, self._shell.workspace
        folder = workspace.folder
        if folder is None or not (out := self._destination(folder, asking)):
            return

        def then(exported: exports.Exported) -> None:
            if workspace.folder == folder:
                self._show(exported, workspace.library.path(out))

        shell.watching.look()
        shell.show_dock("exports")
        self._clear()
        self.summary.setText(tr("Exporting…"))
        shell.exporting.export_all(out, then)

    def _destination(self, folder: Path, asking: bool) -> str:
        settings = self._shell.settings
        try:
            remembered = dict(json.loads(str(settings.value(_FOLDERS, "{}"))))
        except (ValueError, TypeError):
            remembered = {}
        known = self._shell.workspace.project.export_on_save or str(remembered.get(str(folder), ""))
        if known and not asking:
            return known
        chosen = self._shell.dialogs.folder(tr("Export all to"))
        if chosen is None:
            return ""
        settings.setValue(_FOLDERS, json.dumps(remembered | {str(folder): str(chosen)}))
        self._shell.exporting.allow(chosen)
        return str(chosen)

    def _show(self, exported: exports.Exported, out: Path) -> None:
        key = self._shell.workspace.key
        faults: list[Entry] = [
            replace(
                fault,
                message=tr("{file} is not exported: {reason}").format(
                    file=key(source), reason=tr(fault.message)
                ),
            )
            for source, (fault, *_) in exported.failed.items()
        ]
        told = {fault for found in exported.failed.values() for fault in found}
        faults += [each for each in exported.errors if each not in told]
        written = set(exported.files)
        done = [
            Hit(
                key(source),
                "",
                "",
                "",
                0,
                (tr("Wrote {files}") if path in written else tr("Already up to date: {files}")).format(
                    files=path
                ),
            )
            for path, source in sorted(exported.current.items(), key=lambda each: each[0] not in written)
        ]
        text = tr("Written: {written}. Up to date: {same}. Not exported: {failed}. Folder: {folder}")
        same = len(exported.current) - len(written)
        self.summary.setText(
            text.format(written=len(written), same=same, failed=len(exported.failed), folder=out)
        )
        self.results.show_entries([*faults, *done], tr("There is nothing to export."))
