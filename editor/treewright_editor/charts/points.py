"""Estimates side by side: a curve with its band along a number, or else each in a column of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QPolygonF

from treewright.experiments.estimates import Estimate
from treewright_editor import theme
from treewright_editor.charts.axes import (
    Axis,
    Show,
    paint_bottom_labels,
    paint_left_axis,
    show_plain,
    span_of,
)
from treewright_editor.charts.chart import Chart, Part, paint_dot, paint_whisker

# Narrower columns have no room for whiskers, so their intervals merge into a band.
_LEAST_COLUMN = 8
_MOST_NAMED = 40
_MOST_DESCRIBED = 50


@dataclass(frozen=True)
class Point:
    label: str
    # None until it is measured.
    estimate: Estimate | None
    text: str
    # If every point has one, they make a curve, and must be in its order.
    x: float | None = None
    stands_out: bool = False


@dataclass(frozen=True)
class _Spot:
    """A point on the screen."""

    index: int
    mean: QPointF
    low: QPointF
    high: QPointF


class PointChart(Chart):
    picked = Signal(int)

    def __init__(self, empty_text: str = "") -> None:
        super().__init__(empty_text)
        self.points: list[Point] = []
        self._show: Show = show_plain
        self._span: tuple[float, float] | None = None
        self._bounds: tuple[float | None, float | None] | None = None

    def show_points(
        self,
        title: str,
        points: Sequence[Point],
        show: Show = show_plain,
        span: tuple[float, float] | None = None,
        bounds: tuple[float | None, float | None] | None = None,
    ) -> None:
        """`span` fixes the upright axis. `bounds` are shaded; an end may be open, or both be one."""
        self.points, self._show, self._span, self._bounds = list(points), show, span, bounds
        told = points if len(points) <= _MOST_DESCRIBED else [each for each in points if each.stands_out]
        self.describe(title, [f"{each.label}: {each.text}" for each in told[:_MOST_DESCRIBED]])

    @property
    def is_empty(self) -> bool:
        return not any(point.estimate for point in self.points)

    def pick(self, index: int) -> None:
        self.picked.emit(index)

    def paint_plot(self, painter: QPainter, area: QRectF) -> list[Part]:
        line = self.fontMetrics().height()
        is_curve = len(self.points) > 1 and all(point.x is not None for point in self.points)
        area.adjust(0, line / 2, 0, -line * (1 if is_curve else 2) - 4)
        up = paint_left_axis(painter, area, self._span or self._fitting_span(), self._show)
        if self._bounds:
            low, high = self._bounds
            top = area.top() if high is None else up.place(high)
            bottom = area.bottom() if low is None else up.place(low)
            shade = theme.tint("success", 0.7 if low == high else 0.14)
            painter.fillRect(QRectF(area.left(), top - 1, area.width(), bottom - top + 2), shade)
        column = area.width() / len(self.points)
        xs = (
            self._lay_along_number(painter, area) if is_curve else self._lay_in_columns(painter, area, column)
        )
        spots = [
            _Spot(index, *(QPointF(x, up.place(value)) for value in _levels(point.estimate)))
            for index, (x, point) in enumerate(zip(xs, self.points, strict=True))
            if point.estimate
        ]
        is_dense = column < _LEAST_COLUMN
        if is_curve or is_dense:
            _paint_curve(painter, spots, area.width())
        parts, reach = [], max(min(column / 2, 40), 4)
        for spot in spots:
            point, x = self.points[spot.index], spot.mean.x()
            box = QRectF(x - reach, area.top() - 4, 2 * reach, area.height() + 8)
            parts.append(Part(spot.index, box, f"{point.label}\n{point.text}"))
            is_chosen = spot.index == self.chosen
            if is_chosen:
                painter.fillRect(QRectF(x - 6, area.top(), 12, area.height()), theme.tint("accent", 0.18))
            if is_chosen or point.stands_out or not is_dense:
                if spot.low != spot.high and (is_chosen or len(spots) == 1 or not (is_curve or is_dense)):
                    paint_whisker(painter, QLineF(spot.low, spot.high), "caption")
                paint_dot(painter, spot.mean, "orange" if point.stands_out else "accent")
        self._name_outliers(painter, area, spots)
        return parts

    def _fitting_span(self) -> tuple[float, float]:
        levels = [level for point in self.points if point.estimate for level in _levels(point.estimate)]
        return span_of([*levels, *(self._bounds or ())])

    def _lay_along_number(self, painter: QPainter, area: QRectF) -> list[float]:
        across = Axis(*span_of((point.x for point in self.points), 0), area.left() + 12, area.right() - 12)
        xs = [across.place(point.x or 0) for point in self.points]
        paint_bottom_labels(painter, area, zip(xs, (point.label for point in self.points), strict=True))
        return xs

    def _lay_in_columns(self, painter: QPainter, area: QRectF, column: float) -> list[float]:
        xs = [area.left() + (index + 0.5) * column for index in range(len(self.points))]
        line = self.fontMetrics().height()
        if column >= 2.5 * line:
            # The first word, such as a row's id, goes above the rest.
            for part, drop in ((0, 0), (2, line)):
                names = (self.shortened(it.label.partition(" ")[part], column - 7) for it in self.points)
                paint_bottom_labels(painter, area.translated(0, drop), zip(xs, names, strict=True))
        else:
            ranks = Axis(1, max(len(xs), 2), xs[0], xs[-1]).ticks(4 * line, whole=True)
            paint_bottom_labels(
                painter, area, [(xs[round(n) - 1], f"{n:.0f}") for n in ranks if n <= len(xs)]
            )
        return xs

    def _name_outliers(self, painter: QPainter, area: QRectF, spots: list[_Spot]) -> None:
        """Beside their dots, from the two ends inwards, for as long as there is room."""
        metrics, middle = self.fontMetrics(), area.center()
        outliers = [spot for spot in spots if self.points[spot.index].stands_out]
        outliers.sort(key=lambda spot: -abs(spot.mean.x() - middle.x()))
        taken: list[QRectF] = []
        for spot in outliers[:_MOST_NAMED]:
            name = self.shortened(self.points[spot.index].label, area.width() / 4)
            box = QRectF(0, 0, metrics.horizontalAdvance(name) + 4, metrics.height())
            side = 1 if spot.mean.x() < middle.x() else -1
            box.moveCenter(spot.mean + QPointF(side * (box.width() / 2 + 8), 0))
            if not any(box.intersects(other) for other in taken):
                taken.append(box)
                painter.fillRect(box, theme.tint("card", 0.8))
                self.paint_text(painter, box, name, "orange")


def _levels(estimate: Estimate) -> tuple[float, float, float]:
    if estimate.low is None or estimate.high is None:
        return estimate.mean, estimate.mean, estimate.mean
    return estimate.mean, estimate.low, estimate.high


def _paint_curve(painter: QPainter, spots: list[_Spot], width: float) -> None:
    """Where several points share a pixel, the band holds all their intervals."""
    each = max(round(len(spots) / max(width / 2, 1)), 1)
    groups = [spots[start : start + each] for start in range(0, len(spots), each)]
    top = [min((spot.high for spot in group), key=QPointF.y) for group in groups]
    bottom = [max((spot.low for spot in group), key=QPointF.y) for group in groups]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.tint("accent", 0.2))
    painter.drawPolygon(QPolygonF(top + bottom[::-1]))
    painter.setPen(QPen(theme.colour("accent"), 2))
    painter.drawPolyline(QPolygonF([*(group[0].mean for group in groups), spots[-1].mean]))
