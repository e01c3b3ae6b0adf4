"""A tree that the workspace does not have, such as a recording's, shown over the tabs."""

from __future__ import annotations

import copy

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QComboBox, QWidget

from treewright.debugging.chart import Chart
from treewright_editor.canvas.view import CanvasView
from treewright_editor.debugger.focus import Focus, Page
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.preview.session import Mode
from treewright_editor.widgets.buttons import action_button
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, vbox


class GuestTree(QWidget):
    def __init__(self, focus: Focus) -> None:
        shell = focus.runner.shell
        centre = shell.centralWidget()
        assert centre is not None
        super().__init__(centre)
        self._focus = focus
        self._session = focus.session
        self._chart: Chart | None = None
        self.view: CanvasView | None = None
        self.trees = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.trees.textActivated.connect(self.show_tree)
        about = plain_label(tr("As it ran; it cannot be edited here."), "caption")
        stop = action_button(shell.commands.action("run.stop"), with_text=True)
        self._layout = vbox(hbox(self.trees, about, None, stop, gap=8, margin=4))
        self.setLayout(self._layout)
        self.setAutoFillBackground(True)
        self.hide()
        centre.installEventFilter(self)
        self._session.updated.connect(self._follow)
        focus.wanted.connect(self.show_tree)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def _follow(self) -> None:
        session, guest = self._session, self._focus.guest
        chart = session.chart if session.mode in (Mode.GAME, Mode.RECORDING) else None
        if chart is self._chart:
            return
        self._chart = chart
        if chart is None or self._focus.runner.path_of(chart[1].tree):
            self._replace_view(None)
            self._focus.set_guest(None)
            self.hide()
            return
        self.trees.clear()
        self.trees.addItems(list(dict.fromkeys(node.tree for node in chart.nodes)))
        same = guest is not None and bool(chart.uses(guest.key))
        self._open(guest.key if guest and same else chart[1].tree, self._focus.node_id if same else None)

    def show_tree(self, key: str, node_id: str = "") -> None:
        guest = self._focus.guest
        if guest is None or self._chart is None or not self._chart.uses(key):
            return
        if guest.key != key:
            self._open(key, node_id)
        elif node_id in guest.document and self.view:
            guest.document.select([node_id])
            self.view.reveal(node_id)

    def _open(self, key: str, node_id: str | None) -> None:
        assert self._chart is not None
        document = Document(copy.deepcopy(self._chart.as_tree(key)), None, self._chart.bundle.project)
        view = CanvasView(document, read_only=True)
        self._replace_view(view)
        self.trees.setCurrentText(key)
        if node_id and node_id in document:
            document.select([node_id])
        self._focus.set_guest(Page(document, key))
        if parent := self.parentWidget():
            self.setGeometry(parent.rect())
        self.show()
        self.raise_()

    def _replace_view(self, view: CanvasView | None) -> None:
        if self.view is not None:
            self._layout.removeWidget(self.view)
            self.view.hide()
            self.view.deleteLater()
        self.view = view
        if view is not None:
            self._layout.addWidget(view, 1)
