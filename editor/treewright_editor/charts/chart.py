"""What all charts share: a card with a title, parts that can be picked, and a picture of it."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QImage,
    QImageWriter,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from treewright.problems import TreeError
from treewright_editor import theme

MARGIN = 12
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PICTURE_SCALE = 2
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


@dataclass(frozen=True)
class Part:
    """A bar, a point or a row, where it was last painted."""

    index: int
    box: QRectF
    tip: str


def paint_whisker(painter: QPainter, line: QLineF, colour: str = "text") -> None:
    """An interval, level or upright, with a stroke across each end."""
    across = QPointF(3, 0) if line.dy() else QPointF(0, 3)
    painter.setPen(QPen(theme.colour(colour), 1.4))
    painter.drawLines([line, *(QLineF(end - across, end + across) for end in (line.p1(), line.p2()))])


def paint_dot(painter: QPainter, centre: QPointF, colour: str, radius: float = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour))
    painter.drawEllipse(centre, radius, radius)


class Chart(QWidget):
    def __init__(self, empty_text: str = "") -> None:
        super().__init__()
        self.empty_text = empty_text
        self.title = ""
        self.parts: list[Part] = []
        self._chosen: int | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def is_empty(self) -> bool:
        raise NotImplementedError

    def paint_plot(self, painter: QPainter, area: QRectF) -> list[Part]:
        raise NotImplementedError

    def pick(self, index: int) -> None:
        """The user has clicked a part, or pressed Enter on it."""

    @property
    def chosen(self) -> int | None:
        """The index of the part that is highlighted."""
        return self._chosen

    @chosen.setter
    def chosen(self, index: int | None) -> None:
        self._chosen = index
        self.update()

    def describe(self, title: str, lines: list[str]) -> None:
        """Takes in new data. `lines` say it in words, for a screen reader."""
        self.title = title
        self.setAccessibleName(title)
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def picture(self) -> bytes:
        """A PNG, in the light theme's colours, as it is meant for documents."""
        image = QImage(self.size() * _PICTURE_SCALE, QImage.Format.Format_RGB32)
        image.setDotsPerMeterX(round(self.logicalDpiX() / 0.0254))
        image.setDotsPerMeterY(round(self.logicalDpiY() / 0.0254))
        with theme.drawing_in(dark=False), QPainter(image) as painter:
            painter.fillRect(image.rect(), theme.colour("card"))
            painter.scale(_PICTURE_SCALE, _PICTURE_SCALE)
            painter.setFont(self.font())
            self._paint(painter)
        buffer = QBuffer()
        writer = QImageWriter(buffer, b"png")
        if not writer.write(image):
            raise TreeError(writer.errorString())
        return bytes(buffer.data().data())

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(line * 14, line * 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.parts = self._paint(painter)

    def _paint(self, painter: QPainter) -> list[Part]:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.colour("border"))
        painter.setBrush(theme.colour("card"))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        area = QRectF(self.rect()).adjusted(MARGIN, 6, -MARGIN, -6)
        if self.is_empty:
            painter.setPen(theme.colour("caption"))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text)
            return []
        if self.title:
            heading = QRectF(area.left(), area.top(), area.width(), self.fontMetrics().height() + 4)
            self.paint_text(painter, heading, self.title)
            area.setTop(heading.bottom() + 2)
        return self.paint_plot(painter, area)

    def paint_text(self, painter: QPainter, box: QRectF, text: str, colour: str = "text") -> None:
        """One line, shortened to fit."""
        painter.setPen(theme.colour(colour))
        painter.drawText(box, LEFT, self.shortened(text, box.width()))

    def shortened(self, text: str, width: float) -> str:
        return self.fontMetrics().elidedText(text.replace("\n", " "), Qt.TextElideMode.ElideRight, int(width))

    def part_at(self, place: QPointF) -> Part | None:
        hit = (part for part in self.parts if part.box.contains(place))
        return min(hit, key=lambda part: (part.box.center() - place).manhattanLength(), default=None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            part = self.part_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), theme.plain_tooltip(part.tip if part else ""), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_over = self.part_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (part := self.part_at(event.position())):
            self.chosen = part.index
            self.pick(part.index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        indices, key = [part.index for part in self.parts], Qt.Key(event.key())
        if key in _STEPS and indices:
            place = indices.index(self.chosen) + _STEPS[key] if self.chosen in indices else 0
            self.chosen = indices[min(max(place, 0), len(indices) - 1)]
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.chosen in indices:
            self.pick(self.chosen)
        else:
            super().keyPressEvent(event)
