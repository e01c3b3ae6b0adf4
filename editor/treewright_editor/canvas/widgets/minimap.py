"""The whole tree in a corner, and the zoom buttons."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QToolButton, QWidget

from treewright_editor import theme
from treewright_editor.canvas.camera import ZOOM_STEP
from treewright_editor.canvas.surface import Surface
from treewright_editor.canvas.widgets.floating import Floating, floating_button
from treewright_editor.i18n import tr
from treewright_editor.widgets.layouts import hbox

_SIZE = (184, 104)
_PADDING = 10
# A large tree is a thin strip, so the map stretches it until it fills this share of each side.
_LEAST_SHARE = 0.55
_MOST_MARKS = 200


class Minimap(QWidget):
    def __init__(self, view: Surface) -> None:
        super().__init__(view)
        self._view = view
        self._picture: QPixmap | None = None
        self._to_map = QTransform()
        self.setFixedSize(*_SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        theme.signals.changed.connect(self.forget_picture)
        self.hide()

    def forget_picture(self) -> None:
        self._picture = None
        self.update()

    def _draw(self) -> QPixmap:
        scene, ratio = self._view.sheet, self.devicePixelRatioF()
        bounds, room = scene.bounds, QRectF(self.rect()).adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        fits = (room.width() / max(bounds.width(), 1), room.height() / max(bounds.height(), 1))
        sx, sy = (max(min(*fits, 0.2), min(fit * _LEAST_SHARE, 0.12)) for fit in fits)
        dx, dy = room.center().x() - sx * bounds.center().x(), room.center().y() - sy * bounds.center().y()
        self._to_map = QTransform(sx, 0, 0, sy, dx, dy)
        (su, sv), blocks = scene.axes.flip(sx, sy), defaultdict(list)
        taken = set()
        for card in scene.cards.values():
            if (pixel := (int(card.u * su), int(card.v * sv))) not in taken:
                taken.add(pixel)
                blocks["idle" if card.dim else card.face.family].append(self._spot(scene.axes.rect(card.box)))
        picture = QPixmap(self.size() * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.mix("border", "edge", 0.3))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(Qt.PenStyle.NoPen)
            for piece in (piece for shape in scene.frames.values() for piece in shape.pieces):
                painter.fillRect(self._spot(piece.rect), theme.tint("idle", 0.16))
            for family, rects in blocks.items():
                painter.setBrush(theme.mix("card", family, 0.55))
                painter.drawRects(rects)
        return picture

    def _spot(self, rect: QRectF, least: float = 1.2) -> QRectF:
        spot = self._to_map.mapRect(rect)
        dx, dy = max(least - spot.width(), 0) / 2, max(least - spot.height(), 0) / 2
        return spot.adjusted(-dx, -dy, dx, dy)

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        if self._picture is None:
            self._picture = self._draw()
        running = [key for key, status in view.marks.statuses.items() if status == "running"]
        problems = dict(islice(view.marks.problems.items(), _MOST_MARKS))
        errors = [key for key, own in problems.items() if any(each.is_error for each in own)]
        signals = {
            "running": running,
            "warning": [*problems],
            "error": errors,
            "text": view.document.selection,
        }
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            for name, ids in signals.items():
                colour = theme.colour(name)
                for card in filter(None, map(view.sheet.cards.get, ids[:_MOST_MARKS])):
                    painter.fillRect(self._spot(view.sheet.rect_of(card), 3), colour)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 1))
            painter.setBrush(theme.tint("accent", 0.1))
            window = self._spot(view.seen, 4).intersected(QRectF(self.rect()).adjusted(3.5, 3.5, -3.5, -3.5))
            painter.drawRoundedRect(window, 3, 3)

    def point_of(self, point: QPointF) -> QPointF:
        """Where the map shows a point of the sheet."""
        return self._to_map.map(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        offset = event.position() - self._to_map.map(QPointF(0, 0))
        point = QPointF(offset.x() / self._to_map.m11(), offset.y() / self._to_map.m22())
        self._view.look(point, self._view.middle)


class ZoomBar(Floating):
    def __init__(self, view: Surface) -> None:
        super().__init__(view)
        self._percent = QToolButton()
        self._percent.setToolTip(tr("Actual size"))
        self._percent.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._percent.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000%") + 12)
        self._percent.clicked.connect(lambda: view.set_zoom(view.actual_size))
        out = floating_button("zoom_out", tr("Zoom out"), lambda: view.set_zoom(view.zoom / ZOOM_STEP))
        closer = floating_button("zoom_in", tr("Zoom in"), lambda: view.set_zoom(view.zoom * ZOOM_STEP))
        fit = floating_button("fit", tr("Fit the tree"), view.fit)
        self.setLayout(hbox(out, self._percent, closer, fit, margin=3, gap=0))
        self.adjustSize()

    def show_zoom(self, zoom: float) -> None:
        self._percent.setText(f"{zoom:.0%}" if zoom >= 0.01 else f"{zoom * 100:.1g}%")
