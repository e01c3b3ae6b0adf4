"""A cell's drop-down."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from treewright_editor.widgets.grid.cell_values import cell_text, items_of, shown_text
from treewright_editor.widgets.grid.source import Cell
from treewright_editor.widgets.labels import literal


class ChoicesMenu(QMenu):
    """For a list of choices it stays open, so that several can be ticked."""

    # The cell's new text.
    chosen = Signal(str)

    def __init__(self, cell: Cell, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._spec = cell.spec
        self._many = cell.spec is not None and cell.spec.many
        shown = shown_text(cell.text, cell.spec)
        self._ticked = items_of(shown) if self._many else [shown]
        offered = [shown_text(cell_text(each), cell.spec) for each in cell.choices]
        for text in dict.fromkeys([*offered, *(self._ticked if self._many else ())]):
            action = self.addAction(literal(text))
            action.setData(text)
            action.setCheckable(True)
            action.setChecked(text in self._ticked)
        self.triggered.connect(self._choose)

    def _choose(self, action: QAction) -> None:
        text = action.data()
        if self._many:
            self._ticked = [each for each in self._ticked if each != text] + [text] * action.isChecked()
            text = cell_text(list(self._ticked), self._spec)
        self.chosen.emit(text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._many and (action := self.actionAt(event.position().toPoint())):
            action.trigger()
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._many and event.key() == Qt.Key.Key_Space and (action := self.activeAction()):
            action.trigger()
        else:
            super().keyPressEvent(event)
