"""One document's canvas."""

from __future__ import annotations

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from treewright_editor import theme
from treewright_editor.canvas.camera import Camera
from treewright_editor.canvas.card_painter import Pictures
from treewright_editor.canvas.cards import around
from treewright_editor.canvas.marks import marks_of
from treewright_editor.canvas.renderer import Renderer
from treewright_editor.canvas.scene import Scene
from treewright_editor.document import Change, Document


class CanvasView(Camera):
    activated = Signal(str)
    transition_activated = Signal(str, int)

    def __init__(self, document: Document, read_only: bool = False) -> None:
        super().__init__()
        self.document = document
        self.read_only = read_only
        self.sheet = Scene(document)
        self.marks = marks_of(document)
        self.renderer = Renderer(self.sheet, self.marks, Pictures())
        document.changed.connect(self._on_changed)
        document.selection_changed.connect(self.redraw)
        self.marks.changed.connect(self.redraw)

    def redraw(self) -> None:
        self.viewport().update()

    def _on_changed(self, change: Change) -> None:
        self.sheet.update(change)
        self.redraw()

    def fit(self) -> None:
        self.frame(self.sheet.bounds)

    def reveal(self, node_id: str) -> None:
        if card := self.sheet.shown(node_id):
            self.bring_into_view(self.sheet.rect_of(card))

    def rect_of(self, node_id: str) -> QRectF:
        return self.viewportTransform().mapRect(self.sheet.rect_of(self.sheet.cards[node_id]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self.sheet.axes.of(self.to_sheet(event.position()))
        self.document.select(card.id for card in self.sheet.batch.cards_in(around(*at, 0, 0))[-1:])

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        painter.fillRect(rect, theme.colour("canvas"))
        self.renderer.selection = frozenset(self.document.selection)
        self.renderer.paint(painter, rect, self.zoom)
