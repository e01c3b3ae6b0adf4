"""Axes: which values they span, where those lie on the screen, and their ticks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from treewright_editor import theme

Show = Callable[[float], str]


def show_plain(value: float) -> str:
    return f"{value:.6g}"


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def span_of(values: Iterable[float | None], margin: float = 0.05) -> tuple[float, float]:
    """Never of no width. The margin does not take values of one sign across zero."""
    known = [value for value in values if value is not None and math.isfinite(value)]
    low, high = min(known, default=0), max(known, default=1)
    room = (abs(low) / 10 or 1) if math.isclose(low, high) else (high - low) * margin
    return max(low - room, 0) if low >= 0 else low - room, high + room


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    # The pixels of those two values.
    start: float
    end: float

    def place(self, value: float) -> float:
        """A value beyond an end is at that end."""
        share = (value - self.low) / (self.high - self.low)
        return self.start + min(max(share, 0), 1) * (self.end - self.start)

    def ticks(self, least_gap: float, whole: bool = False) -> list[float]:
        step = round_step((self.high - self.low) / max(abs(self.end - self.start) / least_gap, 1))
        step = max(step, 1) if whole else step
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [count * step for count in range(first, last + 1)]


def paint_left_axis(
    painter: QPainter, area: QRectF, span: tuple[float, float], show: Show, whole: bool = False
) -> Axis:
    """Draws labels and level lines, and takes the labels' room out of `area`."""
    metrics = painter.fontMetrics()
    axis, line = Axis(*span, area.bottom(), area.top()), metrics.height()
    labels = {axis.place(tick): show(tick) for tick in axis.ticks(2 * line, whole)}
    left, width = area.left(), max(map(metrics.horizontalAdvance, labels.values()), default=0) + 2
    area.setLeft(left + width + 6)
    for y, label in labels.items():
        painter.setPen(theme.colour("border"))
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
        painter.setPen(theme.colour("caption"))
        painter.drawText(QRectF(left, y - line / 2, width, line), Qt.AlignmentFlag.AlignRight, label)
    return axis


def paint_bottom_labels(painter: QPainter, area: QRectF, labels: Iterable[tuple[float, str]]) -> None:
    """Under `area`, each at its x, from the left. One that would run into the last is left out."""
    metrics, free = painter.fontMetrics(), -math.inf
    painter.setPen(theme.colour("caption"))
    for x, label in labels:
        width = metrics.horizontalAdvance(label) + 2
        box = QRectF(min(x - width / 2, area.right() + 8 - width), area.bottom() + 4, width, metrics.height())
        if box.left() >= free:
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, label)
            free = box.right() + 4
