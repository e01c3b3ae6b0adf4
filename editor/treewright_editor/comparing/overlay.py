"""A window that draws both versions as one tree, with the removed nodes back in their places."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget

from treewright.merging import with_removed
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.canvas.view import CanvasView
from treewright_editor.comparing.comparisons import TreeComparison, change_marks
from treewright_editor.document import Document, edits
from treewright_editor.i18n import tr
from treewright_editor.widgets.layouts import vbox


class Overlay(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.document = Document()
        self.view = CanvasView(self.document, read_only=True)
        self._shown: TreeComparison | None = None
        self.setLayout(vbox(self.view))
        self.resize(parent.size() * 0.7)

    def follow(self, comparison: TreeComparison | None, edited: Document | None) -> None:
        if comparison is None or edited is None:
            self.hide()
            return
        title = tr("{tree}: changes since {version}")
        self.setWindowTitle(title.format(tree=edited.title, version=comparison.title))
        self.document.project = edited.project
        edits.replace_tree(self.document, with_removed(comparison.old, edited.tree), "")
        # Nothing here can be undone, so the earlier trees need not be kept.
        self.document.history.clear()
        marks_of(self.document).set_changes(change_marks(comparison.differences))
        if comparison is not self._shown:
            self._shown = comparison
            QTimer.singleShot(0, self, self.view.fit)

    def reveal(self, node_id: str) -> None:
        if node_id in self.document:
            self.document.select([node_id])
            self.view.reveal(node_id)
