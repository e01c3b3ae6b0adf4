"""The runs that raised or hung, each with its seed and node."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from treewright.experiments.results import FailedRun
from treewright_editor import icons, theme
from treewright_editor.i18n import tr
from treewright_editor.preview.notices import NodeLocation
from treewright_editor.trials.setup import Prepared, TrialSetup
from treewright_editor.widgets.layouts import hbox, vbox

_MOST_LISTED = 500


class FailureList(QWidget):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self._setup = setup
        self._prepared: Prepared | None = None
        self._failures: Sequence[FailedRun] = ()
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Failed runs"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(self.fontMetrics().height() * 4)
        self.show_node, self.watch = QPushButton(tr("Show Node")), QPushButton(tr("Watch"))
        self.setLayout(hbox(self.list, vbox(self.show_node, self.watch, None, gap=4), gap=8))
        self.list.currentRowChanged.connect(self._enable)
        self.list.itemActivated.connect(self._watch)
        self.watch.clicked.connect(self._watch)
        self.show_node.clicked.connect(self._show_node)
        self.hide()

    def show_failures(self, prepared: Prepared | None, failures: Sequence[FailedRun]) -> None:
        if prepared is not self._prepared or len(failures) < self.list.count():
            self.list.clear()
        self._prepared, self._failures = prepared, failures
        for failure in failures[self.list.count() : _MOST_LISTED]:
            text = tr(str(failure))
            item = QListWidgetItem(icons.icon("error", "error"), " ".join(text.split()), self.list)
            item.setToolTip(theme.plain_tooltip(text))
        if failures and self.list.currentRow() < 0:
            self.list.setCurrentRow(0)
        self.setVisible(bool(failures))

    def _enable(self, row: int) -> None:
        self.show_node.setEnabled(0 <= row < len(self._failures) and bool(self._failures[row].tree))

    def _watch(self) -> None:
        if self._prepared:
            seed = self._failures[self.list.currentRow()].seed
            self._setup.watch(self._prepared, seed, what=tr("a failed run"))

    def _show_node(self) -> None:
        failure = self._failures[self.list.currentRow()]
        with self._setup.shell.reporting():
            self._setup.runner.show_place(NodeLocation(failure.tree, failure.node))
            self._setup.left.emit()
