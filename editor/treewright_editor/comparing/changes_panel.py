"""The list of differences, with the old and new lines of the chosen one."""

from __future__ import annotations

from PySide6.QtWidgets import QPushButton, QWidget

from treewright.merging.wording import Words, changed_lines
from treewright_editor.comparing.comparisons import Comparisons
from treewright_editor.comparing.overlay import Overlay
from treewright_editor.comparing.widgets import ChangeList, ChangeRow, TintedLines
from treewright_editor.i18n import tr
from treewright_editor.shell import Shell
from treewright_editor.widgets.labels import clipped_label
from treewright_editor.widgets.layouts import hbox, splitter, vbox

_TINTS = {"+": "added", "-": "removed"}


class ChangesPanel(QWidget):
    def __init__(self, shell: Shell, comparisons: Comparisons) -> None:
        super().__init__()
        self._shell, self._comparisons = shell, comparisons
        self.overlay: Overlay | None = None
        self.summary, self.rows, self.lines = clipped_label(), ChangeList(), TintedLines()
        self.setFocusProxy(self.rows)
        self.overlay_button = QPushButton(tr("Show removed"))
        self.overlay_button.clicked.connect(self._show_overlay)
        self._commands = {
            "compare.head": QPushButton(tr("Git's HEAD")),
            "compare.file": QPushButton(tr("A file…")),
            "compare.stop": QPushButton(tr("Stop comparing")),
        }
        for command, button in self._commands.items():
            button.clicked.connect(lambda _=False, command=command: shell.commands.run(command))
        buttons = (self.overlay_button, *self._commands.values())
        bar = hbox(self.summary, *buttons, margin=(8, 4, 4, 4), gap=0, grow=self.summary)
        split = splitter(self.rows, self.lines, [600, 400])
        self.setLayout(vbox(bar, split, grow=split))
        self.rows.chosen.connect(self._go)
        comparisons.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        comparison, words = self._comparisons.current, Words(tr=tr)
        differences = comparison.differences if comparison else []
        whole = tr("The tree")
        rows = [ChangeRow(each.kind, each.label or whole, words.difference(each)) for each in differences]
        self.rows.show_rows(rows)
        if comparison is None:
            self.summary.setText(tr("Choose what to compare this tree with."))
        else:
            text = (
                tr("Changes since {version}: {count}") if differences else tr("No changes since {version}.")
            )
            self.summary.setText(text.format(version=comparison.title, count=len(differences)))
        for command, button in self._commands.items():
            button.setVisible((command == "compare.stop") == (comparison is not None))
            button.setEnabled(self._shell.commands.is_enabled(command))
        self.overlay_button.setVisible(any(each.kind == "removed" for each in differences))
        self._show_lines()
        if self.overlay and self.overlay.isVisible():
            self.overlay.follow(comparison, self._shell.document)

    def _show_lines(self) -> None:
        comparison, number = self._comparisons.current, self.rows.number
        self.lines.setVisible(number >= 0)
        if comparison and number >= 0:
            difference = comparison.differences[number]
            if difference.kind == "changed":
                lines = changed_lines(difference)
                self.lines.show_lines(lines, [_TINTS.get(line[0], "") for line in lines])
            else:
                self.lines.show_lines([Words(tr=tr).difference(difference)])

    def _go(self, number: int) -> None:
        comparison, document = self._comparisons.current, self._shell.document
        if not comparison or not document:
            return
        self._show_lines()
        difference = comparison.differences[number]
        if node_id := difference.before.parent_id if difference.kind == "removed" else difference.node_id:
            self._shell.reveal(document, node_id)
            self.rows.setFocus()
        if self.overlay and self.overlay.isVisible():
            self.overlay.reveal(difference.node_id)

    def _show_overlay(self) -> None:
        self.overlay = self.overlay or Overlay(self._shell)
        with self._shell.reporting():
            self.overlay.follow(self._comparisons.current, self._shell.document)
            self.overlay.show()
            self.overlay.raise_()
