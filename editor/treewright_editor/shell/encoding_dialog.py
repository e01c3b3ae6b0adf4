"""Asks which encoding some files are in, and shows how their lines read in each."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLabel,
    QListWidget,
    QTreeWidgetItem,
    QWidget,
)

from treewright.files.text import WrongEncoding, decode_text, read_bytes
from treewright_editor.code_pages import encoding_choices
from treewright_editor.i18n import tr
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import USUAL, hbox, vbox
from treewright_editor.widgets.tables import headless_tree

_MOST_LINES = 20
_LONGEST_LINE = 120


def telling_lines(text: str) -> list[str]:
    """The first lines that are not ASCII, numbered. A long one starts near its first such letter."""
    numbered = list(enumerate(text.split("\n"), 1))
    telling = [(number, line.strip()) for number, line in numbered if not line.isascii()]
    shown = []
    for number, line in islice(telling or numbered, _MOST_LINES):
        first = next((place for place, letter in enumerate(line) if not letter.isascii()), 0)
        start = max(0, first - 24)
        shown.append(f"{number}:  {'…' * bool(start)}{line[start : start + _LONGEST_LINE]}")
    return shown


class EncodingDialog(QDialog):
    """With `picking`, each file has a box to leave it out."""

    def __init__(self, parent: QWidget, text: str, paths: Sequence[Path], action: str, picking: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose the encoding"))
        self._choices = encoding_choices()
        self._data = {path: read_bytes(path) for path in paths}
        self._fitting: set[Path] = set()
        self._picking = picking
        self.encodings = QListWidget()
        self.encodings.addItems([label for label, _ in self._choices])
        self.encodings.setFixedWidth(self.encodings.sizeHintForColumn(0) + 36)
        self.preview = headless_tree(1)
        self._rows = {path: QTreeWidgetItem(self.preview) for path in paths}
        for row in self._rows.values() if picking else ():
            row.setCheckState(0, Qt.CheckState.Checked)
        self.count = QLabel()
        buttons = QDialogButtonBox()
        self.confirm = buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        middle = hbox(self.encodings, self.preview, gap=USUAL, grow=self.preview)
        foot = hbox(self.count, buttons, gap=USUAL, grow=self.count)
        self.setLayout(vbox(plain_label(text, wrap=True), middle, foot, margin=USUAL, gap=USUAL, grow=middle))
        self.resize(880, 560)
        self.encodings.currentRowChanged.connect(self._show_lines)
        self.preview.itemChanged.connect(self._show_count)
        # UTF-8, which does not fit: to start on any other would be a guess that Enter accepts.
        self.encodings.setCurrentRow(0)

    @property
    def encoding(self) -> str:
        return self._choices[self.encodings.currentRow()][1]

    @property
    def chosen(self) -> list[Path]:
        """The files that can be read in the encoding, and were not left out."""
        return [
            path
            for path, row in self._rows.items()
            if path in self._fitting and (not self._picking or row.checkState(0) == Qt.CheckState.Checked)
        ]

    def _show_lines(self) -> None:
        folders = [path.parent for path in self._rows]
        top = os.path.commonpath(folders) if len({each.anchor for each in folders}) == 1 else ""
        self._fitting.clear()
        self.preview.blockSignals(True)
        for path, row in self._rows.items():
            row.takeChildren()
            row.setText(0, str(path.relative_to(top) if top else path))
            font = row.font(0)
            font.setBold(True)
            row.setFont(0, font)
            try:
                lines = telling_lines(decode_text(self._data[path], encoding=self.encoding))
                self._fitting.add(path)
            except WrongEncoding as error:
                lines = [tr("Line {line} is not in this encoding.").format(line=error.problems[0].line)]
            row.addChildren([QTreeWidgetItem([line]) for line in lines])
            row.setDisabled(path not in self._fitting)
        self.preview.expandAll()
        self.preview.blockSignals(False)
        self._show_count()

    def _show_count(self) -> None:
        chosen = len(self.chosen)
        self.count.setText(tr("Files: {chosen} of {all}").format(chosen=chosen, all=len(self._rows)))
        self.confirm.setEnabled(bool(chosen))
