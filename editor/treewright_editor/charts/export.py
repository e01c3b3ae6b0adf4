"""Saving a chart as a picture, and its figures as a table."""

from __future__ import annotations

import re
from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton

from treewright.files import write_atomic
from treewright_editor.charts.chart import Chart
from treewright_editor.i18n import tr
from treewright_editor.shell import Shell
from treewright_editor.shell.files.questions import completed
from treewright_editor.shell.toast import Toast


class ExportButton(QPushButton):
    def __init__(self, shell: Shell, chart: Chart, csv: Callable[[], bytes], name: Callable[[], str]) -> None:
        """`name` is suggested for the file."""
        super().__init__(tr("Export"), autoDefault=False)
        self._shell, self._name = shell, name
        self._toast: Toast | None = None
        self._menu = menu = QMenu(self)
        self.table = menu.addAction(tr("Table (CSV)…"), lambda: self._save(tr("Tables"), ".csv", csv))
        self.picture = self.add_picture(tr("Picture…"), chart)
        self.setMenu(menu)

    def add_picture(self, label: str, chart: Chart) -> QAction:
        return self._menu.addAction(label, lambda: self._save(tr("Pictures"), ".png", chart.picture))

    def _save(self, kind: str, suffix: str, contents: Callable[[], bytes]) -> None:
        dialogs, workspace = self._shell.dialogs, self._shell.workspace
        name = re.sub(r'[\\/:*?"<>|\s]+', " ", self._name()).strip()
        chosen = dialogs.save_file(tr("Export"), name + suffix, f"{kind} (*{suffix})")
        if chosen is None:
            return
        path = chosen if chosen.suffix.lower() == suffix else chosen.with_name(chosen.name + suffix)
        if workspace.folder and workspace.rosters_in(workspace.key(path)):
            dialogs.error(tr("Export"), tr("{file} is a roster. Choose another name.").format(file=path.name))
            return
        if completed(dialogs, chosen, path):
            with self._shell.reporting():
                write_atomic(path, contents())
                # Over this window, which covers the main one.
                self._toast = self._toast or Toast(self.window())
                self._toast.say(tr("Wrote {file}").format(file=path.name), error=False)
