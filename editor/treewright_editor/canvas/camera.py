"""Panning and zooming over an endless sheet."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontInfo, QInputDevice, QNativeGestureEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

ZOOMS = (2e-5, 3.0)
ZOOM_STEP = 1.25
# Half the sheet's side. At the greatest zoom it still fits the integers that Qt scrolls by.
_REACH = 2e8
_FIT_MARGIN = 40
TIGHT_MARGIN = 10
# The size in pixels of the system font that the cards are designed for.
_DESIGN_FONT = 13


class Camera(QGraphicsView):
    """Its scene has no items: one for each card is too slow, so subclasses paint in batches."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        # The zoom that counts as 100%. The whole sheet grows with the font, and not each card within
        # it, so that saved positions mean the same to everyone on a team.
        self.actual_size = max(round(QFontInfo(self.font()).pixelSize() / _DESIGN_FONT, 2), 1)
        self.setScene(QGraphicsScene(-_REACH, -_REACH, 2 * _REACH, 2 * _REACH, self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setInteractive(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def middle(self) -> QPointF:
        return QRectF(self.viewport().rect()).center()

    @property
    def seen(self) -> QRectF:
        """The part of the sheet that is in view."""
        return QRectF(self.to_sheet(QPointF(0, 0)), self.viewport().size().toSizeF() / self.zoom)

    def to_sheet(self, pixel: QPointF) -> QPointF:
        return (pixel - self.to_view(QPointF(0, 0))) / self.zoom

    def to_view(self, point: QPointF) -> QPointF:
        return self.viewportTransform().map(point)

    def look(self, point: QPointF, pixel: QPointF, zoom: float | None = None) -> None:
        """Shows this point of the sheet at this pixel."""
        if zoom is not None:
            zoom = min(max(zoom, ZOOMS[0]), ZOOMS[1])
            self.setTransform(QTransform.fromScale(zoom, zoom))
        corner = point * self.zoom - pixel
        for bar, value in ((self.horizontalScrollBar(), corner.x()), (self.verticalScrollBar(), corner.y())):
            bar.setValue(round(min(max(value, bar.minimum()), bar.maximum())))
        self.moved.emit()

    def pan_by(self, pixels: QPointF) -> None:
        self.look(self.to_sheet(QPointF(0, 0)), pixels)

    def least_zoom(self) -> float:
        return ZOOMS[0]

    def set_zoom(self, zoom: float, pixel: QPointF | None = None) -> None:
        """What is at `pixel` stays there."""
        pixel = self.middle if pixel is None else pixel
        zoom = max(zoom, min(self.least_zoom(), self.zoom))
        is_actual = abs(zoom / self.actual_size - 1) < 0.02
        self.look(self.to_sheet(pixel), pixel, self.actual_size if is_actual else zoom)

    def zoom_to_hold(self, rect: QRectF, margin: int = _FIT_MARGIN) -> float:
        across = max(self.viewport().width() - 2 * margin, margin) / max(rect.width(), 1)
        down = max(self.viewport().height() - 2 * margin, margin) / max(rect.height(), 1)
        return min(across, down, self.actual_size)

    def frame(self, rect: QRectF) -> None:
        self.look(rect.center(), self.middle, self.zoom_to_hold(rect))

    def bring_into_view(self, rect: QRectF) -> None:
        """Pans as little as will do."""
        shown, room = self.viewportTransform().mapRect(rect), QRectF(self.viewport().rect())
        room.adjust(24, 32, -24, -56)
        dx = max(room.left() - shown.left(), min(room.right() - shown.right(), 0))
        dy = max(room.top() - shown.top(), min(room.bottom() - shown.bottom(), 0))
        if dx or dy:
            self.pan_by(QPointF(dx, dy))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms; two fingers on a touchpad pan."""
        turn, keys = event.angleDelta(), event.modifiers()
        touchpad = event.deviceType() == QInputDevice.DeviceType.TouchPad
        touchpad |= event.phase() != Qt.ScrollPhase.NoScrollPhase
        if keys & Qt.KeyboardModifier.ShiftModifier:
            self.pan_by(QPointF(turn.x() or turn.y(), 0))
        elif (touchpad or turn.x()) and not keys & Qt.KeyboardModifier.ControlModifier:
            self.pan_by(QPointF(turn if event.pixelDelta().isNull() else event.pixelDelta()))
        else:
            self.set_zoom(self.zoom * ZOOM_STEP ** (turn.y() / 120), event.position())
        event.accept()

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.set_zoom(self.zoom * (1 + event.value()), event.position())
            return True
        return super().viewportEvent(event)
